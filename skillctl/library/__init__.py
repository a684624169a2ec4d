"""The skill library as a compressed, searchable graph."""
