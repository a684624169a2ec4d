"""`mine`: find the fixes that a team keeps making."""

import gc
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skillctl.base.errors import SkillctlError, WrongUsage
from skillctl.base.patterns import path_matcher
from skillctl.base.progress import Progress
from skillctl.history.clusters import SWEEP_FILES, Cluster, cluster_sites
from skillctl.history.log import Scope
from skillctl.history.sites import Survey, survey_history
from skillctl.outside.project import Project

if TYPE_CHECKING:
    from skillctl.outside.github import GitHub


@dataclass(frozen=True)
class Mined:
    clusters: list[Cluster]
    survey: Survey
    scope: Scope


def scope_of(project: Project, since: str | None, paths: Sequence[str]) -> Scope:
    for path in paths:
        if not project.git.ask("rev-list", "-1", "HEAD", "--", path or "."):
            raise SkillctlError(f"no commit touches {path or 'any file'}", "Check the spelling of --path.")
    excludes = path_matcher(project.settings.section("mine").get("exclude", []), "mine.exclude")
    return Scope(None if since is None else _moment(project, since), paths, excludes)


def mine_history(project: Project, scope: Scope, progress: Progress) -> Mined:
    # Nothing here forms a cycle, and the collector would walk every edit again and again.
    gc.disable()
    try:
        return _mined(project, survey_history(project.git, scope, progress), scope, SWEEP_FILES)
    finally:
        gc.enable()


def mine_reviews(project: Project, github: "GitHub", scope: Scope, progress: Progress, *, team_only: bool) -> Mined:
    """One comment is enough to list: a person asked for it."""
    from skillctl.history.review_sites import survey_reviews

    survey = survey_reviews(project, github, scope, progress, team_only=team_only)
    return _mined(project, survey, scope, fewest_files=1)


def find_cluster(mined: Mined, wanted: str) -> Cluster:
    for cluster in mined.clusters:
        if wanted.lower() in cluster.aliases:
            return cluster
    raise SkillctlError(
        f"no repeated fix has the id {wanted!r}",
        "Copy an id from `skillctl mine`, and give the same --reviews, --since and --path as there.",
    )


def _mined(project: Project, survey: Survey, scope: Scope, fewest_files: int) -> Mined:
    ignored = set(project.settings.section("mine").get("ignore", ()))
    clusters = cluster_sites(survey.sites, fewest_files)
    return Mined([cluster for cluster in clusters if not (ignored and ignored & cluster.aliases)], survey, scope)


def _moment(project: Project, since: str) -> int:
    """Seconds since 1970 for a date, a phrase such as "6 months ago", or a revision such as a release's tag."""
    if commit := project.git.resolve(since):
        return int(project.git.text("log", "-1", "--no-show-signature", "--format=%ct", commit, "--")) + 1
    # git fills in what a date leaves out from the clock, and takes words that it doesn't know for "now".
    started = int(time.time())
    completed = f"{since} 00:00:00" if re.fullmatch(r"\d{4}-\d\d-\d\d", since) else since
    moment = int(project.git.text("rev-parse", f"--since={completed}").removeprefix("--max-age="))
    if started <= moment <= time.time():
        raise WrongUsage(f"--since {since!r} is no date or revision", 'Write 2026-01-31, "6 months ago" or v2.0.')
    return moment
