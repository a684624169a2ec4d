"""Set up skillctl in a repository, and its skills for agent hosts."""
