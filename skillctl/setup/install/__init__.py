"""Making skills visible to agent hosts."""
