"""Which skills may have something to say about a file, found without loading their rules."""

import re
from collections.abc import Sequence

from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.prefilter import clue_to
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.fix.text.syntax import parse

Needs = tuple[str, Sequence[Sequence[str]]]
"""A rule's language, if it has one, and lists of texts: a file that it edits holds one text of each list."""


def needs_of(rule: FixRule) -> Needs:
    """Work out what any file holds that the rule edits."""
    if isinstance(rule.source, SyntaxRule):
        return rule.source.language, [sorted(map(clue_to, options)) for options in rule.source.literals]
    literals = (part for part in parse(rule.source.match) if isinstance(part, str))
    return "", [[word] for literal in literals for word in re.findall(r"\S+", literal)]


def is_met(needs: Needs, path: str, text: str) -> bool:
    """Whether a file has what a rule needs."""
    language, literals = needs
    return language in ("", language_of(path)) and all(any(map(text.__contains__, options)) for options in literals)
