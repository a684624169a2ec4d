"""From the logs of agent hosts to repeated fixes, and to comments from which conventions are learned."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from skillctl._core.errors import SkillctlError
from skillctl._core.git import PATTERNS
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.learn.conventions.comments import Comment
from skillctl.learn.mine.agent_logs.corrections import Correction, CorrectionFinder
from skillctl.learn.mine.agent_logs.rebuild import Rebuilder
from skillctl.learn.mine.agent_logs.snapshots import temporary_store, writing_snapshots
from skillctl.learn.mine.agent_logs.turns import turns_in
from skillctl.learn.mine.changes import FixOrigin, is_within
from skillctl.learn.mine.clusters import cluster_sites
from skillctl.learn.mine.log import HistoryScope
from skillctl.learn.mine.run import MinedHistory, clustered
from skillctl.learn.mine.sites import Changeset, HistoryScan
from skillctl.skills.hosts.logs.sessions import Sessions, find_sessions

_TIMES_FOR_A_REQUEST = 3
"""A plain request counts as a correction once this many have led to the same fix."""


@dataclass(frozen=True)
class MinedLogs:
    project: Project
    """The project as it must be given to whatever reads the fixes' files."""
    fixes: MinedHistory
    comments: list[Comment]


@contextmanager
def mine_agent_logs(
    project: Project, source: Path | None, scope: HistoryScope, progress: Progress
) -> Iterator[MinedLogs]:
    """Mine the logs at `source`, or the hosts' own. The fixes' files can be read until the context ends."""
    if project.git.resolve("HEAD") is None:
        raise SkillctlError("this branch has no commits yet", "Commit your files, as a fix is proven against them.")
    sessions, scan = find_sessions(project, source), HistoryScan()
    with temporary_store(project) as with_store:
        with writing_snapshots(with_store) as snapshots:
            finder, rebuilder = (
                CorrectionFinder(project, sessions.checkouts, snapshots, scan.dropped),
                Rebuilder(project),
            )
            found = [
                correction
                for events in sessions.read(progress)
                for correction in finder.corrections_in(turns_in(events, sessions.checkouts, rebuilder))
            ]
        scan.read = len(finder.prompts)
        _account_for(sessions, scan)
        corrections = _in_scope(project, found, scope)
        for order, correction in reversed(list(enumerate(corrections))):
            if correction.fixes:
                old, new = (snapshots.commits[number] for number in correction.snapshots)
                origin = FixOrigin(old, new, correction.label, correction.words)
                changeset = Changeset(origin, correction.time, order, is_review=True)
                for path, edits in correction.fixes.items():
                    scan.add(changeset, path, path, edits)
        kept = _without_tasks(corrections, scan)
        yield MinedLogs(with_store, clustered(project, scan, scope, min_files=1), list(map(_as_comment, kept)))


def _account_for(sessions: Sessions, scan: HistoryScan) -> None:
    scan.dropped["unknown rows"] += sessions.tally.unknown_rows
    scan.dropped["unreadable logs"] += sessions.tally.unreadable_files
    if not sessions.ours:
        others = f", among {counted(sessions.elsewhere, 'log')} of other directories" if sessions.elsewhere else ""
        scan.notes.append(f"Found no agent's session that was started in this repository{others}.")


def _in_scope(project: Project, corrections: Sequence[Correction], scope: HistoryScope) -> list[Correction]:
    """Keep what the options ask for, oldest first, and no edit of a file that git ignores."""
    ignored = _ignored(project, {path for correction in corrections for path in correction.fixes})
    kept = []
    for correction in sorted(corrections, key=lambda correction: correction.time):
        correction.fixes = {
            path: edits
            for path, edits in correction.fixes.items()
            if edits and path not in ignored and is_within(path, scope.paths) and not scope.excludes(path)
        }
        if correction.time >= (scope.since or 0) and (correction.fixes or not scope.paths):
            kept.append(correction)
    return kept


def _ignored(project: Project, paths: Collection[str]) -> set[str]:
    # With "./" before it, a name that starts with a colon is no pathspec magic.
    names = "".join(f"./{path}\0" for path in paths).encode()
    code, output, _ = project.git.attempt("check-ignore", "-z", "--stdin", stdin=names, env=PATTERNS)
    if code > 1:  # one path that git refuses, such as one beyond a symlink, fails them all
        return set(paths) if len(paths) == 1 else {path for path in paths if _ignored(project, [path])}
    return {name.removeprefix("./") for name in output.decode().split("\0")}


def _without_tasks(corrections: Sequence[Correction], scan: HistoryScan) -> list[Correction]:
    """Drop the plain requests whose edit did not recur, from the corrections and from the scan."""
    recurring = [c for c in cluster_sites(scan.sites, min_files=1) if len(c.by_changeset) >= _TIMES_FOR_A_REQUEST]
    sites = {(site.changeset, site.path, site.edit.start) for cluster in recurring for site in cluster.sites}
    repeated = {changeset.origin.label for changeset, _, _ in sites}
    kept = [correction for correction in corrections if correction.is_explicit or correction.label in repeated]
    labels = {correction.label for correction in kept}
    scan.sites = [site for site in scan.sites if site.changeset.origin.label in labels]
    return kept


def _as_comment(correction: Correction) -> Comment:
    path, (edit, *_) = next(iter(correction.fixes.items()), ("", [None]))
    return Comment(
        id=correction.id,
        text=correction.words,
        author="",
        occasion=correction.id,
        time=correction.time,
        path=path,
        before=edit.old if edit else "",
        after=edit.new if edit else "",
        label=correction.label,
        change=indent(edit.old, "+") if edit else "",
    )
