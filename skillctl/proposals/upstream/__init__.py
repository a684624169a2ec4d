"""Skills that come from another repository: importing one at a commit, and following it."""
