"""Advice in what people write: finding it, comparing it, and keeping people out of it."""
