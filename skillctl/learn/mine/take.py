"""A cluster's files as they were before the fix, and with only the fix made."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from skillctl._core.git import Git
from skillctl._core.repository import Project
from skillctl.learn.mine.changes import FileFix, Skipped, UnusableFile, read_text
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.edits import LineEdit, apply_edits, edits_between, is_small, shape_of
from skillctl.learn.mine.needs_fix import FixSignature, signatures_of
from skillctl.learn.mine.noise import is_in_generated_block
from skillctl.learn.mine.record import MAX_FILES, Recording, RecordOptions, evidence_poor, reasons_for, record
from skillctl.learn.mine.sites import EditSite
from skillctl.learn.mine.split import shuffle_key
from skillctl.learn.mine.summary import summary_of
from skillctl.skills.fix.generated import is_generated

_IMPORT = re.compile(r"^\s*(import|from|use|using|#include)\s|\brequire\(", re.MULTILINE)
_CHOICE = 3
"""For each file that is wanted, this many are looked at."""


def isolated_changes(git: Git, cluster: Cluster, skipped: list[Skipped]) -> Iterator[FileFix]:
    """Yield a cluster's files in a stable, shuffled order. Those that can't be evidence are added to `skipped`."""
    files = defaultdict(list)
    for site in cluster.sites:
        files[site.changeset, site.path].append(site)
    for sites in sorted(files.values(), key=lambda sites: (shuffle_key(sites[0].path), sites[0].changeset.time)):
        try:
            yield _isolated(git, sites)
        except UnusableFile as reason:
            skipped.append(Skipped(sites[0].path, str(reason)))


def best_evidence(git: Git, cluster: Cluster, wanted: int) -> tuple[list[FileFix], list[Skipped]]:
    """Sort files so that typical edits come first, made in one go, with no other edits to hide part of the fix."""
    skipped: list[Skipped] = []
    changes = list(islice(isolated_changes(git, cluster, skipped), wanted * _CHOICE))
    signatures = signatures_of(changes)
    old_pattern, new_pattern = cluster.patterns
    graded = []
    for change in changes:
        try:
            accepted = read_text(git, f"{change.origin.new}:{change.path}", change.path)
        except UnusableFile as reason:
            skipped.append(Skipped(change.path, str(reason)))
            continue
        rest = edits_between(change.after, accepted)
        imports = [edit for edit in rest if _is_import_for(edit, cluster)]
        others = [edit for edit in rest if edit not in imports]
        if any(_hides_the_fix(edit, signatures) for edit in others):
            skipped.append(Skipped(change.path, "the fix can't be told apart from other edits to the same lines"))
            continue
        if _was_finished_later(change, cluster):
            skipped.append(Skipped(change.path, f"{change.origin.label} fixed only a part of it"))
            continue
        is_typical = all(old_pattern.fits(edit.old) and new_pattern.fits(edit.new) for edit in change.edits)
        grade = (
            not is_typical,
            change.origin != cluster.main.origin,
            bool(others),
            len(change.before),
        )
        graded.append((grade, replace(change, after=apply_edits(change.after, imports))))
    return [change for _, change in sorted(graded, key=lambda pair: pair[0])], skipped


def take(project: Project, cluster: Cluster, options: RecordOptions) -> Recording:
    """Record a fix. Files that `screen` refuses, or that fail the validator, are left out and reported."""
    changes, skipped = best_evidence(project.git, cluster, options.max_files or MAX_FILES)
    if options.correction is None and not cluster.main.is_review:
        options = replace(options, correction=summary_of(cluster))
    everywhere = {site.path for site in cluster.sites}
    recording = record(project, replace(options, skips_refused=True), changes, also_fixed=everywhere)
    recording.skipped += skipped
    recording.left_over += len(cluster.files) - len(changes) - len(skipped)  # these were never read
    if not recording.items and not recording.known:
        reasons = "\n  ".join(reasons_for(recording.skipped))
        raise evidence_poor("no-evidence", f"fix {cluster.id}", "none of its files could be recorded", reasons)
    return recording


def _isolated(git: Git, sites: Sequence[EditSite]) -> FileFix:
    first = sites[0]
    origin = first.changeset.origin
    before = read_text(git, f"{origin.old}:{first.old_path}", first.path)
    edits = tuple(site.edit for site in sites)
    if is_generated(before) or is_in_generated_block(before, first.edit):
        raise UnusableFile("it looks generated")
    return FileFix(first.path, before, apply_edits(before, edits), edits, origin, first.old_path)


def _was_finished_later(change: FileFix, cluster: Cluster) -> bool:
    """Say whether a later commit shows that the file still had the mistake."""
    same_file = [site for site in cluster.sites if site.path == change.path]
    own = next(site.changeset for site in same_file if site.changeset.origin == change.origin)
    later = [site.edit for site in same_file if (site.changeset.time, site.changeset.order) > (own.time, own.order)]
    return any(edit.old.strip() and f"\n{edit.old}" in f"\n{change.after}" for edit in later)


def _is_import_for(edit: LineEdit, cluster: Cluster) -> bool:
    """Say whether an edit imports a name that the fix uses, without which the fixed file is broken."""
    if not is_small(edit) or not _IMPORT.search(edit.old + "\n" + edit.new):
        return False
    shape = shape_of(edit)
    return bool(cluster.words & set(shape.removed + shape.added) - {"import", "from", "use", "using", "as"})


def _hides_the_fix(edit: LineEdit, signatures: Sequence[FixSignature]) -> bool:
    """Say whether another edit also makes the fix, so that leaving it out would record a half-fixed file."""
    return any(signature.is_fixed_by(edit) for signature in signatures)
