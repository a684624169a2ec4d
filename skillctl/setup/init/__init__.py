"""`init`: add skillctl to a repository."""
