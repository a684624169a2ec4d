"""skillctl inside an agent: the answers to its host's hook events."""
