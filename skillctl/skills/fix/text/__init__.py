"""Text rules, for prose, configuration and languages without a grammar."""
