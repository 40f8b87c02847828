"""Global fits, losses and intervals."""
