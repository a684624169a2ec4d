"""Whether a mined fix would end as a proven skill."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from skillctl._core.errors import Refused
from skillctl._core.process_pool import process_pool, usable_cores
from skillctl._core.records import dump_json
from skillctl._core.repository import Project
from skillctl.checks.screen import scanner
from skillctl.evals.file_cases import evaluate_files, suite_gaps
from skillctl.evals.proof import as_examples, forecast_on_repository, prove_on_evidence
from skillctl.evals.results import Verdict
from skillctl.evals.scope import TrackedFiles
from skillctl.learn.distill.learner import learn
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.record import RecordOptions
from skillctl.learn.mine.summary import name_for
from skillctl.learn.mine.take import take
from skillctl.skills.evidence.cases import FileCase
from skillctl.skills.evidence.receipts import Receipt
from skillctl.skills.fix.files import LAUNCHER_COMMAND
from skillctl.skills.fix.storage import rule_files
from skillctl.skills.skill import MANIFEST, Skill

_MOST_PROCESSES = 6
_FIXES_A_WORKER = 3
"""Starting a worker takes about as long as one fix."""


@dataclass(frozen=True)
class FixTrial:
    """What `distill` will find for a fix."""

    is_proven: bool = False
    is_safe: bool = False
    """Whether all its rules edit by default."""
    remaining: tuple[str, ...] = ()
    """The tracked files in which its rules still match."""


@contextmanager
def fix_trials(
    project: Project, expected: int, head_start: Sequence[Cluster]
) -> Iterator[Callable[[Sequence[Cluster]], Iterator[FixTrial]]]:
    """Yield a function that tries fixes of the repository's own history, in order, on several cores where that pays.

    While the caller is still choosing the fixes, the workers get ready, and begin with those of `head_start`.
    """
    here = partial(_try, TrackedFiles(project, project.tree))
    workers = min(usable_cores(), _MOST_PROCESSES, expected // _FIXES_A_WORKER) - 1
    if workers < 1:
        yield partial(map, here)
        return
    # Workers take fixes from the end, and this process from the start. The fixes wait in a pool of threads, since a
    # pool of processes won't give back those that are next in line.
    with ThreadPoolExecutor(workers) as waiting, process_pool(workers) as pool:

        def hand_over(cluster: Cluster) -> FixTrial:
            return pool.submit(_try_in_worker, project.root, cluster).result()

        for _ in range(workers):
            pool.submit(_warm_up, project.root)
        early = {cluster.id: waiting.submit(hand_over, cluster) for cluster in head_start}

        def try_all(clusters: Sequence[Cluster]) -> Iterator[FixTrial]:
            offers = [early.get(one.id) or waiting.submit(hand_over, one) for one in reversed(clusters)]
            pairs = zip(clusters, reversed(offers), strict=True)
            return (here(cluster) if offer.cancel() else offer.result() for cluster, offer in pairs)

        try:
            yield try_all
        finally:
            waiting.shutdown(wait=False, cancel_futures=True)


def try_fix(project: Project, cluster: Cluster) -> FixTrial:
    """Take a fix under a new name and distill it, without writing anything."""
    return _try(TrackedFiles(project, project.tree), cluster)


def _try(files: TrackedFiles, cluster: Cluster) -> FixTrial:
    name = name_for(cluster)
    try:
        items = take(files.project, cluster, RecordOptions(name, dry_run=True)).items
    except Refused:
        return FixTrial()
    cases = [item for item in items if isinstance(item, FileCase)]
    evidence = [item for item in items if not isinstance(item, FileCase)]
    if sum(isinstance(item, Receipt) for item in evidence) < 2 or any(suite_gaps(cases, evidence)):
        return FixTrial()
    proof = prove_on_evidence(learn(as_examples(evidence)), evidence)
    skill = Skill(name, {}).with_files({**rule_files(proof.rules), MANIFEST: dump_json({"fix": LAUNCHER_COMMAND})})
    if not proof.rules or evaluate_files(skill, cases, evidence).verdict is not Verdict.PROVEN:
        return FixTrial()
    is_safe, remaining = forecast_on_repository(files, name, proof, evidence)
    return FixTrial(True, is_safe, tuple(remaining))


def _warm_up(root: Path) -> None:
    """Do what any first fix would have to. Unpickling this function has loaded the learner."""
    _files_at(root).in_scope("any-new-skill")
    scanner.preload()
    gc.freeze()


def _try_in_worker(root: Path, cluster: Cluster) -> FixTrial:
    return _try(_files_at(root), cluster)


@cache
def _files_at(root: Path) -> TrackedFiles:
    project = Project(root)
    return TrackedFiles(project, project.tree)
