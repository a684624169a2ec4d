"""git, GitHub and the sandbox."""
