"""Skills and packages, read and rendered."""
