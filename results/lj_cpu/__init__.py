"""Lennard-Jones clusters on the CPU."""
