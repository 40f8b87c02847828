"""`auto`, `cmaes` and `de` on the CPU."""
