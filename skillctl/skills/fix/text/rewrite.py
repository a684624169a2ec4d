"""Applying text rules to one document."""

from collections.abc import Iterator, Sequence

from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.text.clock import OutOfTime
from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.guards import holds
from skillctl.skills.fix.text.matching import TextMatch, cuts_an_option, find
from skillctl.skills.fix.text.syntax import TextRule
from skillctl.skills.fix.text.templates import check_length, render

MOST_PASSES = 4


def settle(rules: Sequence[TextRule], document: TextDocument) -> tuple[str, tuple[str, ...]]:
    """Apply the rules in order until none has work left, so that a second run never changes the result."""
    fired: dict[str, None] = {}
    for _ in range(MOST_PASSES):
        busy = []
        for rule in rules:
            edited = _apply_rule(rule, document)
            if edited != document.text:
                document = TextDocument(document.path, edited, document.meter)
                busy.append(rule.id)
        if not busy:
            return document.text, tuple(fired)
        fired.update(dict.fromkeys(busy))
    raise CannotFix(f"rule {busy[0]} would keep changing its own result")


def select(rule: TextRule, document: TextDocument) -> list[TextMatch]:
    """Return the matches that the rule edits: guarded, and not overlapping."""
    matches: list[TextMatch] = []
    for match in find(rule.match, document, (0, len(document.text)), {}):
        if (matches and match.start < matches[-1].end) or cuts_an_option(match, document.text):
            continue
        if all(holds(guard, document, match) for guard in rule.when):
            matches.append(match)
    # `unless` comes last: if the first match is already fixed, the second must not take its place.
    chosen = {"all": matches, "first": matches[:1], "last": matches[-1:]}[rule.only]
    return [match for match in chosen if not any(holds(guard, document, match) for guard in rule.unless)]


def replacements(rule: TextRule, document: TextDocument) -> Iterator[tuple[tuple[int, int], str]]:
    """List each span that the rule replaces, with its new text."""
    length = len(document.text)
    try:
        for match in select(rule, document):
            new = render(rule.replace, document, match, rule.values)
            length += len(new)
            check_length(length)
            yield (match.start, match.end), new
    except OutOfTime:
        raise
    except CannotFix as reason:
        raise CannotFix(f"rule {rule.id}: {reason}") from reason


def _apply_rule(rule: TextRule, document: TextDocument) -> str:
    pieces, position = [], 0
    for (start, end), new in replacements(rule, document):
        pieces += [document.text[position:start], new]
        position = end
    return "".join(pieces) + document.text[position:]
