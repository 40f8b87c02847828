"""The BBOB suite on the CPU."""
