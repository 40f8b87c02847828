"""Lennard-Jones clusters on the GPU."""
