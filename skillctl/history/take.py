"""`mine --take`: a repeated fix becomes evidence."""

from dataclasses import replace

from skillctl.base.errors import Refused
from skillctl.history.clusters import Cluster
from skillctl.history.isolate import best_evidence
from skillctl.history.record import Recording, Request, evidence_poor, record
from skillctl.history.wording import name_for, summary_of
from skillctl.outside.project import Project

_REASONS_SHOWN = 5


def take(project: Project, cluster: Cluster, request: Request) -> Recording:
    """Record a fix. Files that `screen` refuses, or that fail the validator, are left out and reported."""
    changes, skipped = best_evidence(project.git, cluster, request.max_files)
    if request.correction is None and not cluster.main.is_review:
        request = replace(request, correction=summary_of(cluster))
    everywhere = {site.path for site in cluster.sites}
    recording = record(project, replace(request, skips_refused=True), changes, also_fixed=everywhere)
    recording.skipped[:0] = skipped
    if recording.left_over:
        recording.left_over = len(cluster.files) - request.max_files - len(skipped)
    if not recording.items and not recording.known:
        reasons = "".join(f"{item.path}: {item.reason}.\n  " for item in recording.skipped[-_REASONS_SHOWN:])
        raise evidence_poor("no-evidence", f"fix {cluster.id}", "none of its files could be recorded", reasons.rstrip())
    return recording


def proves(project: Project, cluster: Cluster) -> bool:
    """Whether taking a fix under a new name and distilling it ends proven. Nothing is written."""
    from skillctl.history.proof import is_proven  # a plain listing never loads the learner

    try:
        return is_proven(take(project, cluster, Request(name_for(cluster), dry_run=True)).items)
    except Refused:
        return False
