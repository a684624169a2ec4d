"""What else a fix's commit did, which tells whether the fix was chosen, or forced by another change."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain
from math import fsum
from posixpath import basename
from statistics import fmean

from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.edits import words_in
from skillctl.learn.mine.linters import is_linter_settings
from skillctl.learn.mine.log import FileDiff
from skillctl.learn.mine.signs import callees, saturated
from skillctl.learn.mine.sites import EditSite, FileChurn

_MANIFEST = re.compile(
    r"go\.mod|package\.json|Cargo\.toml|pom\.xml|composer\.json|Gemfile|.*\.gemspec|requirements.*\.txt|setup\.py"
)
_DECLARATION = re.compile(
    r"\b(?:def|class|func|fn|fun|function|interface|struct|enum|type|trait|module|mod|package|define|object)\s+"
    r"(?:\([^)]{0,200}\)\s*|self\.)?(\w+)"
    r"|\b(?:public|private|protected|static|export|pub)\b[^=(\n]{0,200}?\b(\w+)\s*[(=:]"
)
_SITES_READ = 6
_NEAR_LINES = 2


class CommitSigns:
    """The files of each commit in a history."""

    def __init__(self, churn: Sequence[FileChurn]) -> None:
        self._diffs: dict[int, dict[str, FileDiff]] = defaultdict(dict)
        for revision, diff in churn:
            self._diffs[revision.order][diff.path] = diff
        self._declared = cache(self._declarations_erased)

    def weigh(self, cluster: Cluster) -> float:
        """Sum the signs, as `signs` does. Most are of the commit that made most of the fix."""
        diffs = self._diffs[cluster.main.order].values()
        names = [basename(diff.path) for diff in diffs]
        few = cluster.sample[:: len(cluster.sample) // _SITES_READ + 1]
        signs = (
            (-1.2, self.changes_a_declaration(cluster)),
            (-1.0, fmean([self._is_amid_other_edits(site, cluster) for site in few])),
            (-1.5, saturated(sum(diff.path != diff.old_path for diff in diffs), 1)),
            (-0.3, any(map(_MANIFEST.fullmatch, names))),
            (0.4, any(map(is_linter_settings, names))),
        )
        return fsum(weight * sign for weight, sign in signs)

    def changes_a_declaration(self, cluster: Cluster) -> bool:
        """Say whether a fix came with a change to the declaration of a name in it. Then the old form fails at once."""
        order, names = cluster.main.order, _names_involved(cluster)
        wanted = [name.encode(errors="replace") for name in names]
        paths = (path for path, diff in self._diffs[order].items() if any(map(diff.hunks.__contains__, wanted)))
        return any(names & self._declared(order, path) for path in paths)

    def _declarations_erased(self, order: int, path: str) -> set[str]:
        return set(chain.from_iterable(_DECLARATION.findall(self._diffs[order][path].erased)))

    def _is_amid_other_edits(self, site: EditSite, cluster: Cluster) -> bool:
        own = {other.edit.start for other in cluster.by_changeset[site.changeset] if other.path == site.path}
        others = (edit for edit in self._diffs[site.changeset.order][site.path].edits if edit.start not in own)
        first, last = site.edit.start - _NEAR_LINES, site.edit.end + _NEAR_LINES
        return any(edit.start <= last and first <= edit.end for edit in others)


def _names_involved(cluster: Cluster) -> set[str]:
    """Collect the words that a fix removes, the functions whose calls it edits, and the word that it comes after."""
    kept = cluster.usual(lambda site: {site.shape.anchor, *callees(site.edit.old) & callees(site.edit.new)})
    return set(words_in(cluster.core[0] | kept))
