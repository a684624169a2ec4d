"""Making skills from evidence: one package for each source."""
