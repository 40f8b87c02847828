"""Speed-ups on MPI ranks."""
