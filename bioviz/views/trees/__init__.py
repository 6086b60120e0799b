"""What the two tree lessons share: the shrinking matrix, its merges, and the drawing of branches."""
