"""Fronts on a GPU."""
