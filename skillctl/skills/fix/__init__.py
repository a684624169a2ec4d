"""The fix engine, and the two rule formats that it runs."""
