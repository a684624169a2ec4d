"""Unattended mining: take the best proven fixes that nobody has been asked about yet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from skillctl.history.fixes import Fix
from skillctl.history.record import Recording, Request
from skillctl.history.take import proves, take
from skillctl.lifecycle.branches import PREFIX, unmerged_branches
from skillctl.outside.github import GitHub
from skillctl.outside.project import Project
from skillctl.skills.skill import skill_names

_MAX_OPEN = 5
_SHORT_COMMIT = 7
_AUTOMATIC_NAME = re.compile(r"-[0-9a-f]{8}$")


@dataclass(frozen=True)
class Proposals:
    open: int
    names: set[str]
    """Of every skill that was ever proposed, as far as that is known."""
    closed_by_hand: list[str]
    """The bodies of closed proposals for which a person chose the name."""


def cap_of(project: Project) -> int:
    return int(project.settings.section("propose").get("max_open", _MAX_OPEN))


def past_proposals(project: Project, github: GitHub | None) -> Proposals:
    """Without GitHub only the remote's branches tell, and a proposal counts as open until its branch is gone."""
    adopted = set(skill_names(project.tree, project.settings.skills_dir))
    if github is None:
        waiting = set(unmerged_branches(project))
        return Proposals(len(waiting), waiting | adopted, [])
    pulls = [pull for pull in github.pulls() if pull.branch.startswith(PREFIX) and not pull.from_fork]
    names = {pull.branch.removeprefix(PREFIX) for pull in pulls}
    bodies = [pull.body for pull in pulls if not pull.merged_at and not _AUTOMATIC_NAME.search(pull.branch)]
    return Proposals(sum(pull.is_open for pull in pulls), names | adopted, bodies)


def take_best(
    project: Project, fixes: Iterable[Fix], proposals: Proposals, room: int, *, dry_run: bool
) -> Iterator[tuple[Fix, Recording]]:
    """An unproven fix would never be proposed, and would use up the room again on every run, so it is passed over."""
    for fix in fixes:
        if room <= 0:
            return
        if not fix.recorded_in and not _was_proposed(fix, proposals) and proves(project, fix.cluster):
            room -= 1
            yield fix, take(project, fix.cluster, Request(fix.name, dry_run=dry_run))


def _was_proposed(fix: Fix, proposals: Proposals) -> bool:
    if any(name.rpartition("-")[2] in fix.cluster.aliases for name in proposals.names):
        return True
    return any(commit[:_SHORT_COMMIT] in body for body in proposals.closed_by_hand for commit in fix.commits)
