"""Benchmarks of throng beside its peers: a package for each, and their shared harness."""
