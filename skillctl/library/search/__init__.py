"""`context`: finding the sections that a task needs."""
