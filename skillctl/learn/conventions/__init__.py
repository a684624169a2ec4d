"""Conventions: what a team keeps asking for, in reviews and of its agents."""
