"""`auto`, `cmaes` and `de` on a GPU."""
