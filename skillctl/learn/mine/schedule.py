"""Unattended mining: take the best proven fixes that nobody has been asked about yet."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from skillctl._core.filetree import Tree
from skillctl._core.github import GitHub
from skillctl._core.repository import Project
from skillctl.checks.screen.scrubbed import History
from skillctl.checks.screen.unattended import screen_unattended
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.existing import EvidenceIndex
from skillctl.learn.mine.fixes import Fix
from skillctl.learn.mine.prove import try_fix
from skillctl.learn.mine.record import Recording, RecordOptions, dump, file_of
from skillctl.learn.mine.reviews import fetch_pulls
from skillctl.learn.mine.take import take
from skillctl.proposals.branches import PREFIX, unmerged_branches
from skillctl.skills.skill import skill_names

_MAX_OPEN = 3
_AUTOMATIC_NAME = re.compile(r"-[0-9a-f]{8}$")


@dataclass(frozen=True)
class PastProposals:
    open: int
    names: set[str]
    """Of every skill that was ever proposed, as far as that is known."""
    unmerged: list[tuple[str, Tree]]
    """The name and the files of each proposal that is open or was rejected."""

    @cached_property
    def evidence(self) -> list[EvidenceIndex]:
        """Index the proposals for which a person chose the name, as only their receipts say which fix they were."""
        return [EvidenceIndex(tree) for name, tree in self.unmerged if not _AUTOMATIC_NAME.search(name)]


def max_open_proposals(project: Project) -> int:
    return int(project.settings.section("mine").get("max_open", _MAX_OPEN))


def past_proposals(project: Project, github: GitHub | None) -> PastProposals:
    """Find what was proposed before. Without GitHub, a proposal counts as open until its remote branch is gone."""
    adopted = set(skill_names(project.tree, project.settings.skills_dir))
    if github is None:
        waiting = unmerged_branches(project)
        return PastProposals(len(waiting), set(waiting) | adopted, _with_files(project, waiting.items()))
    pulls = [pull for pull in github.pulls() if pull.branch.startswith(PREFIX) and not pull.from_fork]
    names = {pull.branch.removeprefix(PREFIX) for pull in pulls}
    unmerged = [pull for pull in pulls if not pull.merged_at]
    fetch_pulls(project, unmerged)
    heads = [(pull.branch.removeprefix(PREFIX), pull.head_commit) for pull in unmerged]
    return PastProposals(sum(pull.is_open for pull in pulls), names | adopted, _with_files(project, heads))


def take_best(
    project: Project,
    fixes: Iterable[Fix],
    proposals: PastProposals,
    room: int,
    *,
    dry_run: bool,
    announce: Callable[[str], None] = lambda _: None,
) -> Iterator[tuple[Fix, Recording]]:
    """Take fixes while there is room, passing over the unproven and the private, which could never be proposed."""
    history = History(project, "HEAD")
    listed = list(fixes)
    habits = list(filter(_is_a_habit, listed))
    if others := len(listed) - len(habits):
        announce(f"Passed over {others} of the listed fixes: made on one occasion only, or not followed by later code.")
    for fix in habits:
        if room <= 0:
            return
        if fix.recorded_in or _was_proposed(fix, proposals) or not _is_worth_proposing(project, fix):
            continue
        if private := screen_unattended(history, evidence_for(project, fix.cluster, fix.name)):
            announce(f"Passed over fix {fix.id}: {private[0].message}. To judge it yourself, use --take {fix.id}.")
            continue
        room -= 1
        yield fix, take(project, fix.cluster, RecordOptions(fix.name, dry_run=dry_run))


def evidence_for(project: Project, cluster: Cluster, name: str) -> dict[str, bytes]:
    """Return the files that taking a fix would write."""
    return {file_of(name, item): dump(item) for item in take(project, cluster, RecordOptions(name, dry_run=True)).items}


def _is_a_habit(fix: Fix) -> bool:
    """Say whether a fix was made more than once, and later code follows it. A reviewer's request needs neither."""
    return fix.track is None or (fix.track.occasions > 1 and fix.track.is_followed)


def _is_worth_proposing(project: Project, fix: Fix) -> bool:
    """Say whether a fix is proven, and matches fewer files than it was ever made in."""
    trial = try_fix(project, fix.cluster)
    return trial.is_proven and len(trial.remaining) < len(fix.paths)


def _was_proposed(fix: Fix, proposals: PastProposals) -> bool:
    if any(name.rpartition("-")[2] in fix.cluster.aliases for name in proposals.names):
        return True
    return any(index.skill_with(fix.sample) for index in proposals.evidence)


def _with_files(project: Project, heads: Iterable[tuple[str, str]]) -> list[tuple[str, Tree]]:
    return [(name, project.git.at(commit)) for name, commit in heads if project.git.resolve(commit)]
