"""The sections of a skill's referenced files that say what a task asks, and the skill itself doesn't."""

from skillctl.library.search.ranking import matches_in, score
from skillctl.library.search.reading import TYPICAL_SECTION_TERMS, Reading, analysed
from skillctl.skills.sections.section import Section

_TYPICAL_FILE_TERMS = 1000
_FILES = 2


def best_references(reading: Reading) -> list[Section]:
    """Find the best section of each of the best files, if it matches the task better than any of SKILL.md."""
    weights = reading.query.weights
    files = {
        path: score(matches_in(words, weights, _TYPICAL_FILE_TERMS), weights)
        for path, words in reading.reference_words.items()
    }
    to_beat = max((score(matches, weights) for matches in reading.sections), default=0)
    found = []
    for path in sorted(files, key=files.__getitem__, reverse=True)[:_FILES]:
        graph, sections = analysed(reading.references[path], path)
        scores = [score(matches_in(words, weights, TYPICAL_SECTION_TERMS), weights) for words in sections]
        if max(scores, default=0) > to_beat:
            found.append(graph.sections[scores.index(max(scores))])
    return found
