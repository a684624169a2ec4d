"""References to what a repository once had. Git history tells them from examples, outputs and placeholders."""
