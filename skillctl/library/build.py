"""Building a store from nothing."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from skillctl._core.findings import Finding
from skillctl._core.progress import Progress
from skillctl.library import sources
from skillctl.library.analysis import SkillAnalysis, Unreadable, analyse_file
from skillctl.library.compress.mine import Demoted, mine
from skillctl.library.search import index
from skillctl.library.store import Store
from skillctl.library.workers import mapper

RELEASE = 2
"""Raise this when sections, shapes or terms change, so that stores from before are built again."""


def build(store: Store, root: Path, folders: Iterable[str], demoted: Demoted, progress: Progress) -> list[Finding]:
    """Returns a warning for each skill that could not be read."""
    ordered = sorted(folders)
    skills: list[SkillAnalysis] = []
    warnings = []
    with _without_full_collections(), store.replaced() as database:
        with mapper(len(ordered)) as map_all, index.writing(store.index_path(database)) as writer:
            for skill in progress(map_all(partial(analyse_file, root), ordered), "Reading skills", len(ordered)):
                if isinstance(skill, Unreadable):
                    warnings.append(unreadable(root, skill))
                else:
                    writer.add(skill)
                    skills.append(skill)
            mined = mine(skills, demoted, map_all=map_all, progress=progress)
        for macro in mined.macros.values():
            database.add_macro(macro)
        for skill in progress(skills, "Storing", len(skills)):
            database.add_skill(skill, mined.uses[skill.folder])
        database.set_facts(release=RELEASE, root=str(root), demoted=demoted.key, patched=False)
    return warnings


@contextmanager
def _without_full_collections() -> Iterator[None]:
    """A build keeps millions of small tuples, and the collector would walk them again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0], thresholds[1], 1_000_000)  # young garbage is still collected
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def unreadable(root: Path, skill: Unreadable) -> Finding:
    return sources.left_out(str(root / skill.folder / sources.SKILL_MD), skill.reason, "Fix the file, or remove it.")
