"""Rugged functions, beside minionpy's L-SRTDE."""
