"""`mine`: find the fixes that a team keeps making."""

import gc
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from skillctl._core.errors import SkillctlError, WrongUsage
from skillctl._core.globs import path_matcher
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl.learn.mine.clusters import SWEEP_FILES, Cluster, cluster_sites
from skillctl.learn.mine.log import HistoryScope
from skillctl.learn.mine.rank import clearest_sweeps
from skillctl.learn.mine.sites import HistoryScan, scan_history


@dataclass(frozen=True)
class MinedHistory:
    scan: HistoryScan
    scope: HistoryScope
    min_files: int
    ignored: frozenset[str]

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The edits, grouped into fixes. That waits until it is asked for, so that workers can start meanwhile."""
        with _without_collection():
            found = cluster_sites(self.scan.sites, self.min_files)
        return [cluster for cluster in found if not (self.ignored and self.ignored & cluster.aliases)]

    @cached_property
    def sweeps(self) -> dict[str, int]:
        """The place of each of the clearest sweeps, by id. Only a history has any."""
        return {} if self.scan.churn is None else clearest_sweeps(self.clusters)


def scope_of(project: Project, since: str | None, paths: Sequence[str]) -> HistoryScope:
    for path in paths:
        if not project.git.ask("rev-list", "-1", "HEAD", "--", path or "."):
            raise SkillctlError(f"no commit touches {path or 'any file'}", "Check the spelling of --path.")
    excludes = path_matcher(project.settings.section("mine").get("exclude", []), "mine.exclude")
    return HistoryScope(None if since is None else _timestamp(project, since), paths, excludes)


def mine_history(project: Project, scope: HistoryScope, progress: Progress) -> MinedHistory:
    with _without_collection():
        return clustered(project, scan_history(project.git, scope, progress), scope, SWEEP_FILES)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pause the garbage collector. Mining forms no cycles, and it would walk every edit again and again."""
    gc.disable()
    try:
        yield
    finally:
        with frozen_heap():  # this makes them old, or the very next collection would walk them all
            gc.enable()


@contextmanager
def frozen_heap() -> Iterator[None]:
    """Keep the garbage collector from walking what was mined, again and again, during later work."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def find_cluster(mined: MinedHistory, wanted: str) -> Cluster:
    for cluster in mined.clusters:
        if wanted.lower() in cluster.aliases:
            return cluster
    raise SkillctlError(
        f"no repeated fix has the id {wanted!r}",
        "Copy an id from `skillctl mine`, and give the same --reviews, --since and --path as there.",
    )


def clustered(project: Project, scan: HistoryScan, scope: HistoryScope, min_files: int) -> MinedHistory:
    """Group the edits of a scan into fixes, without those that the settings ignore."""
    return MinedHistory(scan, scope, min_files, frozenset(project.settings.section("mine").get("ignore", ())))


def _timestamp(project: Project, since: str) -> int:
    """Convert a date, a phrase such as "6 months ago", or a revision such as a tag, to seconds since 1970."""
    if commit := project.git.resolve(since):
        return int(project.git.text("log", "-1", "--no-show-signature", "--format=%ct", commit, "--")) + 1
    # git fills in what a date leaves out from the clock, and takes words that it doesn't know for "now".
    started = int(time.time())
    completed = f"{since} 00:00:00" if re.fullmatch(r"\d{4}-\d\d-\d\d", since) else since
    moment = int(project.git.text("rev-parse", f"--since={completed}").removeprefix("--max-age="))
    if started <= moment <= time.time():
        raise WrongUsage(f"--since {since!r} is no date or revision", 'Write 2026-01-31, "6 months ago" or v2.0.')
    return moment
