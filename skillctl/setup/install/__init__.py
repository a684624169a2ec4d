"""`install`: make skills visible to agent hosts."""
