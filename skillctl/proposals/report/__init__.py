"""The library on one HTML page."""
