"""Setting skillctl and its skills up: in a repository, and for agent hosts."""
