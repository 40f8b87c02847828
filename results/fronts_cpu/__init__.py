"""Fronts on one core."""
