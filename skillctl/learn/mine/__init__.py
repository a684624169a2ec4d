"""Git history and review threads become evidence."""
