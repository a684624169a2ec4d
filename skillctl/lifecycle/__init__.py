"""Candidates, versions, proposals, review and adoption."""
