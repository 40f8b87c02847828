"""Single fits of many rows."""
