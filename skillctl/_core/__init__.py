"""Private machinery: git, GitHub, the sandbox, files, settings and documents."""
