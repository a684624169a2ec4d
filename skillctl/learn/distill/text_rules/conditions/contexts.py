"""Guards on the text around a match."""

import re
from collections.abc import Iterator, Sequence

from skillctl.learn.distill.text_rules.conditions.condition import MOST_SAMPLES, Condition, commonest
from skillctl.learn.distill.text_rules.conditions.scopes import parents
from skillctl.learn.distill.text_rules.costs import literal_text
from skillctl.learn.distill.text_rules.tokens import is_word, stems, tokenize, words
from skillctl.learn.distill.text_rules.trials import MatchSite
from skillctl.skills.fix.text.syntax import Guard, TextRule, escape

CONTEXT_TOKENS = 6


def _context(site: MatchSite, side: str) -> list[str]:
    """Return the tokens next to a match, nearest first, to the end of the next line."""
    document, text = site.document, site.document.text
    if side == "after":
        end = document.line_end(min(document.line_end(site.match.end) + 1, len(text)))
        return tokenize(text[site.match.end : end][:200])
    start = document.line_start(max(document.line_start(site.match.start) - 1, 0))
    return tokenize(text[start : site.match.start][-200:])[::-1]


def _spell_context(columns: Sequence[set[str]], side: str) -> str | None:
    """Return a pattern for tokens that vary from site to site. None if they have nothing in common."""
    spelled = []
    for tokens in columns:
        if len(tokens) == 1 and not (len(min(tokens)) > 1 and min(tokens).isspace()):
            spelled.append(escape(min(tokens)))
        elif all(map(is_word, tokens)):
            spelled.append("«:word»")
        elif all(not token.strip(" \t") for token in tokens):
            spelled.append("«:space»")
        else:
            return None
    return "".join(spelled if side == "after" else reversed(spelled))


def neighbours(good: Sequence[MatchSite], named: frozenset[str]) -> Iterator[Condition]:
    """Offer guards on what stands before or after every wanted edit."""
    for side in ("before", "after"):
        columns = [set(column) for column in zip(*(_context(site, side) for site in good), strict=False)]
        for length in range(1, min(len(columns), 2 * CONTEXT_TOKENS) + 1):
            pattern = _spell_context(columns[:length], side)
            if pattern is None:
                break
            if length > 1 and not literal_text(pattern).strip():
                continue
            unnamed = [word for word in words(literal_text(pattern)) if not stems(word) & named]
            yield Condition(Guard(side, pattern), 0.6 + 0.02 * length + 0.3 * len(unnamed) + 0.3 * ("\n" in pattern))
    yield Condition(Guard("after", "«$»"), 0.6)


def whole_name(good: Sequence[MatchSite]) -> Iterator[Condition]:
    """Keep the start of a name that every edit has right before its match, as `actions/` before `checkout@v3`."""
    lines = (site.document.text[site.document.line_start(site.match.start) : site.match.start] for site in good)
    starts = {found[0] if (found := re.search(r"\w[\w-]*[./]\Z", line[-80:])) else "" for line in lines}
    if len(starts) == 1 and (start := starts.pop()) and len({site.case.id for site in good}) > 1:
        yield Condition(Guard("before", start), 0.0, cautious=True)
        yield Condition(Guard("before", f"«:word»-{start}"), 0.0, negated=True, cautious=True)


def companions(rule: TextRule, site: MatchSite, named: frozenset[str]) -> Iterator[Condition]:
    """Offer guards on words of the edit's line, or of the file if the rule or the correction has them."""
    for word in dict.fromkeys(words(site.document.line(site.match.start))[:MOST_SAMPLES]):
        yield Condition(Guard("line", word), 0.8 if stems(word) & named else 1.3)
    written = set(words(literal_text(rule.replace)))
    for word in dict.fromkeys(words(site.document.text)):
        if len(word) > 3 and (word in written or word.lower().removesuffix("s") in named):
            yield Condition(Guard("block", word), 1.9)
            yield Condition(Guard("file", word), 1.0 if word in written else 1.8)


def exceptions(bad: Sequence[MatchSite], named: frozenset[str]) -> Iterator[Condition]:
    """Offer guards on what marks the places that must stay as they are."""
    sample = bad[:: max(len(bad) // 40, 1)]
    for side in ("before", "after"):
        contexts = [_context(site, side) for site in sample]
        for length in (1, 2, 3):
            spelled = (_spell_context([{token} for token in context[:length]], side) for context in contexts)
            for pattern in commonest(filter(None, spelled)):
                is_named = bool(stems(pattern) & named)
                cost = 0.9 + 0.1 * length + (0.4 if words(literal_text(pattern)) and not is_named else 0)
                yield Condition(Guard(side, pattern), cost, negated=True)
    lines = [site.document.line(site.match.start).strip() for site in sample]
    for opening in commonest(tokenize(line)[0] for line in lines if line):
        yield Condition(Guard("line", "«^»«indent»" + escape(opening)), 1.2, negated=True)
    for token in commonest(token for line in lines for token in set(tokenize(line)) if token.strip()):
        yield Condition(Guard("line", escape(token)), 1.0 if stems(token) & named else 1.7, negated=True)
    enclosing = (parent for site in sample for parent in parents(site, named))
    for key in commonest(parent.guard.pattern for parent in enclosing):
        yield Condition(Guard("under", key), 1.5, negated=True)
