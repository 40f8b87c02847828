"""Descents by finite differences, beside scipy's."""
