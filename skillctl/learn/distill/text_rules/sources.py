"""Where the text that an edit writes could come from: its holes, the path, elsewhere in the file, or a list."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from skillctl.learn.distill.text_rules.cases import Case
from skillctl.learn.distill.text_rules.costs import literal_text
from skillctl.learn.distill.text_rules.patterns import Pattern
from skillctl.learn.distill.text_rules.tokens import stems, words
from skillctl.learn.distill.text_rules.windows import INDENT, Window, count_files
from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.text.filters import FILTERS, word_parts
from skillctl.skills.fix.text.matching import TextMatch
from skillctl.skills.fix.text.syntax import ListValue, Lookup, escape
from skillctl.skills.fix.text.templates import LOOKUP_PLACES, filtered, render, split_items

CASES = (
    "lower",
    "upper",
    "capitalize",
    "uncapitalize",
    "kebab",
    "snake",
    "camel",
    "pascal",
    "headline",
    "title",
    "words",
)
CONVERSIONS = ("", *(f"|{name}" for name in (*CASES, "snake|upper", "words|capitalize", "unquote", "trim")))
HOLE_CONVERSIONS = tuple(conversion for conversion in CONVERSIONS[1:] if "headline" not in conversion)
PATH_NAMES = ("path[-1]|stem", "path[-2]", "path[-1]", "path[0]", "path[1]", "path[-3]", "path[2]")
PATH_RANGES = ("path[:-1]", "path[1:-1]", "path[2:-1]", "path", "path[1:]", "path[2:]", "path[-2:]", "path[:2]")
PATH_CONVERSIONS = ("", "|stem", "|dotted", "|stem|dotted", "|up")
SEPARATORS = (",", " ", "\n", "|", ";", "/", ".")
PHRASE = re.compile(r"\w+(?:[-./]\w+)*")
NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
MOST_LOOKUPS = 12
LONGEST_JOINT = 60


class ValueSource(NamedTuple):
    """A slot for a template, what it gives in each window, and the value that it needs defined, if any."""

    slot: str
    texts: tuple[str, ...]
    cost: float
    value: Lookup | ListValue | None = None


def hole_sources(pattern: Pattern, news: tuple[str, ...]) -> list[ValueSource]:
    """Return the holes, as they are, converted, and as lists."""
    return [source for name, texts in pattern.holes.items() for source in _sources_in(name, texts, news)]


@lru_cache(maxsize=1024)
def _sources_in(name: str, texts: tuple[str, ...], news: tuple[str, ...]) -> list[ValueSource]:
    sources = [ValueSource(name, texts, 0.05)]
    if all(len(text) < 100 for text in texts):
        for conversion, converted in zip(HOLE_CONVERSIONS, zip(*map(_converted, texts), strict=True), strict=True):
            if converted[0] in news[0]:
                sources.append(ValueSource(name + conversion, converted, 0.6))
    return [*sources, *_listings(name, texts, news)]


@lru_cache(maxsize=4096)
def _converted(text: str) -> Sequence[str]:
    return [_convert(text, conversion) for conversion in HOLE_CONVERSIONS]


def outside_sources(group: Sequence[Window]) -> Iterator[ValueSource]:
    """List values from beyond the match. The same text in several files is a constant, unless each has it as a line."""
    seed, several_files = group[0], count_files(group) > 1
    for slot, conversion, cost, lookup, first in seed.case.budget.memoized(_values_written, seed):
        texts = (first, *(_evaluate(slot, conversion, lookup, window) for window in group[1:]))
        is_constant = several_files and not _copies_a_line(slot, lookup, seed)
        if all(texts) and (len(set(texts)) > 1 or not (is_constant or _may_be_chance(first, slot, seed))):
            yield ValueSource(slot + conversion, texts, cost + (0.3 if conversion else 0), lookup)


def _values_written(seed: Window) -> list[tuple[str, str, float, Lookup | None, str]]:
    """List the values from beyond the match that one window writes, each last after its slot, conversion and cost."""
    written = []
    for slot, cost, lookup in _outside_slots(seed):
        pairs = ((conversion, _evaluate(slot, conversion, lookup, seed)) for conversion in _conversions(slot))
        written += [(slot, conversion, cost, lookup, text) for conversion, text in pairs if text and text in seed.new]
    return written


def _copies_a_line(slot: str, lookup: Lookup | None, window: Window) -> bool:
    """Whether the value is a paragraph or all that a line says, and that line is not just another like the new one."""
    if lookup is None:
        return slot.startswith("paragraph")
    is_whole_line = lookup.find.startswith("«^»") and lookup.find.endswith(":line»")
    return is_whole_line and not set(words(literal_text(lookup.find))) & set(words(window.new))


def _may_be_chance(text: str, slot: str, window: Window) -> bool:
    """Whether a value is one word of a single edit, which is found elsewhere all too easily."""
    if slot == "step":
        return True
    if slot in PATH_RANGES and len(words(text)) > 1 and text not in window.old:
        return False
    is_whole_value = re.search(rf"""[:=] ?["']?{re.escape(text)}["']?,?$""", window.new, re.MULTILINE)
    return not (is_whole_value and text not in window.case.hint and text not in window.old and not text.isdigit())


@lru_cache(maxsize=4096)
def _convert(text: str, conversion: str) -> str:
    for name in conversion.split("|")[1:]:
        text = FILTERS[name](text)
    return text


def _conversions(slot: str) -> Sequence[str]:
    if slot in PATH_RANGES:
        return PATH_CONVERSIONS
    return ("",) if slot == "step" or slot.startswith("paragraph") else CONVERSIONS


def _evaluate(slot: str, conversion: str, lookup: Lookup | None, window: Window) -> str:
    try:
        # A window is in many groups, and each looks up the same values.
        text = window.case.budget.memoized(_rendered, slot, lookup, window.case, window.start, window.end)
        return text and filtered(text, conversion.split("|")[1:], window.case.document)
    except CannotFix:
        return ""


def _rendered(slot: str, lookup: Lookup | None, case: Case, start: int, end: int) -> str:
    try:
        return render(f"«{slot}»", case.document, TextMatch(start, end, {}), [lookup] if lookup else [])
    except CannotFix:
        return ""


def _outside_slots(seed: Window) -> Iterator[tuple[str, float, Lookup | None]]:
    hint = stems(seed.case.hint)
    path_cost = 0.6 if hint & {"file", "filename", "path", "folder", "directory"} else 1.2
    written = stems(seed.new)
    if written & stems(seed.case.document.path) or ".." in seed.new:
        for rank, slot in enumerate((*PATH_NAMES, *PATH_RANGES)):
            yield slot, path_cost + rank / 100, None
    if INDENT + " " in seed.new or INDENT + "\t" in seed.new:
        yield "step", 0.2, None
    if len(words(seed.new)) > 3:
        yield "paragraph|sentence", 0.9, None
        yield "paragraph", 1.0, None
    for rank, find in enumerate(islice(dict.fromkeys(_finders(seed)), MOST_LOOKUPS)):
        for place_rank, place in enumerate(LOOKUP_PLACES):
            name = f"found{rank}{place}"
            yield name, 1.0 + (rank + place_rank) / 50, Lookup(name, find.replace("«?:", f"«{name}:"), place)


def _finders(seed: Window) -> list[str]:
    """List patterns that find, in the seed's file, text that its edit newly writes. Whole line ends come first."""
    document = seed.case.document
    new_parts = {part.lower() for part in word_parts(seed.new)} - {part.lower() for part in word_parts(seed.old)}
    written = _folded(seed.new)
    finders: list[tuple[int, int, str]] = []
    for line in document.text.split("\n")[:2000]:
        lowered = line.lower()
        if len(line) > 300 or not any(part in lowered for part in new_parts):
            continue
        document.meter.tick(10)
        for phrase in PHRASE.finditer(line):
            lead = line[: phrase.start()]
            if not lead.strip() or _folded(phrase[0]) not in written:  # each of its holes starts with it
                continue
            for kind, text, trail in _holes_at(line, phrase):
                if len(folded := _folded(text)) > 2 and folded in written:
                    finders.append((-len(folded), kind != "line", f"{_spell_lead(lead)}«?:{kind}»{trail}"))
    return [finder for *_, finder in sorted(finders, key=lambda entry: entry[:2])]


@lru_cache(maxsize=4096)
def _folded(text: str) -> str:
    return NOT_ALPHANUMERIC.sub("", text.lower())


def _holes_at(line: str, phrase: re.Match[str]) -> Iterator[tuple[str, str, str]]:
    rest, opener = line[phrase.start() :], line[phrase.start() - 1 : phrase.start()]
    if opener and opener in "\"'`" and opener in rest:
        yield "string", rest.partition(opener)[0], opener
        return
    if rest[-1] not in "{(:;,":
        yield "line", rest, ""
    yield "name", phrase[0], ""


def _spell_lead(lead: str) -> str:
    """Return the text before a value: the whole start of its line if that is short, else the last word."""
    if len(words(lead)) > 1:
        last_word = re.search(r"\w[\w-]*\W*$", lead)
        return escape(last_word[0] if last_word else lead)
    return "«^»" + ("«:space»" if lead[0] in " \t" else "") + escape(lead.lstrip())


def _listings(name: str, texts: tuple[str, ...], news: tuple[str, ...]) -> Iterator[ValueSource]:
    """Return the hole as a list whose items reappear with something else between them, or in sorted order."""
    for separator in SEPARATORS:
        if not any(separator in text for text in texts):
            continue
        lists = [_items(text, separator) for text in texts]
        longest = max(range(len(texts)), key=lambda index: len(lists[index]))
        if len(lists[longest]) < 2 or not all(lists):
            continue
        for sort in (False, True):
            ordered = [sorted(items, key=str.casefold) if sort else items for items in lists]
            first, second = ordered[longest][:2]
            for conversion in ("", "|unquote", "|lower", "|kebab"):
                if not (joint := _between(_convert(first, conversion), _convert(second, conversion), news[longest])):
                    continue
                written = tuple(joint.join(_convert(item, conversion) for item in items) for items in ordered)
                listing = ListValue(f"{name}_list", f"«{name}»", separator, escape(joint), f"«item{conversion}»", sort)
                yield ValueSource(listing.name, written, 0.5 + sort / 10 + bool(conversion) / 10, listing)


@lru_cache(maxsize=4096)
def _items(text: str, separator: str) -> Sequence[str]:
    return split_items(text.replace(INDENT, ""), separator)


def _between(first: str, second: str, text: str) -> str:
    """Return the little that parts two items where they first follow each other, or nothing."""
    start = -1
    while (start := text.find(first, start + 1)) >= 0:
        gap = start + len(first)
        if (end := text.find(second, gap + 1, gap + LONGEST_JOINT + len(second))) >= 0:
            return text[gap:end]
    return ""
