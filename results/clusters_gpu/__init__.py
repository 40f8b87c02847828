"""Clustering on the GPU."""
