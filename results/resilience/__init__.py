"""Checkpoints and external programs."""
