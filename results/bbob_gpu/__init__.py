"""The BBOB suite on the GPU."""
