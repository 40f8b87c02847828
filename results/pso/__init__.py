"""Time per generation of global-best PSO on Rastrigin."""
