"""Documents become a candidate, by self-play."""
