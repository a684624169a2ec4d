"""Receipts become a candidate."""
