"""The rules behind `skillctl check`."""
