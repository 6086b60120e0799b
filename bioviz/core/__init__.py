"""What every layer shares: errors, limits, alphabets, progress and the numba policy."""
