"""Many fits and many integrations at once, on a GPU."""
