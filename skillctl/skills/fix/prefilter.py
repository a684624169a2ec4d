"""Quick tests that a syntax rule has no match in a file, so that ast-grep is started on few."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from skillctl.skills.fix.parsing import SourceTree, parse, span_of

METAVARIABLE = re.compile(r"\$(?:\$\$?)?([A-Z_][A-Z0-9_]*)")

Literals = frozenset[frozenset[str]]
"""A file must hold at least one text of each set. One of several tokens, such as `size()`, counts in any layout."""

_WORD = re.compile(r"[A-Za-z]\w+")
_PHRASE = re.compile(r"[A-Za-z][\w.()\[\]{}]{1,40}")
_TOKEN = re.compile(r"\w+|.")
_OPERATOR = re.compile(r"[&|!?+%^~]")
_CAPTURE = re.compile(r"(?<!\$)\$([A-Z][A-Z0-9_]*)")
_CHOICE = re.compile(r"\^\(((?:[^()\[\\]|\\[^|])*)\)\$")
"""Matches a regular expression such as `^(get|post)$`."""
_ATOMS = ("pattern", "kind", "regex")
_RELATIONS = ("has", "inside", "precedes", "follows")


def required_literals(rule: Any, language: str, constraints: Any = None) -> Literals:
    """Work out what any file with a match of `rule` holds, in the match or around it."""
    if not isinstance(rule, dict):
        return frozenset()
    pattern = pattern_text(rule.get("pattern"), language) or _fixed_text(rule.get("pattern"), language)
    code = METAVARIABLE.sub(" ", pattern)
    required = {frozenset({literal}) for literal in (*_PHRASE.findall(code), *_OPERATOR.findall(code))}
    required |= _regex_literals(rule.get("regex"))
    captured = map(constraints.get, _CAPTURE.findall(pattern)) if isinstance(constraints, dict) else ()
    for part in (*_parts(rule, "all"), *map(rule.get, _RELATIONS), *captured):
        required |= required_literals(part, language)
    return frozenset(required) | _one_of([required_literals(option, language) for option in _parts(rule, "any")])


def holds(text: str, required: Literals) -> bool:
    """Whether the text has the required literals."""
    return all(any(_is_in(literal, text) for literal in options) for options in required)


@lru_cache(maxsize=1024)
def clue_to(literal: str) -> str:
    """Return the longest piece of a literal that every layout spells alike."""
    return _longest(_TOKEN.findall(literal))[0]


def may_match(config: Mapping[str, Any], tree: SourceTree) -> bool:
    """Whether the tree has a node that looks right for a rule, or a syntax error that may hide one.

    What the rule asks of other nodes is left to ast-grep's own process, since it can take any time.
    """
    try:
        constraints = {name: own for name, rule in config.get("constraints", {}).items() if (own := _atoms(rule))}
        loose: Any = {"rule": _atoms(config["rule"]), "constraints": constraints}
        return bool(tree.root.find(loose) or tree.root.find(kind="ERROR"))
    except Exception:  # the binding has no one type for a rule that it refuses, and the program will say why
        return True


def keywords_of(rule: Any, language: str) -> frozenset[str]:
    """Return words of which every match itself holds at least one, or none where the rule doesn't say."""
    if not isinstance(rule, dict):
        return frozenset()
    if words := _WORD.findall(METAVARIABLE.sub(" ", pattern_text(rule.get("pattern"), language))):
        return frozenset(_longest(words))
    options = [keywords_of(option, language) for option in _parts(rule, "any")]
    if options and all(options):
        return frozenset().union(*options)
    return next(filter(None, (keywords_of(part, language) for part in _parts(rule, "all"))), frozenset())


def pattern_text(pattern: Any, language: str) -> str:
    """Return the code that a match must resemble: of a pattern with a context, only the selected node."""
    if not isinstance(pattern, dict):
        return pattern if isinstance(pattern, str) else ""
    if "strictness" in pattern or not isinstance(pattern.get("context"), str):
        return ""
    tree = parse(language, pattern["context"].replace("$", "_"))  # most grammars have no `$` in names
    selected = [] if tree.errors else tree.of_kind([str(pattern.get("selector"))])
    return str(pattern["context"][slice(*span_of(selected[0]))]) if selected else ""


def _fixed_text(pattern: Any, language: str) -> str:
    """Return the selected node of a context without metavariables, which parses here as in ast-grep, errors and all."""
    context = pattern.get("context") if isinstance(pattern, dict) and "strictness" not in pattern else None
    if not isinstance(context, str) or "$" in context:
        return ""
    selected = parse(language, context).of_kind([str(pattern.get("selector"))])
    return selected[0].text() if selected and not selected[0].find(kind="ERROR") else ""


def _is_in(literal: str, text: str) -> bool:
    if (clue := clue_to(literal)) not in text or clue == literal:
        return clue in text
    first, *rest = _TOKEN.findall(literal)
    # ast-grep passes over punctuation that a pattern lacks. Where a comment may start, anything can follow.
    spelling = ""
    for token in map(re.escape, reversed(rest)):
        spelling = rf"(?:(?![/#-]|{token})\W)*+(?:[/#-]|{token}{spelling})"
    return bool(re.search(first + spelling, text))


def _one_of(options: Sequence[Literals]) -> Literals:
    """Work out what a file holds if it meets one of several requirements."""
    if not options or not all(options):
        return frozenset()
    return frozenset({frozenset().union(*(max(option, key=_shortest) for option in options))})


def _regex_literals(regex: Any) -> Literals:
    if isinstance(regex, str) and "(?" not in regex and (choice := _CHOICE.fullmatch(regex)):
        return _one_of([_regex_literals(option) for option in choice[1].split("|")])
    return frozenset(frozenset({word}) for word in _regex_words(regex))


def _regex_words(regex: Any) -> list[str]:
    """Return the words that a regular expression without alternatives or flags spells out before its first group."""
    if not isinstance(regex, str) or "|" in regex or "(?" in regex:
        return []
    unescaped = re.sub(r"\\[pPxuUb]\{.*|\\[pPxuU].*|\\.", " ", regex, flags=re.DOTALL)
    return _WORD.findall(re.sub(r"\w\+*[?*{]", " ", re.split(r"[(\[]", unescaped)[0]))


def _atoms(rule: Mapping[str, Any]) -> dict[str, Any]:
    return {key: rule[key] for key in _ATOMS if key in rule}


def _parts(rule: dict[str, Any], key: str) -> list[Any]:
    return rule[key] if isinstance(rule.get(key), list) else []


def _longest(words: list[str]) -> list[str]:
    return [max(words, key=len)] if words else []


def _shortest(literals: Iterable[str]) -> int:
    return min(map(len, literals))
