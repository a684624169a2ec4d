"""A review as Markdown for a step summary or a pull request. Whatever comes from the change is escaped."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skillctl._core.escape import bullets, code, escape, table
from skillctl._core.findings import Exit, Finding, Severity
from skillctl._core.text import counted
from skillctl.evals.results import Outcome
from skillctl.proposals.review.holdouts import HoldoutReview
from skillctl.proposals.review.run import Review, SkillReview
from skillctl.proposals.review.skill_markdown import listed, quote, render_skill, size_of, value_change

# GitHub drops a step summary of more than 1 MiB.
_MAX_BYTES = 900_000
_MAX_ROWS = 50


def render_review(review: Review) -> str:
    parts = list(_head(review))
    room = _MAX_BYTES - size_of("\n\n".join(parts))
    whole = [_section(skill, _MAX_BYTES) for skill in review.skills]
    share = _share([size_of(section) for section in whole], room)
    for index, (skill, full) in enumerate(zip(review.skills, whole, strict=True)):
        section = full if size_of(full) <= share else _section(skill, share - size_of(_section(skill, 0)))
        room -= size_of(section) + 2
        if room < 0:
            parts.append(f"{counted(len(review.skills) - index, 'more skill')} did not fit; `--format json` has all.")
            break
        parts.append(section)
    if review.listing:
        parts += ["## Listing cost", _listing(review)]
    return "\n\n".join(parts) + "\n"


def _share(sizes: Sequence[int], room: int) -> int:
    """Find the most bytes that one skill may take, so that a large edit crowds out no other skill's."""
    for done, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - done) - 2):
            return share
        room -= size + 2
    return _MAX_BYTES


def _section(skill: SkillReview, room: int) -> str:
    return "\n\n".join(_skill(skill, room))


def _head(review: Review) -> Iterator[str]:
    yield "# Skill review"
    if review.loosenings:
        yield "## Loosened on purpose"
        yield bullets([f"{code(each.item)}: {quote(each.reason)} ({code(each.path)})" for each in review.loosenings])
    yield _verdict(review)
    for severity, title in ((Severity.ERROR, "What stops it"), (Severity.WARNING, "New warnings")):
        if findings := [_finding(finding) for finding in review.findings if finding.severity is severity]:
            yield f"## {title}"
            yield listed(findings)
    if review.settings:
        yield "## Settings"
        yield listed([value_change(change) for change in review.settings])


def _verdict(review: Review) -> str:
    if not (review.skills or review.settings or review.findings):
        return f"No skill, evidence or setting differs from {code(review.base[:12])}."
    changed = [skill.change for skill in review.skills if skill.change]
    edits = [edit for change in changed if change.status == "changed" for edit in change.changes]
    behaviour = sum(edit.is_behaviour for edit in edits)
    scope = f"{counted(len(review.skills), 'skill')} touched"
    news = {
        "changed instruction": behaviour,
        "other edit": len(edits) - behaviour,
        "changed frontmatter key": sum(len(change.fields) for change in changed if change.status == "changed"),
        "newly allowed tool": sum(len(change.tools.widened) for change in changed if change.status != "removed"),
        "changed script": sum(file.is_script for change in changed for file in change.files),
        "loosened holdout": sum(holdout.is_loosened for skill in review.skills for holdout in skill.holdouts),
        "absorbed skill": sum(len(skill.absorbs) for skill in review.skills),
        "copied skill": sum(skill.copy is not None for skill in review.skills),
    }
    if any(news.values()):
        scope += ": " + ", ".join(counted(number, noun) for noun, number in news.items() if number)
    outcomes = {Exit.OK: "Passes", Exit.BLOCKED: "Could not be judged by"}
    outcome = outcomes.get(review.code, "Does not pass")
    return f"{scope}. **{outcome}** the settings and file holdouts of {code(review.base[:12])}."


def _finding(finding: Finding) -> str:
    place = code(f"{finding.path}:{finding.line}")
    return f"{code(finding.rule)} at {place}: {_with_code(finding.message)}. {_with_code(finding.remedy)}".rstrip()


def _with_code(message: str) -> str:
    """Escape a message, keeping its code spans.

    Messages put names in backticks. Each piece is escaped on its own, so a stray backtick opens nothing.
    """
    text = ""
    for index, piece in enumerate(message[:1000].split("`")):
        gap = "" if index % 2 == 0 and piece.startswith(tuple(".,;:)")) else " "
        text += gap + (code(piece) if index % 2 else escape(piece))
    return text.strip()


def _skill(skill: SkillReview, room: int) -> Iterator[str]:
    status = skill.change.status if skill.change else "evidence only"
    yield f"## {code(skill.name)}: {status}"
    if skill.moved_from:
        yield f"Moved from {code(skill.moved_from)} to {code(skill.directory)}."
    if skill.absorbs:
        yield f"**Absorbs** {', '.join(map(code, skill.absorbs))}. `skillctl eval --base` holds it to their cases."
    if skill.copy:
        yield (
            f"**Near copy** ({skill.copy.similarity:.0%} the same) of {code(skill.copy.original)}. "
            "Edit that skill instead of adding a duplicate."
        )
    if skill.change:
        yield render_skill(skill.change, room)
    if skill.holdouts:
        yield "### Holdouts"
        yield from _holdouts(skill.holdouts)
    if skill.receipts:
        yield "### Receipts"
        ordered = sorted(skill.receipts, key=lambda receipt: receipt.status == "kept")
        marks = ["" if receipt.status == "kept" else f" ({receipt.status})" for receipt in ordered]
        yield listed(
            [f"{code(r.id[:200])}{mark}: {quote(r.correction)}" for r, mark in zip(ordered, marks, strict=True)]
        )


def _holdouts(holdouts: Sequence[HoldoutReview]) -> Iterator[str]:
    columns = {
        "Before, the base's cases": [holdout.before for holdout in holdouts],
        "After, the base's cases": [holdout.after for holdout in holdouts],
        "After, this change's cases": [holdout.own for holdout in holdouts],
    }
    tallies = {title: Counter(filter(None, outcomes)) for title, outcomes in columns.items()}
    sentences = [
        f"{title}: {tally[Outcome.PASS]} of {tally.total()} passed." for title, tally in tallies.items() if tally
    ]
    if prompts := sum(holdout.needs_model for holdout in holdouts):
        sentences.append(f"{counted(prompts, 'case')} for a model: `skillctl eval` runs those.")
    yield " ".join(sentences) or "Not run, since there is no fix script to run them with."
    notable = [holdout for holdout in holdouts if holdout.is_notable]
    notable.sort(key=lambda holdout: not holdout.is_loosened)
    if notable:
        header = ["Holdout", "Edit", "Before", "After", "As edited"]
        yield table(header, map(_holdout_row, notable), _MAX_ROWS)


def _holdout_row(holdout: HoldoutReview) -> list[str]:
    edit = f"**{holdout.edit}**" if holdout.is_loosened else holdout.edit
    own = holdout.own if holdout.edit != "kept" else None
    outcomes = [str(outcome or "") for outcome in (holdout.before, holdout.after, own)]
    return [quote(holdout.id), f"{edit}: {quote(holdout.how)}" if holdout.how else edit, *outcomes]


def _listing(review: Review) -> str:
    rows = []
    for cost in review.listing:
        budget = f"{cost.budget:,}" + (" **exceeded**" if cost.after > cost.budget else "")
        rows.append([cost.host, f"{cost.before:,}", f"{cost.after:,}", budget])
    return table(["Host", "Characters before", "After", "Budget"], rows)
