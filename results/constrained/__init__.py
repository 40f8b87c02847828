"""The constrained suite, beside scipy."""
