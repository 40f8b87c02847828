"""Fits of certified and published problems, on the CPU."""
