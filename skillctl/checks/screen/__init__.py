"""The screen: what may be learned from, stored or sent."""
