"""The fix engine: runs syntax rules and text rules on texts. It edits a file whole and valid, or not at all."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from rapidfuzz.distance import Levenshtein

from skillctl._core.text import BOM, plain
from skillctl.skills.fix.edits import Edit, syntax_edit, text_edits
from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.hazards import is_regrouped, is_whole_body
from skillctl.skills.fix.imports.linking import broken_import, link_imports, newly_unbound
from skillctl.skills.fix.languages import code_language_of, language_of
from skillctl.skills.fix.parsing import Span, parse
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.scanner import SyntaxMatch, scan
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.fix.text.clock import time_limit
from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.syntax import TextRule
from skillctl.skills.fix.text.templates import LONGEST_TEXT, check_length
from skillctl.skills.fix.tree_scanner import scan_trees
from skillctl.skills.fix.validity import new_syntax_error

MOST_PASSES = 8
"""A match inside another waits for the next pass."""

PlaceFilter = Callable[[str, Span, str], bool]
"""Given the text so far, a span in it and its replacement, whether to make that edit."""

# Bytes that aren't UTF-8 pass through as private-use characters, which a parser can take.
_ESCAPED_BYTES = {0xDC00 + byte: 0x10FF00 + byte for byte in range(0x80, 0x100)}
_UNESCAPED_BYTES = {stand_in: byte for byte, stand_in in _ESCAPED_BYTES.items()}
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Result:
    """What the rules make of one text."""

    text: str
    edits: tuple[Edit, ...] = ()
    """With a `problem`, the edits that were given up."""
    problem: str = ""
    """Why the file was left alone."""

    @property
    def fired(self) -> tuple[str, ...]:
        """The ids of the rules that changed the text."""
        return () if self.problem else tuple(dict.fromkeys(edit.rule.id for edit in self.edits))


class Depth(Enum):
    """How far the engine goes with each text. Only a whole run gives a text that may be written or shown."""

    WHOLE = auto()
    UNCHECKED = auto()
    """Make the edits, but don't look for syntax errors and broken imports in the result."""
    FIRST_EDITS = auto()
    """Make no edit, and only find where each rule, if it ran alone, would first try one."""
    FORECAST = auto()
    """The same in less time, for rules that the learner has just written."""

    @property
    def makes_edits(self) -> bool:
        return self in (Depth.WHOLE, Depth.UNCHECKED)


def fix_texts(
    rules: Sequence[FixRule],
    files: Sequence[tuple[str, str]],
    where: PlaceFilter = lambda *_: True,
    depth: Depth = Depth.WHOLE,
) -> list[Result]:
    """Run the rules on each (path, text) until none has work left, so that a second run changes nothing.

    Paths are from the repository's root. A BOM, line endings and surrogate-escaped bytes are kept.
    """
    syntax = {rule.source: rule for rule in rules if isinstance(rule.source, SyntaxRule)}
    has_text_rules = any(isinstance(rule.source, TextRule) for rule in rules)
    drafts = [_Draft(path, text, where, depth) for path, text in files]
    active, find_matches = drafts, scan_trees if depth is Depth.FORECAST else scan
    for _ in range(MOST_PASSES):
        found = find_matches(list(syntax), [(draft.path, draft.text) for draft in active])
        pairs = zip(active, found, strict=True)
        active = [draft for draft, matches in pairs if (matches or has_text_rules) and draft.advance(rules, matches)]
    for draft in active:
        draft.problem = f"rule {draft.edits[-1].rule.id} would keep changing its own result"
    return [draft.result() for draft in drafts]


def fix_text(rules: Sequence[FixRule], path: str, text: str, where: PlaceFilter = lambda *_: True) -> Result:
    """Run the rules on one text."""
    return fix_texts(rules, [(path, text)], where)[0]


@dataclass
class _Draft:
    """One file on its way through the passes."""

    path: str
    original: str
    where: PlaceFilter
    depth: Depth
    edits: list[Edit] = field(default_factory=list)
    problem: str = ""
    damage: str = ""
    """What is wrong with the text so far. A later pass may mend it."""

    def __post_init__(self) -> None:
        self.has_bytes = not self.original.isascii() and bool(_ESCAPED_BYTE.search(self.original))
        self.before = self.text = plain(self.original.translate(_ESCAPED_BYTES) if self.has_bytes else self.original)

    def advance(self, rules: Sequence[FixRule], matches: Sequence[SyntaxMatch]) -> bool:
        """Make one pass. Returns whether another is needed."""
        start = self.text
        rules = [rule for rule in rules if self.path not in rule.spared]
        if not self.depth.makes_edits:
            self.edits += filter(None, (self._first_edit(rule, matches) for rule in rules))
            return False
        try:
            self._apply_matches(rules, matches)
            self._apply_text_rules(rules)
            if self.text != start:
                self._link_imports()
                # Now, while its syntax trees are cached.
                self.damage = "" if self.depth is Depth.UNCHECKED else self._damage()
        except CannotFix as reason:
            self.problem = str(reason)
        return self.text != start and not self.problem

    def result(self) -> Result:
        if (problem := self.problem or self.damage) or not self.depth.makes_edits:
            return Result(self.original, tuple(self.edits), problem)
        if self.text == self.before:
            return Result(self.original)
        text = self.text.translate(_UNESCAPED_BYTES) if self.has_bytes else self.text
        return Result(_with_line_endings_of(self.original, text), tuple(self.edits))

    def _first_edit(self, rule: FixRule, matches: Sequence[SyntaxMatch]) -> Edit | None:
        """Find a rule's first edit. One that it fails to work out, or to find in time, is an empty edit at the top."""
        try:
            if isinstance(rule.source, TextRule):
                with time_limit() as meter:
                    return next(text_edits(rule, rule.source, TextDocument(self.path, self.text, meter)), None)
            own = (match for match in matches if match.rule == rule.source and not match.is_unparsed)
            edits = (syntax_edit(rule, match, parse(match.rule.language, self.text), self.path) for match in own)
            return next(filter(None, edits), None)
        except CannotFix:
            return Edit(rule, (0, 0), 1, "", "")

    def _apply_matches(self, rules: Sequence[FixRule], matches: Sequence[SyntaxMatch]) -> None:
        ranks = {rule.source: rank for rank, rule in enumerate(rules)}
        matches = [
            each for each in matches if each.rule in ranks and self.where(self.text, each.span, each.replacement)
        ]
        if not matches:
            return
        language, edits = matches[0].rule.language, list[Edit]()
        tree = parse(language, self.text)
        for match in sorted(matches, key=lambda match: (match.span[0], -match.span[1], ranks[match.rule])):
            if match.is_unparsed:
                raise CannotFix(f"rule {match.rule.id} may apply, but {self._unparsed(match.span)}")
            if not edits or match.span[0] >= edits[-1].span[1]:
                edits += filter(None, [syntax_edit(rules[ranks[match.rule]], match, tree, self.path)])
        for edit, start in zip(edits, self._splice(edits), strict=True):
            spans = [(start + low, start + high) for low, high in [(0, len(edit.new)), *edit.captures]]
            if is_regrouped(parse(language, self.text), spans):
                raise CannotFix(f"rule {edit.rule.id} would need parentheses or braces at line {edit.line}")

    def _apply_text_rules(self, rules: Sequence[FixRule]) -> None:
        sources = [(rule, rule.source) for rule in rules if isinstance(rule.source, TextRule)]
        if sources:
            with time_limit() as meter:
                for rule, source in sources:
                    edits = text_edits(rule, source, TextDocument(self.path, self.text, meter))
                    self._splice([edit for edit in edits if self.where(self.text, edit.span, edit.new)])

    def _splice(self, edits: Sequence[Edit]) -> list[int]:
        """Make edits that are in order and don't overlap. Returns where each starts in the new text."""
        self.edits += edits
        pieces, starts, position, length = [], [], 0, 0
        for edit in edits:
            self._check(edit)
            starts.append(length + edit.span[0] - position)
            pieces += [self.text[position : edit.span[0]], edit.new]
            position, length = edit.span[1], starts[-1] + len(edit.new)
        self.text = "".join(pieces) + self.text[position:]
        check_length(len(self.text), max(LONGEST_TEXT, 2 * len(self.before)))
        return starts

    def _check(self, edit: Edit) -> None:
        if edit.region and edit.region not in edit.rule.edits_in:
            raise CannotFix(f"rule {edit.rule.id} would drop a comment at line {edit.line}")
        # Within code that the grammar can't read, one more error wouldn't show.
        if language := code_language_of(self.path):
            for start, end in parse(language, self.text).errors:
                if start < edit.span[1] and edit.span[0] < end:
                    raise CannotFix(f"rule {edit.rule.id} applies, but {self._unparsed((start, end))}")
            if not edit.new.strip() and edit.old.strip() and is_whole_body(parse(language, self.text), edit.span):
                raise CannotFix(f"rule {edit.rule.id} would delete a body that has no braces at line {edit.line}")

    def _link_imports(self) -> None:
        fired = {edit.rule.id: edit.rule for edit in self.edits}
        wanted = [imports for rule in fired.values() for imports in rule.linked_imports]
        if wanted or language_of(self.path) == "go":
            written = "\n".join(edit.new for edit in self.edits)
            self.text = link_imports(self.path, self.before, self.text, wanted, written)

    def _damage(self) -> str:
        if error := new_syntax_error(self.path, self.before, self.text):
            return f"the edit would add a syntax error ({error})"
        if fault := broken_import(self.path, self.before, self.text):
            return fault
        allowed = [edit.rule.unbound for edit in self.edits]
        names = set() if None in allowed else newly_unbound(self.path, self.before, self.text)
        names = names.difference(*filter(None, allowed))
        return f"`{min(names)}` would be used, but is neither imported nor defined" if names else ""

    def _unparsed(self, span: Span) -> str:
        return f"the code at line {self.text.count(chr(10), 0, span[0]) + 1} can't be parsed"


def _with_line_endings_of(original: str, edited: str) -> str:
    """Give `edited` the BOM and line endings of `original`. A new line ends as the line at its place did."""
    bom = BOM if original.startswith(BOM) else ""
    endings = re.findall(r"\r?\n", original)
    if len(set(endings)) < 2:
        return bom + edited.replace("\n", endings[0] if endings else "\n")
    lines, restored = edited.split("\n"), []
    for block in Levenshtein.opcodes(plain(original).split("\n"), lines):
        for offset, line in enumerate(lines[block.dest_start : block.dest_end]):
            restored += [line, endings[min(block.src_start + offset, max(block.src_end - 1, 0), len(endings) - 1)]]
    return bom + "".join(restored[:-1])
