"""Speed-ups on MPI ranks, and what islands find."""
