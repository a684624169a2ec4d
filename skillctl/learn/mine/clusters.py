"""Grouping a history's edits into repeated fixes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from skillctl._core.text import digest, lines_of
from skillctl.learn.mine.changes import file_type
from skillctl.learn.mine.edits import EditShape, Key, LineEdit, loose_keys, shape_of, words_in
from skillctl.learn.mine.noise import noise_in
from skillctl.learn.mine.patterns import LinePattern, common_pattern
from skillctl.learn.mine.sites import Changeset, EditSite

SWEEP_FILES = 3
"""This many files with one edit in one commit are no coincidence."""
_DEDICATED = 0.2
"""Nor is an edit that makes up this share of its commit."""
_DOMINANT = 0.7
_USUAL_KIND = 0.15
_SAMPLE = 30
_ID_LENGTH = 8


_SHORTEST_HALF = 6


@dataclass(frozen=True)
class Cluster:
    sites: Sequence[EditSite]

    @cached_property
    def by_changeset(self) -> dict[Changeset, list[EditSite]]:
        return _by_changeset(self.sites)

    @cached_property
    def files(self) -> set[tuple[Changeset, str]]:
        return _files(self.sites)

    @cached_property
    def main(self) -> Changeset:
        """The commit or review that made most of it."""
        return max(self.by_changeset, key=lambda changeset: len(_files(self.by_changeset[changeset])))

    def focus(self, changeset: Changeset) -> float:
        """Measure how much of a commit is this fix."""
        return min(len(self.by_changeset[changeset]) / changeset.size, 1)

    @cached_property
    def first(self) -> EditSite:
        """The edit that was made first, which later history doesn't change."""
        earliest = min(self.by_changeset, key=lambda changeset: (changeset.time, changeset.order))
        return min(self.by_changeset[earliest], key=lambda site: (site.path, site.edit.start))

    @cached_property
    def id(self) -> str:
        return _id_of(self.first.key)

    @cached_property
    def aliases(self) -> set[str]:
        """Every id that this fix could have had, seen through another --since or --path, or before it grew."""
        return set(map(_id_of, {site.key for site in self.sites}))

    @cached_property
    def sample(self) -> Sequence[EditSite]:
        """Enough of its edits to judge it by, spread over all of them."""
        return self.sites[:: max(len(self.sites) // _SAMPLE, 1)]

    @cached_property
    def core(self) -> tuple[frozenset[str], frozenset[str]]:
        """The tokens that most of its edits remove, and those that most add."""
        return self.usual(lambda site: site.shape.removed), self.usual(lambda site: site.shape.added)

    def usual(self, tokens_in: Callable[[EditSite], Iterable[str]]) -> frozenset[str]:
        """Find the tokens that most of its edits have. Each edit must give a token only once."""
        counts = Counter(token for site in self.sample for token in tokens_in(site))
        return frozenset(token for token, count in counts.items() if count >= _DOMINANT * len(self.sample))

    @cached_property
    def patterns(self) -> tuple[LinePattern, LinePattern]:
        """What its lines have in common before the fix, and after."""
        edits = [site.edit for site in self.sample]
        return common_pattern([edit.old for edit in edits]), common_pattern([edit.new for edit in edits])

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The types of file that it is usually made in."""
        made_in = Counter(file_type(site.path) for site in self.sample)
        return frozenset(kind for kind, count in made_in.items() if count >= _USUAL_KIND * max(made_in.values()))

    @cached_property
    def words(self) -> set[str]:
        return set(words_in(self.core[0] | self.core[1]))


def cluster_sites(sites: Sequence[EditSite], min_files: int) -> list[Cluster]:
    """Group edits into repeated fixes. A block that doesn't recur as a whole may still have a line that does."""
    clusters = _clusters(sites, min_files)
    placed = {site for cluster in clusters for site in cluster.sites}
    lines = recurring_lines((site for site in sites if site not in placed), sites, SWEEP_FILES)
    if not lines:
        return clusters
    return _clusters([part for site in sites for part in lines.get(site, [site])], min_files)


def recurring_lines(
    loose: Iterable[EditSite], everything: Sequence[EditSite], min_count: int
) -> dict[EditSite, list[EditSite]]:
    """Find the single lines, in the blocks among `loose`, whose change was made at least `min_count` times."""
    lines = []
    for site in loose:
        for edit in _changed_lines(site.edit):
            shape = shape_of(edit)
            if (shape.removed or shape.added) and not noise_in(edit, shape):
                lines.append((site, replace(site, edit=edit, shape=shape)))
    times = Counter(site.key for site in everything)
    times.update(line.key for _, line in lines)
    recurring = defaultdict(list)
    for block, line in lines:
        if times[line.key] >= min_count:
            recurring[block].append(line)
    return dict(recurring)


def _clusters(sites: Iterable[EditSite], min_files: int) -> list[Cluster]:
    """Group equal edits, and add similar ones where people made them on purpose."""
    equal: dict[Key, list[EditSite]] = defaultdict(list)
    similar: dict[Key, list[EditSite]] = defaultdict(list)
    for site in sites:
        equal[site.key].append(site)
        for key in loose_keys(site.shape):
            similar[key].append(site)

    groups = [part for group in similar.values() if len(group) >= SWEEP_FILES for part in _sweeps_apart(group)]
    clusters = []
    for group in sorted(groups, key=lambda group: -len(_files(group))):
        if merged := _merge(group, equal):
            clusters.append(Cluster(merged))
    for group in equal.values():
        if len(group) >= min_files:
            clusters.append(Cluster(group if _is_distinctive(group[0].shape) else _deliberate(group)))
    return [cluster for cluster in clusters if len(cluster.files) >= min_files]


def _sweeps_apart(sites: list[EditSite]) -> Iterator[list[EditSite]]:
    """Split similar edits by sweep. Small commits stay together, as one fix that keeps recurring."""
    recurring = []
    for changeset, own in _by_changeset(sites).items():
        if len(own) >= SWEEP_FILES and len(_files(own)) >= SWEEP_FILES:
            yield own
        elif is_deliberate(changeset, own):
            recurring += own
    yield recurring


def _merge(group: list[EditSite], equal: dict[Key, list[EditSite]]) -> list[EditSite]:
    """Take the group's kinds of edit out of `equal`, unless one kind is nearly all of it and can stand alone."""
    kinds = defaultdict(list)
    for site in group:
        if site.key in equal:
            kinds[site.key].append(site)
    members = [site for sites in kinds.values() for site in sites]
    files = len(_files(members))
    if files < SWEEP_FILES or len(kinds) == 1:
        return []
    has_words = any(site.shape.removed_words or site.shape.added_words for site in members)
    if has_words and max(map(len, kinds.values())) >= _DOMINANT * len(members):
        return []
    return _deliberate([site for key in kinds for site in equal.pop(key)])


def _deliberate(sites: list[EditSite]) -> list[EditSite]:
    """Drop the edits that a commit about something else happened to make."""
    return [site for changeset, own in _by_changeset(sites).items() if is_deliberate(changeset, own) for site in own]


def is_deliberate(changeset: Changeset, sites: list[EditSite]) -> bool:
    """Say whether a commit set out to make these edits."""
    return len(sites) >= _DEDICATED * changeset.size or len({site.path for site in sites}) >= SWEEP_FILES


def _is_distinctive(shape: EditShape) -> bool:
    """Say whether an edit is the same fix wherever it turns up. Whole lines, such as imports, recur by chance."""
    return not shape.whole_lines and len(shape.removed_words + shape.added_words) > 1


def _by_changeset(sites: Iterable[EditSite]) -> dict[Changeset, list[EditSite]]:
    grouped = defaultdict(list)
    for site in sites:
        grouped[site.changeset].append(site)
    return grouped


def _files(sites: Iterable[EditSite]) -> set[tuple[Changeset, str]]:
    return {(site.changeset, site.path) for site in sites}


def _id_of(key: Key) -> str:
    return digest("\n".join(key))[:_ID_LENGTH]


def _changed_lines(block: LineEdit) -> Iterator[LineEdit]:
    """Pair the changed lines of an uneven block, each by the half that it keeps."""
    if not block.old or not block.new or block.old.count("\n") == block.new.count("\n"):
        return
    new_lines = lines_of(block.new)
    for offset, before in enumerate(lines_of(block.old)):
        code = before.strip()
        half = max(len(code) // 2, _SHORTEST_HALF)
        first, last = code[:half], code[-half:]
        if len(code) < half or (first not in block.new and last not in block.new):
            continue
        alike = [after for after in new_lines if after.lstrip().startswith(first) or after.rstrip().endswith(last)]
        if len(alike) == 1 and _frame(before) == _frame(alike[0]):
            yield LineEdit(block.start + offset, before, alike[0])


def _frame(line: str) -> tuple[int, int]:
    """Measure a line's indentation and open brackets. If those change, it is broken without the rest of its block."""
    return len(line) - len(line.lstrip()), sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
