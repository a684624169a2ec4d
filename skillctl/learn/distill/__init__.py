"""`distill`: from receipts to a candidate with proven rules."""
