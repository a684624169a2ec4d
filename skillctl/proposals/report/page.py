"""What the report shows, gathered from the repository."""

import base64
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.checks.lint.listing import ListingCost, listing_costs
from skillctl.checks.lint.run import check_paths
from skillctl.library.overview import Overview, overview
from skillctl.model.failures import BlockedRun, blocked_runs
from skillctl.proposals.report.attention import Concern, concerns
from skillctl.proposals.report.charts import sharing
from skillctl.proposals.report.rows import ReportRow, report_rows


@dataclass(frozen=True)
class ReportData:
    title: str
    commit: str
    concerns: Sequence[Concern]
    rows: Sequence[ReportRow]
    costs: Sequence[ListingCost]
    library: Overview
    blocked: Sequence[BlockedRun]


def survey(project: Project, progress: Progress = silent) -> ReportData:
    findings = [finding for outcome in check_paths([], progress=progress) for finding in outcome.report.findings]
    rows = report_rows(project, findings, progress)
    rows.sort(key=lambda row: (-row.errors, -len(row.findings)))
    costs = listing_costs([row.entry for row in rows if row.entry], project.settings)
    commit = project.git.resolve("HEAD") or ""
    return ReportData(
        project.root.name,
        commit,
        concerns(rows, findings, costs),
        rows,
        costs,
        overview(project),
        blocked_runs(project.root),
    )


def render(survey: ReportData) -> str:
    templates = Environment(
        loader=PackageLoader("skillctl.proposals.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, thousands="{:,}".format, with_code=_with_code)
    # The page's policy lets only this script run, should any skill's text ever get past the escaping.
    script = files("skillctl.proposals.report").joinpath("templates/table.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return templates.get_template("page.html").render(
        survey=survey, sharing=sharing(survey.library), script=script, script_hash=script_hash
    )


def _with_code(message: str) -> Markup:
    """Escape a message, and show what it has in backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))
