"""The change to one skill, as Markdown."""

import difflib
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from skillctl.base.markdown import bullets, code, escape, fence
from skillctl.base.text import counted
from skillctl.lifecycle.review.behaviour import Change
from skillctl.lifecycle.review.clauses import KINDS, Clause
from skillctl.lifecycle.review.compare import FileChange, SkillChange
from skillctl.lifecycle.review.grants import ValueChange

_MOST_ITEMS = 40
_LONGEST_QUOTE = 300
_LEAD_IN = 60
_MOST_CODE_LINES = 12
_MOST_LINES_COMPARED = 400


def render_skill(change: SkillChange) -> str:
    """With headings of level 3, to stand under one that names the skill."""
    return "\n\n".join(_parts(change))


def listed(items: Sequence[str]) -> str:
    return bullets(items, _MOST_ITEMS)


def quote(text: str) -> str:
    return escape(_shortened(text))


def value_change(change: ValueChange) -> str:
    values = _excerpts(change.before or "", change.after or "")
    before, after = (code(value) if value else "not set" for value in values)
    return f"{code(_shortened(change.key))}: {before} → {after}"


def _parts(change: SkillChange) -> Iterator[str]:
    if change.status != "removed" and (access := list(_access(change))):
        yield "### Tools and frontmatter"
        yield listed(access)
    yield from _behaviour(change) if change.status == "changed" else _contents(change)
    for title, is_script in (("Scripts", True), ("Other files", False)):
        if files := [_file(file) for file in change.files if file.is_script == is_script]:
            yield f"### {title}"
            yield listed(files)
    yield f"Tokens: {_growth(*change.tokens)} when loaded; {_growth(*change.listing_tokens)} in every listing."


def _access(change: SkillChange) -> Iterator[str]:
    widened = "**Tools widened**" if change.status == "changed" else "**Tools granted**"
    for title, tools in ((widened, change.tools.widened), ("Tools narrowed", change.tools.narrowed)):
        if tools:
            more = f" and {len(tools) - _MOST_ITEMS:,} more" if tools[_MOST_ITEMS:] else ""
            names = ", ".join(code(_shortened(tool)) for tool in tools[:_MOST_ITEMS])
            yield f"{title} ({code('allowed-tools')}, {code('disallowed-tools')}): {names}{more}"
    yield from map(value_change, change.fields)


def _behaviour(change: SkillChange) -> Iterator[str]:
    if change.behaviour:
        yield "### Behaviour"
        yield listed(list(_items(change)))
    elif not any(each.is_doubtful for each in change.changes):
        yield "No change of behaviour was found in its instructions."
    if doubtful := [each for each in change.changes if each.is_doubtful]:
        yield "Probably only reworded, though some words differ:"
        yield listed([_sentences(each) for each in doubtful])
    if other := sum(each.kind == "text" and each.verb != "reworded" for each in change.changes):
        yield f"Explanatory text differs in {counted(other, 'place')}."


def _items(change: SkillChange) -> Iterator[str]:
    """A file that drops out whole is one item and its prohibitions, or it would crowd out the rest."""
    gone: dict[str, list[Change]] = {path: [] for path in sorted(change.unreached)}
    items = []
    for each in change.behaviour:
        if each.verb == "removed" and each.kind != "prohibition" and each.clause.path in gone:
            gone[each.clause.path].append(each)
        else:
            items.append(_change(each))
    yield from (f"**No longer read**: {code(path)}, with {_tally(lost)}" for path, lost in gone.items() if lost)
    yield from items


def _tally(changes: Sequence[Change]) -> str:
    tally = Counter(each.kind for each in changes)
    return ", ".join(counted(tally[kind], kind) for kind in KINDS if tally[kind])


def _contents(change: SkillChange) -> Iterator[str]:
    """A whole skill is best read as its file. Its rules are worth listing."""
    if counts := _tally(change.behaviour):
        yield f"It {'brings' if change.status == 'added' else 'takes away'} {counts}."
    if rules := [_change(each) for each in change.behaviour if each.kind == "prohibition"]:
        yield listed(rules)


def _change(change: Change) -> str:
    title = f"**{change.kind.capitalize()} {change.verb}**"
    if change.now_after:
        return f"{title} {_place(change.clause)}: {_named(change.clause)} now comes after {_named(change.now_after)}"
    clauses = [clause for clause in (change.before, change.after) if clause]
    old_title, new_title = clauses[0].title, clauses[-1].title
    if old_title != new_title and clauses[0].identity == clauses[-1].identity and old_title and new_title:
        move = f"moved from under “{quote(old_title)}” to “{quote(new_title)}”"
        return f"{title} {_place(change.clause)}: {_named(change.clause)} {move}"
    if not clauses[0].is_code or not clauses[-1].is_code:
        return f"{title} {_sentences(change)}"
    old, new = (
        clause.text.split("\n")[:_MOST_LINES_COMPARED] if clause else [] for clause in (change.before, change.after)
    )
    lines = [_shortened(line) for line in list(difflib.unified_diff(old, new, n=0))[2:] if not line.startswith("@@")]
    shown = lines[:_MOST_CODE_LINES] + ["…"] * (len(lines) > _MOST_CODE_LINES or not lines)
    return f"{title} {_place(clauses[-1])}:\n" + textwrap.indent(fence("\n".join(shown), "diff"), "  ")


def _sentences(change: Change) -> str:
    clauses = [clause for clause in (change.before, change.after) if clause]
    texts = zip(clauses, _excerpts(*(clause.text for clause in clauses)), strict=True)
    quotes = [f"“{escape(text)}”" + (" (under a ban)" if clause.forbidden else "") for clause, text in texts]
    return f"{_place(clauses[-1])}: {' → '.join(quotes)}"


def _named(step: Clause) -> str:
    if not step.is_code:
        return f"“{quote(step.text)}”"
    lines = [line.strip() for line in step.text.split("\n")]
    return code(_shortened(next((line for line in lines if not line.startswith(("#", "//"))), lines[0])))


def _place(clause: Clause) -> str:
    return f"at {code(f'{clause.path}:{clause.line}')}"


def _file(file: FileChange) -> str:
    size = f" (+{file.lines_added:,} −{file.lines_removed:,} lines)" if file.lines_added or file.lines_removed else ""
    mode = f", new mode: **{file.new_mode}**" if file.new_mode else ""
    return f"{code(file.path)} {file.status}{size}{mode}"


def _growth(before: int, after: int) -> str:
    return f"{after:,}" if before == after else f"{before:,} → {after:,} ({after - before:+,})"


def _excerpts(*versions: str) -> list[str]:
    """Long texts start shortly before they differ, since cutting only their ends could leave them the same."""
    shared = len(list(takewhile(lambda characters: len(set(characters)) == 1, zip(*versions, strict=False))))
    is_long = len(set(versions)) > 1 and max(map(len, versions)) > _LONGEST_QUOTE
    start = max(shared - _LEAD_IN, 0) if is_long else 0
    return [_shortened(f"…{text[start:]}" if start else text) for text in versions]


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
