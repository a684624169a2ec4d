"""Matching syntax rules in this process, so that a file is parsed once for its matches and its edits.

Nothing here can be stopped, and a rule is not checked. So it is only for rules that the learner has just written.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from ast_grep_py import SgNode

from skillctl.skills.fix.formatting import indentation
from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.parsing import parse_to_keep, span_of
from skillctl.skills.fix.prefilter import METAVARIABLE, holds
from skillctl.skills.fix.scanner import File, SyntaxMatch, scan
from skillctl.skills.fix.syntax_rules import SyntaxRule

_MATCHING = ("rule", "constraints", "transform")
_KNOWN = {*_MATCHING, "id", "language", "fix"}
_SUPPRESSION = "ast-grep-ignore"


def scan_trees(rules: Sequence[SyntaxRule], files: Sequence[File]) -> Iterator[list[SyntaxMatch]]:
    """Yield each file's matches as `scan` finds them, while its tree is cached. Syntax errors may go unreported."""
    # Only the program knows of paths, of fixes that reach past their match, and of comments that suppress one.
    if not all(rule.config.keys() <= _KNOWN and isinstance(rule.config["fix"], str) for rule in rules):
        yield from scan(rules, files)
        return
    for path, text in files:
        own = [rule for rule in rules if language_of(path) == rule.language and holds(text, rule.literals)]
        if own and _SUPPRESSION in text:
            yield from scan(own, [(path, text)])
        else:
            yield [match for rule in own for match in _matches(rule, text)]


def _matches(rule: SyntaxRule, text: str) -> list[SyntaxMatch]:
    config: Any = {key: rule.config[key] for key in _MATCHING if key in rule.config}
    return [_match(rule, node, text) for node in parse_to_keep(rule.language, text).root.find_all(config)]


def _match(rule: SyntaxRule, node: SgNode, text: str) -> SyntaxMatch:
    start, end = span_of(node)
    variables = {found[1]: found[0].startswith("$$$") for found in METAVARIABLE.finditer(rule.canonical)}
    nodes = {name: span_of(found) for name in variables if (found := node.get_match(name))}
    lists = {name: list(map(span_of, node.get_multiple_matches(name))) for name, many in variables.items() if many}
    transformed = {name: node.get_transformed(name) or "" for name in rule.config.get("transform", ())}
    spans = nodes | {name: (items[0][0], items[-1][1]) for name, items in lists.items() if items}
    values = {name: text[low:high] for name, (low, high) in spans.items()}
    values |= {name: value.replace("\n", "\n" + indentation(text, start)) for name, value in transformed.items()}
    written = METAVARIABLE.sub(lambda found: values.get(found[1], ""), rule.template)
    span = start, start + len(text[start:end].rstrip("\n"))
    return SyntaxMatch(rule, span, written.rstrip("\n"), nodes, lists, transformed)
