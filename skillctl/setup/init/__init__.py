"""Adding skillctl to a repository."""
