"""Clustering on the CPU, beside two implementations of HDBSCAN."""
