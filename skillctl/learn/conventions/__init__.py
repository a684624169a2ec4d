"""Conventions: the points that reviewers and users make again and again, and the skills made of them."""
