"""Which skills may have something to say about a file, found without loading their rules."""

from collections.abc import Sequence

from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.syntax_rules import SyntaxRule

Needs = tuple[str, Sequence[Sequence[str]]]
"""A rule's language, if it has one, and lists of texts: a file that it edits holds one text of each list."""


def needs_of(rule: FixRule) -> Needs:
    """Work out what any file holds that the rule edits."""
    return rule.source.language if isinstance(rule.source, SyntaxRule) else "", rule.clues


def is_met(needs: Needs, path: str, text: str) -> bool:
    """Whether a file has what a rule needs."""
    language, literals = needs
    return language in ("", language_of(path)) and all(any(map(text.__contains__, options)) for options in literals)
