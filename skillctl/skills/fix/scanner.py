"""Running ast-grep on texts."""

import json
import re
import shutil
import subprocess
import sysconfig
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, product
from pathlib import Path
from posixpath import dirname, splitext
from typing import Any

from skillctl._core import limits
from skillctl._core.errors import Blocked, SkillctlError
from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.parsing import Span, parse
from skillctl.skills.fix.prefilter import holds, may_match
from skillctl.skills.fix.syntax_rules import SyntaxRule

File = tuple[str, str]
"""A path and its text."""

_UNPARSED = "\tunparsed"
"""Ends the id of the rule that finds a rule's keywords in code that the grammar can't read."""
_SECONDS_PER_MEGABYTE = 10
_FEW_FILES = 40
_FILES_REMEMBERED = 200
_IGNORE_FILES = ("hidden", "dot", "exclude", "global", "parent", "vcs")


class InvalidRule(SkillctlError):
    """ast-grep refuses a rule, or can't finish it."""


@dataclass(frozen=True)
class SyntaxMatch:
    """A match of a syntax rule. All positions are in characters."""

    rule: SyntaxRule
    span: Span
    """What the fix replaces."""
    replacement: str
    """As ast-grep would write it."""
    nodes: Mapping[str, Span]
    lists: Mapping[str, Sequence[Span]]
    transformed: Mapping[str, str]
    is_unparsed: bool = False
    """No match, but a syntax error that may hide one."""


def scan(rules: Sequence[SyntaxRule], files: Sequence[File]) -> list[list[SyntaxMatch]]:
    """Find the matches in each file. A path may come more than once."""
    # Learning and proving scan the same few files again and again, and have their syntax trees at hand.
    are_few = len(files) <= _FEW_FILES
    known = {rule: _known_matches(rule) if are_few else {} for rule in rules}
    pending: dict[File, list[SyntaxRule]] = defaultdict(list)
    for file, rule in product(dict.fromkeys(files), known):
        path, text = file
        if file not in known[rule] and language_of(path) == rule.language and holds(text, rule.literals):
            if are_few and not may_match(rule.config, parse(rule.language, text)):
                known[rule][file] = []
            else:
                pending[file].append(rule)
    for file, matches in _scan(list(dict.fromkeys(chain(*pending.values()))), pending).items():
        for rule in pending[file]:
            known[rule][file] = [match for match in matches if match.rule is rule]
    found = [[match for memo in known.values() for match in memo.get(file, ())] for file in files]
    for memo in known.values():
        if len(memo) > _FILES_REMEMBERED:
            memo.clear()
    return found


@lru_cache(maxsize=32)
def _known_matches(_rule: SyntaxRule) -> dict[File, list[SyntaxMatch]]:
    """Return the memo for a rule."""
    return {}


def _scan(rules: Sequence[SyntaxRule], files: Iterable[File]) -> dict[File, list[SyntaxMatch]]:
    found: dict[File, list[SyntaxMatch]] = {file: [] for file in files}
    by_id = {rule.id: rule for rule in rules}
    needs_paths = any("files" in rule.config or "ignores" in rule.config for rule in rules)
    for copies in _under_own_paths(found) if needs_paths else _side_by_side(found):
        for report in _run(rules, {name: text for name, (_, text) in copies.items()}):
            if rule := by_id.get(report["ruleId"].removesuffix(_UNPARSED)):
                file = copies[Path(report["file"]).as_posix()]
                found[file].append(_match(rule, report, file[1]))
    return found


def _under_own_paths(files: Iterable[File]) -> Iterable[dict[str, File]]:
    """Name the copies as the files are named, in as many rounds as a path recurs."""
    rounds: dict[int, dict[str, File]] = defaultdict(dict)
    seen: Counter[str] = Counter()
    for path, text in files:
        rounds[seen[path.lower()]][path] = path, text
        seen[path.lower()] += 1
    return rounds.values()


def _side_by_side(files: Iterable[File]) -> Iterable[dict[str, File]]:
    """Number the copies, which takes one round and no directories."""
    copies = {f"{number}{splitext(path)[1]}": (path, text) for number, (path, text) in enumerate(files)}
    return [copies] if copies else []


def check_rules(rules: Sequence[SyntaxRule]) -> None:
    """Raise InvalidRule, with ast-grep's reason, unless it takes all the rules."""
    if rules:
        list(_run(rules, {}))


def _run(rules: Sequence[SyntaxRule], texts: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """Scan copies, so that no configuration of the repository counts."""
    seconds = limits.SCRIPT_SECONDS + _SECONDS_PER_MEGABYTE * sum(map(len, texts.values())) // limits.MEGABYTE
    with tempfile.TemporaryDirectory(prefix="skillctl-") as scratch:
        root = Path(scratch).resolve() / "files"
        for directory in {"", *map(dirname, texts)}:
            (root / directory).mkdir(parents=True, exist_ok=True)
        for path, text in texts.items():
            (root / path).write_bytes(text.encode())
        (root / ".rules").write_text("\n---\n".join(_configs(rules)), encoding="utf-8")
        command = [_program(), "scan", "--rule", ".rules", "--json=stream"]
        command += [f"--no-ignore={kind}" for kind in _IGNORE_FILES]
        try:
            run = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            raise InvalidRule(f"the rules were stopped after {seconds} s", "Simplify them.") from None
    if run.returncode:
        complaint = run.stderr.decode(errors="replace").partition("Caused by")
        reason = " ".join(re.sub(r"[╰▻✖]", "", complaint[2] or complaint[0]).split())
        raise InvalidRule(f"ast-grep refuses the rules: {reason}", "Correct them; `ast-grep scan --rule` tries them.")
    return map(json.loads, run.stdout.splitlines())


def _configs(rules: Sequence[SyntaxRule]) -> Iterator[str]:
    for rule in rules:
        # At severity `error`, a match would look like a failure.
        yield json.dumps({**rule.config, "severity": "hint"}, ensure_ascii=False)
        if rule.keywords:
            scope = {key: value for key, value in rule.config.items() if key in ("language", "files", "ignores")}
            unparsed = {"kind": "ERROR", "regex": rf"\b({'|'.join(sorted(rule.keywords))})\b"}
            yield json.dumps({**scope, "id": rule.id + _UNPARSED, "rule": unparsed})


def _match(rule: SyntaxRule, report: Mapping[str, Any], text: str) -> SyntaxMatch:
    offset = _character_offsets(text)

    def span(item: Mapping[str, Any]) -> Span:
        bounds = item.get("replacementOffsets") or item["range"]["byteOffset"]
        return offset(bounds["start"]), offset(bounds["end"])

    # Some nodes, such as C's `#include`, end with their line break, which no template writes back.
    start, end = span(report)
    variables = report.get("metaVariables") or {}
    return SyntaxMatch(
        rule,
        (start, start + len(text[start:end].rstrip("\n"))),
        report.get("replacement", "").rstrip("\n"),
        {name: span(node) for name, node in variables.get("single", {}).items()},
        {name: list(map(span, nodes)) for name, nodes in variables.get("multi", {}).items() if name.isupper()},
        variables.get("transformed", {}),
        is_unparsed=report["ruleId"] != rule.id,
    )


@lru_cache(maxsize=8)  # the matches of a file come together
def _character_offsets(text: str) -> Callable[[int], int]:
    if text.isascii():
        return int
    data = text.encode()
    return lambda offset: len(data[:offset].decode())


@cache
def _program() -> str:
    """Find the ast-grep that was installed with skillctl, whose directory need not be on PATH."""
    if program := shutil.which("ast-grep", path=sysconfig.get_path("scripts")):
        return program
    from importlib.metadata import files  # slow to import, and only needed outside a virtual environment

    installed = (file.locate() for file in files("ast-grep-cli") or () if file.stem == "ast-grep")
    if found := next(installed, None):
        return str(found)
    raise Blocked("ast-grep is missing", "Install skillctl again; it comes with it.")
