"""Quick tests that a syntax rule has no match in a file, so that ast-grep is started on few."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from skillctl.skills.fix.parsing import SourceTree, parse, span_of

METAVARIABLE = re.compile(r"\$(?:\$\$?)?([A-Z_][A-Z0-9_]*)")

Literals = frozenset[frozenset[str]]
"""A file must hold at least one text of each set."""

_WORD = re.compile(r"[A-Za-z]\w+")
_OPERATOR = re.compile(r"[&|!?+%^~]")
_ATOMS = ("pattern", "kind", "regex")
_RELATIONS = ("has", "inside", "precedes", "follows")


def required_literals(rule: Any, language: str) -> Literals:
    """Work out what any file with a match of `rule` holds, in the match or around it."""
    if not isinstance(rule, dict):
        return frozenset()
    code = METAVARIABLE.sub(" ", pattern_text(rule.get("pattern"), language))
    literals = [*_longest(_WORD.findall(code)), *_OPERATOR.findall(code), *_longest(_regex_words(rule.get("regex")))]
    required = {frozenset({literal}) for literal in literals}
    for part in (*_parts(rule, "all"), *map(rule.get, _RELATIONS)):
        required |= required_literals(part, language)
    options = [required_literals(option, language) for option in _parts(rule, "any")]
    if options and all(options):
        required.add(frozenset().union(*(max(option, key=_shortest) for option in options)))
    return frozenset(required)


def holds(text: str, required: Literals) -> bool:
    """Whether the text has the required literals."""
    return all(any(literal in text for literal in options) for options in required)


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
