"""Search quality of the ant colony and the swarm, alone and with pattern search."""
