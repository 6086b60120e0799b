"""What the two tree lessons share: the shrinking matrix, its merges, branches and labels."""
