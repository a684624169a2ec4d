"""The boundary: what may be learned from, stored or sent."""
