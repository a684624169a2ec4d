"""Whether a rule is likely to be proven for a fix, without running the learner.

Learning takes up to seconds for one fix, and a listing weighs dozens.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from skillctl._core.text import lines_of
from skillctl.learn.mine.changes import FileFix
from skillctl.learn.mine.clusters import SWEEP_FILES, Cluster
from skillctl.learn.mine.edits import tokens_of, words_in
from skillctl.learn.mine.forms import forms_of
from skillctl.learn.mine.patterns import common_pattern
from skillctl.learn.mine.signs import invented_words
from skillctl.learn.mine.sites import EditSite

_MOST = 0.75
_KEY = re.compile(r"""\s*(["']?[\w-]+["']?:)""")
_LONGEST_HOLE = 3
"""Words that an edit may drop beyond those that all drop, such as the class in `super(Class, self)`."""


def looks_provable(cluster: Cluster, changes: Sequence[FileFix]) -> bool:
    """Estimate whether a rule can be proven for a fix. `changes` are a sample of the cluster's files."""
    is_unfixed = _mistake_test(cluster, changes)
    # Where the old form stays on in files that were fixed, it is right in some places, and only people know which.
    if fmean(not is_unfixed(change.after) for change in changes) < _MOST:
        return False
    is_uniform = fmean(_conforms(cluster, site) for site in cluster.sample) >= _MOST
    return is_uniform and len({change.before for change in changes}) >= SWEEP_FILES and _has_a_place(changes)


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
    if not any(site.edit.old.strip() for site in cluster.sample):
        return _absence_test(cluster, changes)
    old, _ = forms_of(cluster)
    return lambda text: old is not None and any(old.places(text))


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
