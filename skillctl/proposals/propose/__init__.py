"""A skill and its evidence, from the work tree to a pull request."""
