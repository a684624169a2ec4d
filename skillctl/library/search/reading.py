"""A ranked skill, read against the task. Only the few best are ever read, so nothing is analysed ahead of time."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from skillctl.library.database import DamagedStore, StoredSkill
from skillctl.library.references import referenced_texts
from skillctl.library.search.query import WeightedQuery
from skillctl.library.search.ranking import Matches, SearchHit, matches_in
from skillctl.library.search.terms import terms
from skillctl.library.sources import SKILL_MD, has_references
from skillctl.skills.sections.graph import SectionGraph, build_graph

TYPICAL_SECTION_TERMS = 50


@dataclass(frozen=True)
class Reading:
    hit: SearchHit
    skill: StoredSkill
    query: WeightedQuery
    root: Path | None
    """Where its references lie. None for a store whose skills are gone."""

    @cached_property
    def graph(self) -> SectionGraph:
        graph = analysed(self.skill.text)[0]
        if self.skill.uses and tuple(section.span[1] for section in graph.sections) != self.skill.ends:
            raise DamagedStore("another release cut its skills into other sections")
        return graph

    @cached_property
    def sections(self) -> tuple[Matches, ...]:
        weights = self.query.weights
        return tuple(matches_in(words, weights, TYPICAL_SECTION_TERMS) for words in analysed(self.skill.text)[1])

    @cached_property
    def references(self) -> dict[str, str]:
        if self.root is None or (self.skill.stamp and not has_references(self.skill.stamp)):
            return {}
        return referenced_texts(self.root / self.skill.directory, self.skill.text)

    @cached_property
    def reference_words(self) -> dict[str, list[str]]:
        return {path: _words(text) for path, text in self.references.items()}


_words = lru_cache(maxsize=256)(terms)


@lru_cache(maxsize=128)  # a server is asked about the same skills again and again
def analysed(text: str, path: str = SKILL_MD) -> tuple[SectionGraph, list[list[str]]]:
    """Return a file's graph, and the terms of each section."""
    graph = build_graph(text, path)
    return graph, [terms(section.text) for section in graph.sections]
