"""A person's traces become a candidate."""
