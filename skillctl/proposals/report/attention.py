"""What a library's owner should look at, most pressing first."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from skillctl._core.findings import Finding, Severity
from skillctl._core.text import counted
from skillctl.checks.lint.listing import ListingCost
from skillctl.evals.results import Verdict
from skillctl.proposals.report.rows import ReportRow, days_since

_MISLEADING = ("stale-reference", "contradiction")
"""Warnings that make an agent do the wrong thing. The others only cost tokens, or tidiness."""
_TRIAL_DAYS = 30
_USES_TO_TELL = 20
"""With fewer uses in all, a skill that has none may just not have come up."""


@dataclass(frozen=True)
class Item:
    subject: str
    text: str
    row: int | None = None
    """The index of its skill's row, if it is about one skill."""


@dataclass(frozen=True)
class Concern:
    title: str
    level: str
    """One of fail, blocked and quiet, which the page colours."""
    action: str
    items: Sequence[Item]
    amount: str = ""
    """What it comes to, where that is not one skill for each item."""


def concerns(rows: Sequence[ReportRow], findings: Sequence[Finding], costs: Sequence[ListingCost]) -> list[Concern]:
    def each(say: Callable[[ReportRow], object]) -> list[Item]:
        return [Item(row.status.name, str(text), index) for index, row in enumerate(rows) if (text := say(row))]

    def found(title: str, chosen: Iterable[Finding]) -> Concern:
        """List one item for each skill, and one for each finding elsewhere."""
        wanted = dict.fromkeys(chosen)
        elsewhere = [Item(f"{one.path}:{one.line}", one.message) for one in wanted if one not in in_skills]
        items = [*elsewhere, *each(lambda row: _first_of([one.message for one in row.findings if one in wanted]))]
        return Concern(title, "fail", "skillctl check", items, counted(len(wanted), "finding"))

    in_skills = {finding for row in rows for finding in row.findings}
    warnings = [finding for finding in findings if finding.severity is Severity.WARNING]
    lesser = Counter(finding.rule for finding in warnings if finding.rule not in _MISLEADING)
    over = [Item(c.host.title, f"{c.characters:,} of {c.budget:,} characters") for c in costs if c.is_over]
    has_uses = sum(row.status.uses or 0 for row in rows) >= _USES_TO_TELL
    every = [
        found("Errors", (f for f in findings if f.severity is Severity.ERROR)),
        Concern("Files that can't be read", "fail", "skillctl eval NAME", each(lambda row: row.problem)),
        Concern("Failing their holdouts", "fail", "skillctl eval NAME", each(_failure)),
        found("Stale or contradicted", (f for f in warnings if f.rule in _MISLEADING)),
        Concern("Broken again since adoption", "blocked", "skillctl install --hooks", each(_relapses)),
        Concern("Behind their upstream", "blocked", "skillctl update", each(_behind)),
        Concern("Listings that hosts cut short", "blocked", "skillctl doctor", over, counted(len(over), "host")),
        Concern("Can't be proposed as they are", "blocked", "skillctl status", each(_blocked)),
        Concern("Waiting to be proposed", "quiet", "skillctl propose NAME", each(_unproposed)),
        Concern("Waiting to be adopted", "quiet", "skillctl status --fetch", each(_proposed)),
        Concern("Never used on this machine", "quiet", "skillctl retire NAME", each(_unused) if has_uses else []),
        Concern(
            "Other warnings",
            "quiet",
            "skillctl check",
            [Item(r, counted(n, "finding")) for r, n in lesser.most_common()],
            counted(lesser.total(), "finding"),
        ),
    ]
    return [concern for concern in every if concern.items]


def _first_of(messages: Sequence[str]) -> str | None:
    first, *others = list(dict.fromkeys(messages)) or [""]
    return f"{first}, and {len(others)} more" if others else first


def _failure(row: ReportRow) -> str | None:
    return row.evaluation.summary if row.evaluation and row.evaluation.verdict is Verdict.NOT_PROVEN else None


def _relapses(row: ReportRow) -> str | None:
    commits = row.status.relapse_commits
    return f"in {counted(len(commits), 'commit')}, last in {commits[0][:8]}" if commits else None


def _behind(row: ReportRow) -> str | None:
    return row.upstream.detail if row.upstream and row.upstream.state == "outdated" else None


def _blocked(row: ReportRow) -> str | None:
    return row.status.note if row.status.blocked else None


def _unproposed(row: ReportRow) -> str | None:
    status = row.status
    return (status.note or "not proposed yet") if status.state == "candidate" and not status.blocked else None


def _proposed(row: ReportRow) -> str | None:
    status = row.status
    return (status.note or f"proposed on {status.branch}") if status.state == "proposed" else None


def _unused(row: ReportRow) -> str | None:
    days = days_since(row.history.added) if row.history else 0
    return f"added {counted(days, 'day')} ago" if row.status.uses == 0 and days >= _TRIAL_DAYS else None
