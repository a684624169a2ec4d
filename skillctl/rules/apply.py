"""Applying rules in this process, with the very engine that ships as fix.py."""

from skillctl.rules.runtime.rewrite import Outcome, apply_rules

__all__ = ["Outcome", "apply_rules"]
