"""Receipts and holdouts, read and written."""
