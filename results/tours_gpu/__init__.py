"""Tours on the GPU."""
