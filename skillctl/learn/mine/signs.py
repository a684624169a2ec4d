"""What a fix's edits and commit messages say about whether it is a lasting convention.

Each sign is from 0 to 1, and its weight is what it adds to the log-odds. The weights are a logistic regression on
model-labelled fixes of real histories; `benchmarks/mine_quality.py` measures them on others.
"""

import re
from collections.abc import Callable
from math import fsum
from posixpath import dirname
from statistics import fmean

from skillctl.learn.mine.changes import file_type
from skillctl.learn.mine.clusters import Cluster, is_deliberate
from skillctl.learn.mine.edits import LineEdit, words_in
from skillctl.learn.mine.head_files import HeadFiles
from skillctl.learn.mine.linters import names_a_check
from skillctl.learn.mine.sites import Changeset, EditSite

_HALF_LIFE_SECONDS = 5 * 365 * 24 * 3600
_PREFERENCE = re.compile(
    r"\b(use|using|prefer|instead|avoid|always|missing|consistent|standardi[sz]|idiom|style|simplif|moderni[sz]"
    r"|unnecessary|unneeded|redundant|useless|typo|spell|grammar|capitali[sz]|enforce|convention|clean ?up|tidy|nit\b"
    r"|warning)",
    re.IGNORECASE,
)
_TRANSITION = re.compile(
    r"\b(renam|mov(e|ing)|split|extract|reorgani[sz]|migrat|bump|upgrad|drop|deprecat|breaking|release|transition"
    r"|port\b|api\b)|!:",
    re.IGNORECASE,
)
_ROUTINE = re.compile(r"^fix|\b(updat|remov)", re.IGNORECASE)
_IMPORT = re.compile(r"""\s*(import|from|use|using|package|#include)\s|\s*"[\w./-]+"\s*$""")
_SUPPRESSION = re.compile(
    r"noqa|nolint|nosec|pragma|SuppressWarnings|lint-disable|#!?\[(allow|expect)"
    r"|(type|ty): *ignore|(ts|phpstan|biome)-(ignore|expect)|(pyright|pylint|rubocop):"
)
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_CALLEE = re.compile(r"\b(\w+)!?\(")
_SETTINGS = frozenset({"yml", "yaml", "toml", "ini", "cfg", "txt", "json", "mod", "gradle", "kts", "xml"})
_PROSE = frozenset({"md", "mdx", "markdown", "rst", "adoc", "html", "txt"})


def weigh_signs(cluster: Cluster, head_files: HeadFiles, now: int) -> float:
    """Sum the signs that need no search of the code."""
    sample, commits = cluster.sample, cluster.by_changeset
    removed, added = map(words_in, cluster.core)

    def share(holds: Callable[[EditSite], object]) -> float:
        return fmean([bool(holds(site)) for site in sample])

    in_code = share(lambda site: file_type(site.path) not in _PROSE)
    is_one_word = len(cluster.core[0]) == len(cluster.core[1]) == len(removed) == len(added) == 1
    signs = (
        # A rule applies all over a project, to lines that have little else in common.
        (0.9, saturated(len({dirname(site.path) for site in sample}), 3)),
        (1.0, saturated(len(cluster.sites), 15)),
        (0.9, len({site.edit.old.strip() + site.edit.new.strip() for site in sample}) / len(sample)),
        (2.4, regularity(cluster)),
        # It is still how the team writes.
        (1.5, min(3 * share(lambda site: _survives(site, head_files)), 1)),  # lines change for other reasons too
        (0.4, recency(cluster.main.time, now)),
        # People set out to make it and said why, and others make it in passing.
        (0.5, evidence(cluster)),
        (0.4, cluster.focus(cluster.main)),
        (1.3, _said(cluster, _PREFERENCE.search)),
        (2.5, _said(cluster, names_a_check)),
        (-1.3, transition(cluster)),
        (-0.7, _said(cluster, _ROUTINE.search)),
        (0.7, fmean([not is_deliberate(commit, sites) for commit, sites in commits.items()])),
        # It prefers one way to another, unless only a name or a value changed.
        (0.7, bool(removed and added)),
        (1.0, share(lambda site: site.edit.old and callees(site.edit.new) - callees(site.edit.old))),
        (-0.8, is_one_word * in_code),
        (-0.8, share(lambda site: _changes_only_strings(site.edit)) * in_code),
        # It is a side effect of some other change.
        (-2.7, share(lambda site: _SUPPRESSION.search(site.edit.old + site.edit.new))),
        (-1.4, share(lambda site: _IMPORT.match(site.edit.old or site.edit.new))),
        (-1.3, share(lambda site: file_type(site.path) in _SETTINGS)),
        (-0.6, share(lambda site: site.shape.whole_lines)),
        (-1.1, share(lambda site: not site.edit.new)),
    )
    return fsum(weight * sign for weight, sign in signs)


def transition(cluster: Cluster) -> float:
    """Measure how much of a fix was made by commits that speak of a rename, a move or an upgrade."""
    return _said(cluster, _TRANSITION.search)


def callees(code: str) -> set[str]:
    return set(_CALLEE.findall(code))


def evidence(cluster: Cluster) -> float:
    """Weigh a fix's files, each by how much its commit was about the fix."""
    return saturated(fsum(purpose(cluster, changeset) for changeset, _ in cluster.files), 4)


def purpose(cluster: Cluster, changeset: Changeset) -> float:
    """Measure how much a commit was about a fix. Half of its edits count as all."""
    return min(2 * cluster.focus(changeset), 1)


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


def _said(cluster: Cluster, is_in: Callable[[str], object]) -> float:
    subjects = ((commit.origin.correction, len(sites)) for commit, sites in cluster.by_changeset.items())
    return sum(count for subject, count in subjects if is_in(subject)) / len(cluster.sites)


def _survives(site: EditSite, head_files: HeadFiles) -> bool:
    longest = max(site.edit.new.split("\n"), key=len)
    return not longest.strip() or head_files.has_line(file_type(site.path), longest)


def _changes_only_strings(edit: LineEdit) -> bool:
    return bool(edit.old and edit.new) and _STRING.sub("", edit.old).split() == _STRING.sub("", edit.new).split()
