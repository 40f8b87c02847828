"""Search quality of central force optimisation."""
