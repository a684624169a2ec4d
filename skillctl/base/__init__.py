"""Findings, errors, settings, layout, limits and atomic writes."""
