"""File readers, and the bundled and simulated examples."""
