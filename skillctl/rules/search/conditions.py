"""Guards worth trying for a draft, read off the places where it should and should not edit."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from skillctl.rules.runtime.syntax import Guard, Listing, Rule, Slot, escape, parse, slots
from skillctl.rules.search.costs import DISTINCTIVE_LENGTH, literal_text, strength
from skillctl.rules.search.drafts import Draft
from skillctl.rules.search.tokens import is_word, stems, tokenize, words
from skillctl.rules.search.trials import Site

SUFFIX_FAMILIES = (
    (".md", ".mdx", ".markdown"),
    (".yml", ".yaml"),
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
    (".py", ".pyi"),
    (".c", ".h", ".cc", ".cpp", ".hpp"),
    (".sh", ".bash", ".zsh"),
    (".css", ".scss", ".less"),
)
KEY = re.compile(r"""[^\w\n]*[\w.-]+["']?(?: ?[:=](?!/))?""")
ANNOTATION = re.compile(r"//|#|@|/\*|<!--")
INDENTED_LAST_LINE = re.compile(r"\n(?:«indent»)?(?:[ \t]|«\w*:space»)[^\n]*\Z")
CONTEXT_TOKENS = 6
MOST_SAMPLES = 12


@dataclass(frozen=True)
class Condition:
    """A guard that must hold, or must not if `negated`. A `cautious` one is added even when no example calls for it."""

    guard: Guard
    cost: float
    negated: bool = False
    cautious: bool = False


def conditions(draft: Draft, good: Sequence[Site], bad: Sequence[Site]) -> Iterator[Condition]:
    """Candidates only: the caller tests each against every site."""
    hint = " ".join(dict.fromkeys(site.case.hint for site in good))
    named = stems(hint)
    yield from _regions(good[0])
    yield from _paths(draft, good, bad, hint)
    yield from _parents(good[0], named)
    yield from _precautions(draft.rule)
    if bad:
        yield from _already_present(draft)
        yield from _neighbours(good, named)
        yield from _companions(draft.rule, good[0], named)
        yield from _exceptions(draft.rule, bad, named)


def _regions(site: Site) -> Iterator[Condition]:
    for region in site.document.regions(site.match.start):
        yield Condition(Guard("region", region), 0.5, cautious=region == "frontmatter")
    yield Condition(Guard("file", "«top»---\n"), 0.7, negated=True)


def _paths(draft: Draft, good: Sequence[Site], bad: Sequence[Site], hint: str) -> Iterator[Condition]:
    paths = sorted({PurePosixPath(site.document.path) for site in good})
    named = stems(hint)
    yield from _file_types(draft, paths)
    for depth, folder in enumerate(paths[0].parts[:-1]):
        glob = f"{_glob(folder)}/*" if depth == 0 else f"*/{_glob(folder)}/*"
        cost = 0.5 if stems(folder) <= named else 1.2 if len(paths) > 1 else 2.5
        yield Condition(Guard("path", glob), cost + depth / 100, cautious=f"{folder}/" in hint.split())
    if len(paths) > 1:
        name = paths[0].name
        yield Condition(Guard("path", f"*/{_glob(name)}"), 0.5)
        yield from (
            Condition(Guard("path", "*" + _glob(tail)), 0.9) for tail in re.findall(r"[._-][^._-]+\.\w+$", name)
        )
        yield from (Condition(Guard("path", f"*/{_glob(head)}*"), 1.0) for head in re.findall(r"^\w+?[_-]", name))
    spared = {PurePosixPath(site.document.path) for site in bad if site.case.solved}
    for folder in _commonest(folder for path in spared for folder in path.parts[:-1]):
        yield Condition(Guard("path", f"*/{_glob(folder)}/*"), 1.0 if stems(folder) <= named else 2.0, negated=True)
    # The last resort: the fix is right in general, and a person spared this one file.
    yield from (Condition(Guard("path", _glob(path)), 2.4, negated=True) for path in _commonest(map(str, spared)))


def _file_types(draft: Draft, paths: Sequence[PurePosixPath]) -> Iterator[Condition]:
    """Only a distinctive piece of plain text, such as an address, means the same in every type of file."""
    seen = {path.suffix for path in paths}
    if all(seen) and len(seen) <= 2:
        suffixes = seen.union(*(family for family in SUFFIX_FAMILIES if seen.intersection(family)))
        has_holes = any(slot.kind for slot in slots(draft.rule.match))
        is_plain = strength(draft.rule.match) > DISTINCTIVE_LENGTH and not has_holes and not draft.frame.inserts
        globs = "|".join("*" + _glob(suffix) for suffix in sorted(suffixes))
        yield Condition(Guard("path", globs), 0.4, cautious=not is_plain)


def _glob(text: str) -> str:
    return re.sub(r"[*?\[]", r"[\g<0>]", text).replace("|", "?")


def _commonest(found: Iterable[str]) -> list[str]:
    counts = Counter(found)
    return sorted(counts, key=lambda text: (-counts[text], text))[:MOST_SAMPLES]


def _key(line: str) -> str:
    """The start of a line, up to its first word and any `:` or `=` after it."""
    found = KEY.match(line.strip())
    return found[0] if found else ""


def _parents(site: Site, named: frozenset[str]) -> Iterator[Condition]:
    for height, parent in enumerate(islice(site.document.parents(site.match.start), 3)):
        if key := _key(site.document.line(parent)):
            is_named = stems(key) <= named and key.endswith((":", "="))
            yield Condition(Guard("under", escape(key)), 0.9 + height / 10, cautious=is_named)


def _already_present(draft: Draft) -> Iterator[Condition]:
    """What a file that needs no fix would have: the added key, else the added line. The widest test is cheapest."""
    rule = draft.rule
    if not draft.frame.inserts:
        yield from _already_written(rule)
        return
    lines = [line for line in rule.replace.replace("«match»", "").split("\n") if words(literal_text(line))]
    for line in lines[:1]:
        content = re.sub(r"^(«indent»|«step»|\s)*", "", line)
        is_child = draft.rule.replace.startswith("«match»") and line.removeprefix("«indent»") != content
        is_sibling = not is_child and line.removeprefix("«indent»") == content
        margin = "«^»«indent»" if is_sibling and line != content else "«^»" if is_sibling else ""
        place = "inside" if is_child else "block" if "«^»" in rule.match else "file"
        opening = content.partition("«")[0]
        tests = [_key(opening), re.split(r" +(?:#|//)", opening)[0].rstrip(" ,;")]
        tests += [content] if not rule.values else []
        # A comment or annotation belongs to one statement, so another in the same block says nothing.
        cost = 0.6 if ANNOTATION.match(content) and "«^»" in rule.match else 0.1
        for rank, test in enumerate(filter(None, tests)):
            yield Condition(Guard(place, margin + test), cost + rank / 100, negated=True)
        if not rule.values:
            yield Condition(Guard("file", content), cost + 0.2, negated=True)
    if rule.replace.startswith("«match»") and not rule.values:
        yield Condition(Guard("after", rule.replace.removeprefix("«match»")), 0.2, negated=True)
    elif not rule.values:
        yield Condition(Guard("before", rule.replace.removesuffix("«match»")), 0.2, negated=True)


def _already_written(rule: Rule) -> Iterator[Condition]:
    known = set(words(literal_text(rule.match)))
    for part in parse(rule.replace):
        if isinstance(part, Slot) and part.name.startswith("path"):
            spelled = "|".join([part.name, *part.filters])
            yield Condition(Guard("line", f"«{spelled}»"), 0.2, negated=True)
        elif isinstance(part, str):
            added = [word for word in words(part) if word not in known]
            for rank, word in enumerate(added[:2]):
                for place in ("line", "inside"):
                    yield Condition(Guard(place, word), 0.2 + rank / 100, negated=True)
    for value in rule.values:
        if isinstance(value, Listing) and not value.sort:
            opening = literal_text(rule.replace.partition(f"«{value.name}")[0])
            marks = [mark for mark in opening if mark in "[({" and mark not in rule.match]
            yield from (Condition(Guard("line", mark), 0.1, negated=True) for mark in marks[:1])


def _precautions(rule: Rule) -> Iterator[Condition]:
    """Exceptions that hold in any language, and that a few examples seldom show."""
    exceptions = []
    if rule.match.endswith("«:line»«$»") and re.search(r"[:= ]\d+$", rule.replace):
        # A number in place of any value repairs the values that aren't numbers.
        exceptions.append(Guard("line", rule.match.replace("«:line»«$»", "«:number»«$»")))
    if rule.match.endswith("]") and rule.replace.endswith(")"):
        # An index can be assigned to, and a call can't.
        exceptions.append(Guard("after", "«:assignment»"))
    if rule.match[-1].isdigit() and rule.replace[-1:].isdigit():
        # Version 2 is not version 2.1.
        exceptions.append(Guard("after", ".«:number»"))
    if INDENTED_LAST_LINE.search(rule.match) and "\n" not in rule.replace and "«match»" not in rule.replace:
        # A block that is folded into one line must end with the match, or the rest of it would be orphaned.
        exceptions += [Guard("after", f"{gap}«indent»«:space»") for gap in ("\n", "\n\n")]
        yield Condition(Guard("after", "«$»"), 0.0, cautious=True)
    yield from (Condition(guard, 0.0, negated=True, cautious=True) for guard in exceptions)
    if re.match(r"[\w-]+: ", rule.match):
        # A key at the margin is not a nested key of the same name, nor the end of a longer one.
        yield Condition(Guard("before", "«^»"), 0.0, cautious=True)


def _context(site: Site, side: str) -> list[str]:
    """The tokens next to a match, nearest first, to the end of the next line."""
    document, text = site.document, site.document.text
    if side == "after":
        end = document.line_end(min(document.line_end(site.match.end) + 1, len(text)))
        return tokenize(text[site.match.end : end][:200])
    start = document.line_start(max(document.line_start(site.match.start) - 1, 0))
    return tokenize(text[start : site.match.start][-200:])[::-1]


def _spell_context(columns: Sequence[set[str]], side: str) -> str | None:
    """A pattern for tokens that vary from site to site. None if they have nothing in common."""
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


def _neighbours(good: Sequence[Site], named: frozenset[str]) -> Iterator[Condition]:
    """What stands before or after every wanted edit."""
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
    yield Condition(Guard("before", "«^»«indent»"), 0.6)
    yield Condition(Guard("after", "«$»"), 0.6)


def _companions(rule: Rule, site: Site, named: frozenset[str]) -> Iterator[Condition]:
    """Words that go with the edit: on its line, or anywhere in the file if the rule or the correction has them."""
    for word in dict.fromkeys(words(site.document.line(site.match.start))[:MOST_SAMPLES]):
        yield Condition(Guard("line", word), 0.8 if stems(word) & named else 1.3)
    written = set(words(literal_text(rule.replace)))
    for word in dict.fromkeys(words(site.document.text)):
        if len(word) > 3 and (word in written or word.lower().removesuffix("s") in named):
            yield Condition(Guard("block", word), 1.9)
            yield Condition(Guard("file", word), 1.0 if word in written else 1.8)


def _exceptions(rule: Rule, bad: Sequence[Site], named: frozenset[str]) -> Iterator[Condition]:
    """What marks the places that must stay as they are."""
    sample = bad[:: max(len(bad) // 40, 1)]
    for side in ("before", "after"):
        contexts = [_context(site, side) for site in sample]
        for length in (1, 2, 3):
            spelled = (_spell_context([{token} for token in context[:length]], side) for context in contexts)
            for pattern in _commonest(filter(None, spelled)):
                is_named = bool(stems(pattern) & named)
                cost = 0.9 + 0.1 * length + (0.4 if words(literal_text(pattern)) and not is_named else 0)
                yield Condition(Guard(side, pattern), cost, negated=True)
    lines = [site.document.line(site.match.start).strip() for site in sample]
    for opening in _commonest(tokenize(line)[0] for line in lines if line):
        yield Condition(Guard("line", "«^»«indent»" + escape(opening)), 1.2, negated=True)
    for token in _commonest(token for line in lines for token in set(tokenize(line)) if token.strip()):
        yield Condition(Guard("line", escape(token)), 1.0 if stems(token) & named else 1.7, negated=True)
    parents = (parent for site in sample for parent in _parents(site, named))
    for key in _commonest(parent.guard.pattern for parent in parents):
        yield Condition(Guard("under", key), 1.5, negated=True)
    if not rule.replace:
        # Something is only removed once nothing uses it any more.
        for word in words(literal_text(rule.match))[-3:]:
            yield from (Condition(Guard("file", word + use), 0.7, negated=True) for use in (".«:word»", "(", "::"))
