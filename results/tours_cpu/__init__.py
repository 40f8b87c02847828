"""Tours on the CPU."""
