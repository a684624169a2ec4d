"""What a rule's edits amount to, as a person would put it: a sentence, and a wrong and a right example."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, dropwhile
from keyword import iskeyword
from textwrap import dedent

from skillctl._core.diffs import unified_hunks
from skillctl._core.escape import code
from skillctl._core.text import plain
from skillctl.skills.evidence.receipts import Receipt
from skillctl.skills.fix.edits import Edit
from skillctl.skills.fix.engine import fix_texts
from skillctl.skills.fix.imports.linking import with_imports_of
from skillctl.skills.fix.parsing import Span
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.fix.text.syntax import TextRule

_EXAMPLE_LINES = 12
_EXAMPLE_WIDTH = 200
_LONGEST_SNIPPET = 90
_WRAPPING = re.compile(r"(?<=[(\[])\s+|,?\s+(?=[)\]])")
_NAME = re.compile(r"[^\W\d]\w*(?:(?:[./-]|::)\w+)*")


@dataclass(frozen=True)
class Sample:
    """A few lines of a receipt, before and after."""

    path: str
    wrong: str
    right: str


@dataclass(frozen=True)
class RuleSummary:
    """What one rule asks for."""

    rule: FixRule
    sentence: str
    """Markdown. Empty where the edit is too long to quote."""
    subject: str
    """A name that the code which it is about contains."""
    sample: Sample


def summaries_of(rules: Sequence[FixRule], receipts: Sequence[Receipt]) -> list[RuleSummary]:
    """Describe each rule that edits a receipt, the one with most receipts first."""
    summaries = []
    for rule in sorted(rules, key=lambda rule: -len(rule.receipts)):
        results = fix_texts([rule], [(receipt.path, plain(receipt.before)) for receipt in receipts])
        shown = [(receipt, result) for receipt, result in zip(receipts, results, strict=True) if result.fired]
        if edits := [edit for _, result in shown for edit in result.edits]:
            samples = (sample for receipt, result in shown for sample in samples_of(receipt, result.text))
            shortest = min(edits, key=lambda edit: len(edit.old + edit.new))
            whole = (_whole(receipt, edit) for receipt, result in shown for edit in result.edits)
            sample = min([*filter(None, whole)] or samples, key=size_of)
            # A text rule's match may be any fragment, and a deleted word may be right elsewhere, so the line says more.
            is_fragment = isinstance(rule.source, TextRule) or not shortest.new.strip()
            is_line = is_fragment and "\n" not in sample.wrong + sample.right and sample.right
            by_line = _sentence(replace(shortest, old=sample.wrong, new=sample.right)) if is_line else ""
            summaries.append(RuleSummary(rule, by_line or _sentence(shortest), _subject(edits), sample))
    return summaries


def samples_of(receipt: Receipt, after: str) -> list[Sample]:
    """Cut a receipt into its changes, without those to imports unless they are all."""
    before, after = plain(receipt.before), plain(after)
    body = with_imports_of(receipt.path, before, after)
    sides = (before.split("\n"), (after if body.split() == before.split() else body).split("\n"))
    hunks: list[list[str]] = []
    for line in unified_hunks(*sides, context=1):
        hunks += [[]] if line.startswith("@@") else []
        hunks[-1] += [] if line.startswith("@@") else [line]
    return [_sample(receipt.path, hunk) for hunk in hunks] or [Sample(receipt.path, "", "")]


def size_of(sample: Sample) -> tuple[bool, int]:
    """Order samples: those that show something, shortest first."""
    return sample.wrong.split() == sample.right.split(), len(sample.wrong + sample.right)


def _whole(receipt: Receipt, edit: Edit) -> Sample | None:
    """Show a replacement with all the lines of its match, of which a diff may show only the first."""
    text, (start, end) = plain(receipt.before), edit.span
    is_replacement = isinstance(edit.rule.source, SyntaxRule) and edit.new.strip()
    if not is_replacement or text[start:end] != edit.old or edit.old.count("\n") >= _EXAMPLE_LINES:
        return None
    head, tail = text[text.rfind("\n", 0, start) + 1 : start], text[end:].partition("\n")[0]
    sides = {"-": edit.old, "+": edit.new}
    return _sample(
        receipt.path, [sign + line for sign, side in sides.items() for line in (head + side + tail).split("\n")]
    )


def _sample(path: str, hunk: Sequence[str]) -> Sample:
    signs = {line[0] for line in hunk if line[1:].strip()}
    if {"-", "+"} <= signs:  # a replacement speaks for itself, while an insertion needs its place
        for _ in range(2):
            hunk = list(dropwhile(lambda line: line[0] == " ", reversed(hunk)))
    old, new = ([line[1:][:_EXAMPLE_WIDTH].rstrip() for line in hunk if line[0] != sign] for sign in "+-")
    lines = dedent("\n".join([*old, *new])).split("\n")
    wrong, right = lines[: len(old)][:_EXAMPLE_LINES], lines[len(old) :][:_EXAMPLE_LINES]
    return Sample(path, "\n".join(wrong).strip("\n"), "\n".join(right).strip("\n"))


def _sentence(edit: Edit) -> str:
    old, new = _with_stand_ins(edit)
    if edit.captures and "\n" in old + new:
        return _by_names(edit)  # statements don't read well on one line
    is_line_added = bool(old.strip()) and old.strip() in new and new.count("\n") > old.count("\n") and not edit.captures
    place = "after" if new.strip().startswith(old.strip()) else "before"
    old, new = (" ".join(text.split()) for text in (old, new.replace(old.strip(), "", 1) if is_line_added else new))
    if max(len(old), len(new)) > _LONGEST_SNIPPET or old == new:
        return ""
    if is_line_added or not old:
        return f"Add {code(new)} {place} {code(old)}." if _NAME.search(old) else f"Add {code(new)}."
    return f"Write {code(new)} instead of {code(old)}." if new else f"Leave out {code(old)}."


def _by_names(edit: Edit) -> str:
    """Say which function an edit brings in, and which name it replaces."""
    old, new = (_NAME.findall(text) for text in (edit.erased, edit.written))
    added = next((name for name in new if name not in old and f"{name}(" in edit.written), "")
    gone = max((name for name in old if name not in new), key=len, default="")
    return f"Use {code(added)} instead of {code(gone)}, as the example shows." if gone and added else ""


def _with_stand_ins(edit: Edit) -> tuple[str, str]:
    """Return the old and the new code with a letter for each operand, or `…` for a list that is the only one."""
    pairs = [pair for pair in zip(edit.captures, edit.origins, strict=True) if not _is_name(edit.old, pair[1])]
    letters = dict(zip(sorted({origin for _, origin in pairs}), cycle("xyzabc")))
    if len(letters) == 1 and edit.old[: pairs[0][1][0]].rstrip().endswith(tuple("([{")):
        is_listed = edit.new[: pairs[0][0][0]].rstrip().endswith(tuple("([{,"))
        letters = dict.fromkeys(letters, "…" if is_listed else "x")
    old, new = edit.old, edit.new
    for (start, end), origin in sorted(pairs, reverse=True):
        new = new[:start] + letters[origin] + new[end:]
    for origin, letter in sorted(letters.items(), reverse=True):
        old = old[: origin[0]] + letter + old[origin[1] :]
    for (start, end), letter in letters.items():  # an operand that stands twice is reported once
        if (operand := edit.old[start:end]).strip() and operand not in edit.written and operand not in letters.values():
            old = re.sub(rf"(?<![\w.]){re.escape(operand)}(?!\w)", letter, old)
    return (_WRAPPING.sub("", old), _WRAPPING.sub("", new)) if letters else (old, new)


def _is_name(code: str, span: Span) -> bool:
    """Whether a capture is the name of a function or a member, which says what the convention is about."""
    return code[slice(*span)].isidentifier() and (code.startswith("(", span[1]) or code.endswith(".", 0, span[0]))


def _subject(edits: Sequence[Edit]) -> str:
    """Pick a name that the rule itself, and not a capture, finds in all its places. Best is one that it takes away."""
    names = set.intersection(*(set(_NAME.findall(edit.erased)) for edit in edits))
    if isinstance(source := edits[0].rule.source, SyntaxRule):  # what a transform carries over counts as erased
        names = {name for name in names if all(word in source.text for word in re.findall(r"\w+", name))}
    kept = set(_NAME.findall(edits[0].written))
    keywords = {name for name in kept if iskeyword(name)}
    options = sorted(name for name in names - keywords if 2 < len(name) < _LONGEST_SNIPPET)
    return max(options, key=lambda name: (name not in kept, len(name)), default="")
