"""Running rules on known fixes, and grading what they do."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache

from rapidfuzz.distance import Indel

from skillctl._core.text import plain
from skillctl.skills.fix.compare import Tokens, changed_lines, is_same_code, tokens_of
from skillctl.skills.fix.edits import Edit
from skillctl.skills.fix.engine import Result, fix_texts
from skillctl.skills.fix.imports.linking import Imports, infer_imports, link_imports, newly_unbound
from skillctl.skills.fix.parsing import Span
from skillctl.skills.fix.rule import FixRule

REGIONS = frozenset({"strings", "comments"})


@dataclass(frozen=True)
class Example:
    """A file before and after a fix. Where the two are equal, it is a counter-example.

    `path` is from the repository's root, and `hint` holds the words of the correction.
    """

    id: str
    path: str
    before: str
    after: str
    hint: str = ""

    @property
    def is_fix(self) -> bool:
        return self.before != self.after


class Grade(StrEnum):
    """How a result compares with the real fix."""

    RIGHT = "right"
    PARTIAL = "partial"
    """Some of the fix's edits, and no others."""
    MISSED = "missed"
    HALF_DONE = "half done"
    """An edit that lacks a part, as `x.is_empty()` for `!x.is_empty()`."""
    WRONG = "wrong"


@dataclass(frozen=True)
class Replay:
    """What the rules make of one example."""

    example: Example
    result: Result

    @cached_property
    def grade(self) -> Grade:
        return _grade(self.example, self.result)

    @property
    def is_mis_edit(self) -> bool:
        return self.grade in (Grade.HALF_DONE, Grade.WRONG)


def replay(rules: Sequence[FixRule], examples: Sequence[Example]) -> list[Replay]:
    """Run the rules on each example as it was."""
    known = _known_replays(tuple(rules))
    if fresh := [example for example in examples if example not in known]:
        results = fix_texts(rules, [(example.path, example.before) for example in fresh])
        known.update(zip(fresh, map(Replay, fresh, results), strict=True))
    return [known[example] for example in examples]


@lru_cache(maxsize=8)
def _known_replays(_rules: tuple[FixRule, ...]) -> dict[Example, Replay]:
    """Return the memo for some rules. Each step of learning and of proving asks about the same evidence."""
    return {}


def with_fixed_files(examples: Sequence[Example]) -> list[Example]:
    """Add each fixed file as a counter-example."""
    return [*examples, *(replace(example, before=example.after) for example in examples if example.is_fix)]


def _grade(example: Example, result: Result) -> Grade:
    """Compare a result with the real fix, layout aside."""
    if result.text == example.before:
        return Grade.MISSED if example.is_fix else Grade.RIGHT
    if not example.is_fix:
        return Grade.WRONG
    if is_same_code(example.path, result.text, example.after):
        return Grade.RIGHT
    texts = [plain(text) for text in (example.before, result.text, example.after)]
    old, got, new = (tokens_of(example.path, text) for text in texts)
    steps = Indel.distance(old.words, got.words) + Indel.distance(got.words, new.words)
    # Imports may lag behind, as an unfixed place may still need one.
    if steps > Indel.distance(old.words, new.words) or not old.imports & new.imports <= got.imports:
        return Grade.WRONG
    if got.imports - old.imports - new.imports:
        return Grade.WRONG
    unfinished = changed_lines(*texts[:2]).added.keys() & changed_lines(*texts[1:]).removed.keys()
    is_half_done = unfinished and any(_is_half_done(edit, texts[1], got, new, unfinished) for edit in result.edits)
    return Grade.HALF_DONE if is_half_done else Grade.PARTIAL


def culprits(rules: Sequence[FixRule], mis_edit: Replay) -> list[FixRule]:
    """Find the rules to blame: those without which the others do no wrong, or else all that fired."""
    fired = [rule for rule in rules if rule.id in mis_edit.result.fired]
    if len(fired) == 1:
        return fired
    others = {rule: [other for other in rules if other is not rule] for rule in fired}
    alone = [rule for rule in fired if not replay(others[rule], [mis_edit.example])[0].is_mis_edit]
    return alone or [rule for rule in fired if replay([rule], [mis_edit.example])[0].is_mis_edit] or fired


def fit(rules: Sequence[FixRule], examples: Sequence[Example]) -> list[FixRule]:
    """Record on each rule what its evidence shows: its receipts, their imports, and edits of strings or comments."""
    bold = [replace(rule, edits_in=REGIONS, imports=(), unbound=None) for rule in rules]
    replays = replay(bold, [example for example in examples if example.is_fix])
    fitted = []
    for rule in rules:
        shown = {
            done.example: own
            for done in replays
            if (own := [e for e in done.result.edits if e.rule.id == rule.id and _is_shown(e, done.example)])
        }
        fitted.append(
            replace(
                rule,
                receipts=tuple(sorted(example.id for example in shown)),
                edits_in=REGIONS & {edit.region for edits in shown.values() for edit in edits},
                imports=_imports_of(shown),
                unbound=frozenset().union(*(newly_unbound(e.path, plain(e.before), plain(e.after)) for e in shown)),
            )
        )
    return fitted


def _is_shown(edit: Edit, example: Example) -> bool:
    """Whether an edit of a string or a comment is one that the real fix made too."""
    return (
        not edit.region
        or plain(example.after).count(edit.old) < plain(example.before).count(edit.old)
        or (plain(example.after).count(edit.new) > plain(example.before).count(edit.new))
    )


def _imports_of(shown: Mapping[Example, Sequence[Edit]]) -> tuple[Imports, ...]:
    """Work out which imports come and go with a rule's edits. Relative ones are kept apart, each with its base."""
    added: dict[str, str | None] = {}
    removed: set[str] = set()
    for example, edits in shown.items():
        code = [edit for edit in edits if not edit.region or edit.captures]
        written, erased = "\n".join(edit.written for edit in code), "\n".join(edit.erased for edit in code)
        imports = infer_imports(example.path, plain(example.before), plain(example.after), written, erased)
        added = dict.fromkeys(imports.add, imports.written_in) | added
        removed.update(imports.remove)
    remove = tuple(name for name in sorted(removed) if not any(_is_left_unused(name, example) for example in shown))
    bases = dict.fromkeys([None, *added.values()])
    groups = [
        Imports(tuple(sorted(a for a in added if added[a] == base)), () if base else remove, base) for base in bases
    ]
    return tuple(imports for imports in groups if imports.add or imports.remove)


def _is_left_unused(name: str, example: Example) -> bool:
    after = plain(example.after)
    return link_imports(example.path, plain(example.before), after, [Imports(remove=(name,))], "") != after


def _is_half_done(edit: Edit, text: str, got: Tokens, wanted: Tokens, unfinished: set[str]) -> bool:
    """Whether the fix goes on within or beside the edit, or with mere punctuation on its line."""
    start = text.find(edit.new) if edit.new.strip() else -1
    while start >= 0:
        end = start + len(edit.new)
        for (low, high), words in _leftovers(got, wanted):
            line_start, line_end = text.rfind("\n", 0, low) + 1, (text + "\n").find("\n", low)
            if "".join(text[line_start:line_end].split()) not in unfinished or line_end < start or line_start > end:
                continue
            is_captured = (
                start < high and low < end and any(start + a <= low <= high <= start + b for a, b in edit.captures)
            )
            is_beside = not text[high:start].strip() and not text[end:low].strip()
            if not is_captured and (is_beside or not any(map(str.isalnum, words))):
                return True
        start = text.find(edit.new, end)
    return False


def _leftovers(got: Tokens, wanted: Tokens) -> Iterator[tuple[Span, str]]:
    """List where `got` still differs, with the tokens that should go and come there."""
    for change in Indel.opcodes(got.words, wanted.words):
        if change.tag == "delete":
            span = got.spans[change.src_start][0], got.spans[change.src_end - 1][1]
            yield span, "".join(got.words[change.src_start : change.src_end])
        elif change.tag == "insert":
            # An insertion between two lines may belong to either.
            near = [span[1] for span in got.spans[max(change.src_start - 1, 0) : change.src_start]]
            near += [span[0] for span in got.spans[change.src_start : change.src_start + 1]]
            yield from (((at, at), "".join(wanted.words[change.dest_start : change.dest_end])) for at in near)
