"""Tabu search on the CPU, beside the formulas as published and scipy."""
