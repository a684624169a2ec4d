"""Whether a rule is likely to be proven for a fix, and where it is still needed, without running the learner.

Learning takes up to seconds for one fix, and a listing weighs dozens.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from posixpath import dirname
from statistics import fmean

from skillctl._core.text import lines_of
from skillctl.learn.mine.changes import FileFix, file_type
from skillctl.learn.mine.clusters import SWEEP_FILES, Cluster
from skillctl.learn.mine.edits import tokens_of, words_in
from skillctl.learn.mine.head_files import HeadFiles
from skillctl.learn.mine.patterns import common_pattern
from skillctl.learn.mine.rank import invented_words
from skillctl.learn.mine.sites import EditSite

_MOST = 0.75
_FEW = 4
_KEY = re.compile(r"""\s*(["']?[\w-]+["']?:)""")
_LONGEST_HOLE = 3
"""Words that an edit may drop beyond those that all drop, such as the class in `super(Class, self)`."""


@dataclass(frozen=True)
class Outlook:
    provable: bool
    still_needed: list[str]


def outlook_of(cluster: Cluster, changes: Sequence[FileFix], head_files: HeadFiles) -> Outlook:
    """Estimate whether a fix is provable, and where it is needed. `changes` are a sample of the cluster's files."""
    is_unfixed = _mistake_test(cluster, changes)
    # Where the old form stays on in files that were fixed, it is right in some places, and only people know which.
    if fmean(not is_unfixed(change.after) for change in changes) < _MOST:
        return Outlook(provable=False, still_needed=[])
    is_uniform = fmean(_conforms(cluster, site) for site in cluster.sample) >= _MOST
    files = [file for kind in {file_type(change.path) for change in changes} for file in head_files.files(kind).items()]
    if not cluster.core[0]:  # that something is absent says little outside the directories where it was added
        directories = {dirname(site.path) for site in cluster.sites}
        files = [(path, text) for path, text in files if dirname(path) in directories]
    needed = sorted(path for path, text in files if is_unfixed(text))
    is_enough = len({change.before for change in changes}) >= SWEEP_FILES
    return Outlook(is_uniform and is_enough and _has_a_place(changes), needed)


def _has_a_place(changes: Sequence[FileFix]) -> bool:
    """Say whether new lines have a sign of where they go: the same word next to them, or the same place."""
    inserts = [(lines_of(change.before), edit) for change in changes for edit in change.edits]
    if any(edit.old.strip() for _, edit in inserts):
        return True
    signs: Counter[tuple[str, object]] = Counter()
    for lines, edit in inserts:
        above, below = "".join(lines[: edit.start]).rstrip(), "".join(lines[edit.end :]).lstrip()
        signs.update({("after", word) for word in words_in(tokens_of(above.rpartition("\n")[2]))})
        signs.update({("before", word) for word in words_in(tokens_of(below.partition("\n")[0]))})
        signs.update([("lines above", edit.start), ("lines below", len(lines) - edit.end)])
    return max(signs.values()) >= _MOST * len(inserts)


def _mistake_test(cluster: Cluster, changes: Sequence[FileFix]) -> Callable[[str], bool]:
    old, new = cluster.patterns
    mistakes = {site.edit.old.strip() for site in cluster.sample}
    if not any(mistakes):
        return _absence_test(cluster, changes)
    # Where only a few lines recur, the form says too much: removing one import is no case against all imports.
    is_literal = _FEW * len(mistakes) <= len(cluster.sample)

    def is_mistake(place: str) -> bool:
        is_fixed = bool(cluster.core[1]) and new.fits(place)
        return not is_fixed and (place.strip() in mistakes or not is_literal)

    return lambda text: any(map(is_mistake, old.matches(text)))


def _absence_test(cluster: Cluster, changes: Sequence[FileFix]) -> Callable[[str], bool]:
    above = common_pattern(["".join(lines_of(change.before)[: change.edits[0].start][-1:]) for change in changes])
    key = _KEY.match(cluster.sample[0].edit.new)

    def is_absent(text: str) -> bool:
        # A key that has another value is not missing.
        is_present = key[1] in text if key else any(cluster.patterns[1].matches(text))
        return not is_present and (any(above.matches(text)) or not above.words)

    return is_absent


def _conforms(cluster: Cluster, site: EditSite) -> bool:
    removed, added = cluster.core
    has_core = removed.issubset(site.shape.removed) and added.issubset(site.shape.added)
    hole = set(site.shape.removed_words) - removed
    return has_core and len(hole) <= _LONGEST_HOLE and not invented_words(cluster, site)
