"""A skill's way to adoption: candidates, versions, edits, pull requests and their review."""
