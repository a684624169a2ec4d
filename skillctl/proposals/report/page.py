"""What the report shows, gathered from the repository. File cases are run now; no model is called."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from skillctl._core.errors import BadInput
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.checks.lint.listing import ListingCost, ListingEntry, listing_costs, listing_entry, listing_tokens
from skillctl.evals.results import Evaluation
from skillctl.evals.run import evaluate
from skillctl.library.overview import Overview, overview
from skillctl.model.failures import BlockedRun, blocked_runs
from skillctl.proposals.candidates import library_skill, live_candidate
from skillctl.proposals.report.charts import Curve, self_play_curves, sharing
from skillctl.proposals.status import SkillStatus, read_status
from skillctl.skills.evidence.receipts import CounterExample, Receipt, parse_receipt
from skillctl.skills.evidence.store import parse_records, receipt_files
from skillctl.skills.skill import SKILL_MD
from skillctl.skills.tokens import count_tokens


@dataclass(frozen=True)
class ReportRow:
    status: SkillStatus
    origin: str = ""
    entry: ListingEntry | None = None
    tokens: int = 0
    listing_tokens: int = 0
    receipts: Sequence[str] = ()
    counter_examples: int = 0
    evaluation: Evaluation | None = None
    curves: Sequence[Curve] = ()
    problem: str = ""
    """Why the rest is missing."""


@dataclass(frozen=True)
class ReportData:
    title: str
    commit: str
    rows: Sequence[ReportRow]
    costs: Sequence[ListingCost]
    library: Overview
    blocked: Sequence[BlockedRun]


def survey(project: Project, progress: Progress = silent) -> ReportData:
    statuses = read_status(project).skills
    rows = [_row(project, status) for status in progress(statuses, "Skills", len(statuses))]
    costs = listing_costs([row.entry for row in rows if row.entry], project.settings)
    commit = project.git.resolve("HEAD") or ""
    return ReportData(project.root.name, commit, rows, costs, overview(project), blocked_runs(project.root))


def render(survey: ReportData) -> str:
    templates = Environment(
        loader=PackageLoader("skillctl.proposals.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, thousands="{:,}".format)
    # The page's policy lets only this script run, should any skill's text ever get past the escaping.
    script = files("skillctl.proposals.report").joinpath("templates/table.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return templates.get_template("page.html").render(
        survey=survey, sharing=sharing(survey.library), script=script, script_hash=script_hash
    )


def _row(project: Project, status: SkillStatus) -> ReportRow:
    """Make a skill's row. A broken skill gets one that says so."""
    try:
        return _read_row(project, status)
    except BadInput as error:
        return ReportRow(status, problem=error.message)


def _read_row(project: Project, status: SkillStatus) -> ReportRow:
    candidate = live_candidate(project, status.name)
    skill = (candidate.skill if candidate else None) or library_skill(project, status.name)
    if skill is None:
        return ReportRow(status, problem=f"only on the branch {status.branch}")
    text = skill.text(SKILL_MD)
    entry = listing_entry(text)
    evidence = [parse_receipt(record) for record in parse_records(receipt_files(project.tree, skill.name))]
    origin = skill.meta.origin if skill.is_package else {"kind": "plain"}
    return ReportRow(
        status,
        origin=origin["kind"],
        entry=entry,
        tokens=count_tokens(text),
        listing_tokens=listing_tokens([entry]),
        receipts=[f"{item.path}: {item.correction}" for item in evidence if isinstance(item, Receipt)],
        counter_examples=sum(isinstance(item, CounterExample) for item in evidence),
        evaluation=evaluate(skill, project.tree),
        curves=self_play_curves(origin),
    )
