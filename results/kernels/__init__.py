"""Speed of the ant colony, of the forces, and of texture memory."""
