"""`mine --take`: a repeated fix becomes evidence."""

from dataclasses import replace

from skillctl._core.repository import Project
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.isolate import best_evidence
from skillctl.learn.mine.record import MOST_FILES, Recording, RecordOptions, evidence_poor, reasons_for, record
from skillctl.learn.mine.summary import summary_of


def take(project: Project, cluster: Cluster, request: RecordOptions) -> Recording:
    """Record a fix. Files that `screen` refuses, or that fail the validator, are left out and reported."""
    changes, skipped = best_evidence(project.git, cluster, request.max_files or MOST_FILES)
    if request.correction is None and not cluster.main.is_review:
        request = replace(request, correction=summary_of(cluster))
    everywhere = {site.path for site in cluster.sites}
    recording = record(project, replace(request, skips_refused=True), changes, also_fixed=everywhere)
    recording.skipped += skipped
    recording.left_over += len(cluster.files) - len(changes) - len(skipped)  # these were never read
    if not recording.items and not recording.known:
        reasons = "\n  ".join(reasons_for(recording.skipped))
        raise evidence_poor("no-evidence", f"fix {cluster.id}", "none of its files could be recorded", reasons)
    return recording
