"""Learning syntax rules from the difference between two syntax trees."""
