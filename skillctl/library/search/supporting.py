"""The sections that support chosen operations without being part of their closure."""

from collections.abc import Iterator
from itertools import pairwise

from skillctl.library.search.excerpts import SectionExcerpt
from skillctl.skills.sections.classify import is_step
from skillctl.skills.sections.section import Section


def steps_before(excerpt: SectionExcerpt) -> Iterator[Section]:
    """What a chosen operation goes on from: the earlier steps of its procedure, nearest first."""
    for section in excerpt.sections:
        while section.role == "operation" and section.index and section.index - 1 not in excerpt.chosen:
            before = excerpt.graph.sections[section.index - 1]
            if not (section.continues or _are_steps(before, section)):
                break
            yield (section := before)


def surroundings(excerpt: SectionExcerpt) -> list[Section]:
    """Forward, the remaining steps, failures and outputs; backward, what the skill is for and the resources named."""
    sections = excerpt.graph.sections
    later: list[Section] = []
    for before, section in pairwise(sections):
        is_reached = before.index in excerpt.chosen or later[-1:] == [before]
        if is_reached and before.role == "operation" and (section.continues or _are_steps(before, section)):
            later.append(section)
    repairs = [repair for _, repair in excerpt.graph.repairs.edges(sorted(excerpt.chosen))]
    used = {name for section in excerpt.sections for name in section.resources}
    return [
        *later,
        *(sections[index] for index in repairs),
        *(section for section in sections if section.role == "output"),
        *[section for section in sections if section.role == "intent" and not section.is_frontmatter][:1],
        *(section for section in sections if section.role == "resource" and used.intersection(section.resources)),
    ]


def _are_steps(before: Section, after: Section) -> bool:
    is_numbered = all(is_step(section.title) or section.title[:1].isdigit() for section in (before, after))
    return is_numbered and before.trail[:-1] == after.trail[:-1]
