"""Tabu search on the GPU."""
