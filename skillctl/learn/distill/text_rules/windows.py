"""Cuts windows around changes. Each frame is one way to say where an edit happens.

Windows of one frame are comparable: a pattern is what their old texts share.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from skillctl.learn.distill.text_rules.cases import Case, TokenChange
from skillctl.learn.distill.text_rules.tokens import tokenize, unbalanced
from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.matching import CLOSERS, LETTER, QUOTED

# Stands for the indentation of a window's first line. Text with a NUL is binary, so no example holds one.
INDENT = "\0"
LONGEST_WINDOW = 3000
LONGEST_RUN = 3
MOST_PASSAGES = 40
NEAR_LINES = 3
STRING = re.compile(QUOTED)
BRACKET = re.compile(r"[()\[\]{}]")


@dataclass(frozen=True)
class Frame:
    """`pattern` and `template` hold `%` where the window's own pattern and template go. A low `cost` is likelier."""

    name: str
    cost: float
    pattern: str = "%"
    template: str = "%"

    @property
    def inserts(self) -> bool:
        return self.template != "%"


@dataclass(frozen=True)
class Window:
    """A piece of a case and what is written for it. Both have INDENT in place of the first line's indentation."""

    case: Case
    start: int
    end: int
    old: str
    new: str
    inserts: bool = False

    @cached_property
    def signature(self) -> frozenset[str]:
        """The tokens that the edit removes and adds. Edits of one kind share many."""
        old, new = Counter([] if self.inserts else tokenize(self.old)), Counter(tokenize(self.new))
        changed = {"-" + token for token in old - new} | {"+" + token for token in new - old}
        return frozenset(changed or {"reordered"})


def count_files(group: Iterable[Window]) -> int:
    """Count the files. Copies count once, since they are no evidence that a value is constant."""
    return len({window.case.document.text for window in group})


Span = tuple[int, int]
Widen = Callable[[TextDocument, int, int], Span | None]


def _left(pattern: str) -> Widen:
    regex = re.compile(f"(?:{pattern})$")

    def widen(document: TextDocument, start: int, end: int) -> Span | None:
        found = regex.search(document.text, max(document.line_start(start), start - 80), start)
        return (found.start() if found else start), end

    return widen


def _right(pattern: str) -> Widen:
    regex = re.compile(pattern)

    def widen(document: TextDocument, start: int, end: int) -> Span | None:
        found = regex.match(document.text, end, document.line_end(end))
        return start, (found.end() if found else end)

    return widen


def _balance(document: TextDocument, start: int, end: int, extra: int = 0) -> Span | None:
    """Take in the partner of every bracket, and then `extra` enclosing pairs."""
    text = document.text
    to_open, to_close = (count + extra for count in unbalanced(text[start:end]))
    above = text[max(end - LONGEST_WINDOW, 0) : start][::-1]
    back = _distance_out(above, to_open, CLOSERS.values())
    start -= len(above) if back is None else back
    below = text[end : start + LONGEST_WINDOW]
    forth = _distance_out(below, to_close, CLOSERS.keys())
    end += len(below) if forth is None else forth
    document.meter.tick((end - start) // 10)
    return None if back is None or forth is None else (start, end)


def _distance_out(text: str, depth: int, deeper: Collection[str]) -> int | None:
    """Count the characters that it takes to leave `depth` pairs of brackets. Those in `deeper` lead further in."""
    for bracket in BRACKET.finditer(text) if depth else ():
        depth += 1 if bracket[0] in deeper else -1
        if not depth:
            return bracket.end()
    return None if depth else 0


def _enclose(document: TextDocument, start: int, end: int) -> Span | None:
    return _balance(document, start, end, extra=1)


def _string(document: TextDocument, start: int, end: int) -> Span | None:
    """Return the quoted text around a span, with its quotes."""
    strings = STRING.finditer(document.text, max(document.line_start(start), start - 300), document.line_end(end))
    return next((found.span() for found in strings if found.start() < start and end < found.end()), None)


def _line_start(document: TextDocument, start: int, end: int) -> Span:
    return document.line_start(start), end


def _line_end(document: TextDocument, start: int, end: int) -> Span:
    return start, document.line_end(end)


MARK_LEFT = _left(rf"(?:{LETTER}+|\S)[ \t]*")
MARK_RIGHT = _right(rf"[ \t]*(?:{LETTER}+|\S)")
WORD_LEFT = _left(rf"(?:{LETTER}+-)*{LETTER}+\W*")
WORD_RIGHT = _right(rf"\W*{LETTER}+")
NAME_LEFT = _left(rf"(?:{LETTER}+(?:[./@-]|::))*{LETTER}*!?")
NAME_RIGHT = _right(rf"{LETTER}*(?:[./-]{LETTER}+)*")
OPERAND_LEFT = _left(rf"(?:{LETTER}|[.$]|(?<=[\w)\]])(?:\([^()]*\)|\[[^\[\]]*\]))*")
LINE_FRAME = Frame("line", 0.3, "«^»%«$»")
EDIT_FRAMES: dict[Frame, tuple[Widen, ...]] = {
    Frame("tight", 0.0): (),
    Frame("name", 0.0): (NAME_LEFT, NAME_RIGHT),
    Frame("marks", 0.0): (MARK_LEFT, MARK_RIGHT),
    Frame("mark after", 0.05): (MARK_RIGHT,),
    Frame("word before", 0.1): (WORD_LEFT,),
    Frame("word after", 0.2): (WORD_RIGHT,),
    Frame("words", 0.2): (WORD_LEFT, WORD_RIGHT),
    Frame("word and mark", 0.15): (WORD_LEFT, MARK_RIGHT),
    Frame("brackets", 0.1): (_balance,),
    Frame("operand", 0.1): (_balance, OPERAND_LEFT),
    Frame("call", 0.1): (_enclose, NAME_LEFT),
    Frame("method", 0.1): (_enclose, WORD_LEFT),
    Frame("string", 0.15): (_string, WORD_LEFT),
    Frame("line start", 0.3, "«^»%"): (_line_start, MARK_RIGHT),
    Frame("line end", 0.3, "%«$»"): (WORD_LEFT, _line_end),
    LINE_FRAME: (_line_start, _line_end),
}
DELETE_LINES = Frame("delete lines", 0.1, "«^»%\n")
DELETE_ENTRY = Frame("delete entry", 0.0, "«^»%«:nested»\n")
AFTER_SIBLING = Frame("after sibling", 0.0, "«^»%«$»«:nested»", "«match»%")
AFTER_LINE = Frame("after line", 0.1, "«^»%«$»", "«match»%")
AFTER_OPENING = Frame("after opening line", 0.0, "«top»%«$»", "«match»%")
END_OF_PARENT = Frame("end of parent", 0.3, "«^»%«$»«:nested»", "«match»%")
BEFORE_LINE = Frame("before line", 0.5, "«^»%«$»", "%«match»")
TOP = Frame("top", 0.0, "«top»%", "«match»%")
BOTTOM = Frame("bottom", 0.0, "%«bottom»", "«match»%")


def windows(case: Case) -> Iterator[tuple[Frame, Window]]:
    """List every window of a case, in every frame that fits it."""
    changes = case.changes
    for first, last in _runs(case):
        if first == last and changes[first].whole_lines:
            for change in case.slides(changes[first]):
                yield from _insertions(case, change) if change.new else _deletions(case, change)
            continue
        run = _ending_on_its_last_line(changes, first, last)
        for frame, steps in EDIT_FRAMES.items():
            span: Span | None = (run[first].start, run[last].end)
            for widen in steps:
                span = widen(case.document, *span) if span else None
            window = _edited_window(case, run, span, first, last) if span else None
            if window and (window.old or frame is LINE_FRAME):
                yield frame, window


def _ending_on_its_last_line(changes: list[TokenChange], first: int, last: int) -> list[TokenChange]:
    """Give whole lines that end a run the line break before them, so that no window reaches into the next line."""
    change = changes[last]
    if first == last or not change.whole_lines or changes[last - 1].end >= change.start:
        return changes
    new = "\n" + change.new.removesuffix("\n") if change.new else ""
    return [*changes[:last], replace(change, start=change.start - 1, end=change.end - 1, new=new), *changes[last + 1 :]]


def _runs(case: Case) -> list[Span]:
    """Return the first and last index of each run of changes that could be one edit."""
    changes, runs = case.changes, []
    passages = [list(group) for _, group in groupby(range(len(changes)), lambda index: changes[index].passage)]
    passages = passages[:MOST_PASSAGES]
    for position, passage in enumerate(passages):
        runs.append((passage[0], passage[-1]))
        if len(passage) <= 3 * LONGEST_RUN:
            runs += [(a, b) for a in passage for b in passage if 0 <= b - a < LONGEST_RUN]
        following = passages[position + 1 : position + 8]
        same_hunk = [later for later in following if changes[later[0]].hunk == changes[passage[0]].hunk]
        runs += [(passage[0], later[-1]) for later in same_hunk[:1] + same_hunk[-1:]]
        runs += [(passage[0], later[-1]) for later in following[:3] if _belong_together(case, passage[0], later[-1])]
    return list(dict.fromkeys(runs))


def _belong_together(case: Case, first: int, last: int) -> bool:
    """Whether the later changes close a bracket that the first opened, or put back lines that it took away."""
    text, run = case.document.text, case.changes[first : last + 1]
    if run[0].whole_lines and run[-1].whole_lines and bool(run[0].new) != bool(run[-1].new):
        return text.count("\n", run[0].end, run[-1].start) <= NEAR_LINES

    def opened(changes: list[TokenChange]) -> list[int]:
        sides = ("".join(text[c.start : c.end] for c in changes), "".join(c.new for c in changes))
        return [
            sides[1].count(a) - sides[1].count(b) - sides[0].count(a) + sides[0].count(b) for a, b in CLOSERS.items()
        ]

    return any(opened([change for change in run if change.passage == run[0].passage])) and not any(opened(run))


def _edited_window(case: Case, changes: list[TokenChange], span: Span, first: int, last: int) -> Window | None:
    """Return the window over `span`, with every change that lies in it applied. None if it cuts through one."""
    (start, end), text = span, case.document.text
    if end - start > LONGEST_WINDOW:
        return None
    case.document.meter.tick(5 + len(case.changes) // 10)
    pieces, position = [], start
    for index, change in enumerate(changes):
        if first <= index <= last or (start < change.end and change.start < end):
            if change.start < start or change.end > end:
                return None
            pieces += [text[position : change.start], change.new]
            position = change.end
    new = "".join(pieces) + text[position:end]
    return _window(case, start, end, new) if len(new) <= LONGEST_WINDOW else None


def _deletions(case: Case, change: TokenChange) -> Iterator[tuple[Frame, Window]]:
    document = case.document
    if change.end - change.start > LONGEST_WINDOW:
        return
    yield DELETE_LINES, _window(case, change.start, change.end - 1, "")
    line_end = document.line_end(change.start)
    if document.nested_end(change.start) == change.end - 1 and document.line(change.start).strip():
        yield DELETE_ENTRY, _window(case, change.start, line_end, "")
    if change.start < line_end < change.end - 1:
        yield DELETE_LINES, _window(case, change.start, line_end, "")


def _insertions(case: Case, change: TokenChange) -> Iterator[tuple[Frame, Window]]:
    document, position = case.document, change.start
    if position == 0:
        yield TOP, Window(case, 0, 0, "", change.new, inserts=True)
    if position == len(document.text):
        yield BOTTOM, Window(case, position, position, "", change.new, inserts=True)
    elif document.line(position).strip():
        yield BEFORE_LINE, _window(case, position, document.line_end(position), change.new, inserts=True)
    above = document.line_above(position)
    if above is None:
        return
    trailing = "\n" + change.new.removesuffix("\n")
    yield AFTER_LINE, _window(case, above, position - 1, trailing, inserts=True)
    if above == 0 and document.text.startswith(("---\n", "+++\n", "#!", "<?")):
        yield AFTER_OPENING, _window(case, above, position - 1, trailing, inserts=True)
    depth = len(change.new.lstrip("\n")) - len(change.new.lstrip())
    for line in [above, *document.parents(above)]:
        if document.nested_end(line) == position - 1:
            is_parent = len(document.indent(line)) < depth
            window = _window(case, line, document.line_end(line), trailing, inserts=True)
            yield (END_OF_PARENT if is_parent else AFTER_SIBLING), window


def _window(case: Case, start: int, end: int, new: str, inserts: bool = False) -> Window:
    document = case.document
    indent = document.indent(start)
    line_starts = "^" if start == document.line_start(start) else r"(?<=\n)"
    indentation = re.compile(f"{line_starts}{indent}(?=.)", re.MULTILINE)
    old = document.text[start:end]
    return Window(case, start, end, indentation.sub(INDENT, old), indentation.sub(INDENT, new), inserts)
