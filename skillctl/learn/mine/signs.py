"""What a fix's edits and commit messages say about whether it is a lasting convention.

Each sign is from 0 to 1, and its weight is what it adds to the log-odds. The weights were tuned on
model-labelled fixes of real histories; `benchmarks/mine_quality.py` measures them on others.
"""

import re
from collections import Counter
from collections.abc import Callable
from math import fsum
from posixpath import dirname
from statistics import fmean

from skillctl.learn.mine.changes import file_type
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.edits import EditShape, words_in
from skillctl.learn.mine.head_files import HeadFiles
from skillctl.learn.mine.linters import names_a_check
from skillctl.learn.mine.sites import EditSite
from skillctl.learn.mine.summary import is_announced

Swap = tuple[tuple[str, ...], tuple[str, ...]]
"""The tokens that an edit removes, and those that it adds."""

_HALF_LIFE_SECONDS = 5 * 365 * 24 * 3600
_PREFERENCE = re.compile(
    r"\b(use|using|prefer|instead|avoid|always|missing|consistent|standardi[sz]|idiom|style|simplif|moderni[sz]"
    r"|unnecessary|unneeded|redundant|useless)",
    re.IGNORECASE,
)
_TRANSITION = re.compile(
    r"\b(renam|mov(e|ing)|split|extract|reorgani[sz]|migrat|bump|upgrad|drop|deprecat)", re.IGNORECASE
)
_IMPORT = re.compile(r"""\s*(import|from|use|using|package|#include)\s|\s*"[\w./-]+"\s*$""")
_DECLARED = re.compile(r"\b(?:def|class|func|fn|function|interface|struct|enum|module|package)\s+(\w+)")
_COMPOUND = re.compile(r"[a-z](_[a-z]|[A-Z])")
_SETTINGS = frozenset({"yml", "yaml", "toml", "ini", "cfg", "txt", "json", "mod", "gradle", "kts"})


def weigh_signs(cluster: Cluster, head_files: HeadFiles, now: int, made: Counter[Swap]) -> float:
    """Sum the signs that need no search of the code. `made` counts the edits of the whole history."""
    sample = cluster.sample
    removed, added = map(words_in, cluster.core)

    def share(holds: Callable[[EditSite], object]) -> float:
        return fmean([bool(holds(site)) for site in sample])

    def said(is_in: Callable[[str], object]) -> float:
        commits = cluster.by_changeset.items()
        return sum(len(sites) for commit, sites in commits if is_in(commit.origin.correction)) / len(cluster.sites)

    signs = (
        # A rule applies all over a project, to lines that have little else in common.
        (1.5, saturated(len({dirname(site.path) for site in sample}), 3)),
        (1.1, saturated(len(cluster.sites), 15)),
        (0.7, len({site.edit.old.strip() + site.edit.new.strip() for site in sample}) / len(sample)),
        (1.2, regularity(cluster)),
        (0.4, share(lambda site: not _wavers(site.shape, made))),
        # It is still how the team writes.
        (1.4, min(3 * share(lambda site: _survives(site, head_files)), 1)),  # lines change for other reasons too
        (1.3, recency(cluster.main.time, now)),
        # People set out to make it, and said why.
        (1.5, evidence(cluster)),
        (0.4, is_announced(cluster)),
        (1.5, said(lambda subject: _PREFERENCE.search(subject) or names_a_check(subject))),
        (0.7, said(names_a_check)),
        (-0.7, said(_TRANSITION.search)),
        # A name of the project's own has changed, and the old one no longer works.
        (-1.0, bool(added) and any(map(_COMPOUND.search, removed))),
        (-0.7, any(map(_renames_a_declaration, sample))),
        # It is a side effect of some other change.
        (-1.8, share(lambda site: _IMPORT.match(site.edit.old or site.edit.new))),
        (-1.3, share(lambda site: file_type(site.path) in _SETTINGS)),
        (-1.1, share(lambda site: site.shape.whole_lines)),
        (-0.8, "".join(removed + added).isdecimal()),
    )
    return fsum(weight * sign for weight, sign in signs)


def evidence(cluster: Cluster) -> float:
    """Weigh a fix's files, each by how much its commit was about the fix."""
    return saturated(fsum(min(2 * cluster.focus(changeset), 1) for changeset, _ in cluster.files), 4)


def saturated(amount: float, half: float) -> float:
    """Map an amount to between 0 and 1, with `half` in the middle: 300 files teach little more than 30."""
    return amount / (amount + half)


def recency(time: int, now: int) -> float:
    return float(0.5 ** (max(now - time, 0) / _HALF_LIFE_SECONDS))


def invented_words(cluster: Cluster, site: EditSite) -> list[str]:
    """List the words that only this edit brings in. A rule can copy a word from the path, but can't think one up."""
    at_hand = site.path.lower()
    return [word for word in site.shape.added_words if word not in cluster.core[1] and word.lower() not in at_hand]


def regularity(cluster: Cluster) -> float:
    """Measure how alike the edits are: 1 where all are the same."""

    def strays(site: EditSite) -> float:
        lost = [word for word in site.shape.removed_words if word not in cluster.core[0]]
        return len(invented_words(cluster, site)) / 2 + len(lost) / 16

    return fmean([1 / (1 + strays(site)) for site in cluster.sample])


def _wavers(shape: EditShape, made: Counter[Swap]) -> bool:
    """Say whether an edit was often made in reverse too, as a choice made case by case is."""
    is_swap = bool(shape.removed_words and shape.added_words)
    return is_swap and 4 * made[shape.added, shape.removed] >= made[shape.removed, shape.added]


def _survives(site: EditSite, head_files: HeadFiles) -> bool:
    longest = max(site.edit.new.split("\n"), key=len)
    return not longest.strip() or head_files.has_line(file_type(site.path), longest)


def _renames_a_declaration(site: EditSite) -> bool:
    return any(name in site.shape.removed_words for name in _DECLARED.findall(site.edit.old))
