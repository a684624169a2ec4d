"""One reader for each format that a person's traces come in."""
