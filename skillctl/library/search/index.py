"""The search index, on tantivy: one document for each skill."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

import tantivy
from tantivy import Occur, Query

from skillctl._core.text import digest
from skillctl.library.analysis import SkillAnalysis
from skillctl.library.database import DamagedStore
from skillctl.library.search import terms
from skillctl.library.search.description import purpose

SUMMARY, HEADINGS, BODY, REFERENCES = "summary", "headings", "body", "references"
_NAME = "name"
_FAMILY = "family"
"""What the copies of a skill have in common, even once their bodies drift apart: the name and description."""
_PLACE = "place"
"""Orders directories by length. Of equally good copies, the one with the shortest path is likely the original."""
_MOST_COPIES = 50
_ANALYZER = "skill_text"
_HEAP_BYTES = 128_000_000
_HASH_BITS = 48

_Hit = tuple[float, tantivy.DocAddress]


class Found(NamedTuple):
    directory: str
    name: str
    family: int
    score: float


class Writer:
    def __init__(self, writer: tantivy.IndexWriter) -> None:
        self._writer = writer

    def add(self, skill: SkillAnalysis) -> None:
        if skill.problem:
            return
        document = tantivy.Document()
        document.add_text("folder", skill.directory)  # a key; no query ever scores it
        document.add_text(SUMMARY, terms.spaced(f"{skill.name}\n{purpose(skill.description)}"))
        document.add_text(HEADINGS, terms.spaced(skill.headings))
        document.add_text(BODY, terms.spaced(skill.text))
        document.add_text(REFERENCES, terms.spaced(skill.references))
        document.add_bytes(_NAME, skill.name.encode())
        document.add_unsigned(_FAMILY, _hash(f"{skill.name}\n{skill.description or skill.text}"))
        document.add_unsigned(_PLACE, len(skill.directory) << _HASH_BITS | _hash(skill.directory))
        self._writer.add_document(document)

    def remove(self, directory: str) -> None:
        self._writer.delete_documents_by_term("folder", directory)


class Index:
    def __init__(self, path: Path) -> None:
        self._schema = _schema()
        with _as_damage():
            self._searcher = _open(path).searcher()
        self.size = self._searcher.num_docs
        self._frequencies: dict[tuple[str, str], int] = {}

    def frequency(self, field: str, term: str) -> int:
        """Count the skills that have a term in a field. Until segments merge, replaced versions count too."""
        if (field, term) not in self._frequencies:
            with _as_damage():
                self._frequencies[field, term] = min(self._searcher.doc_freq(field, term), self.size)
        return self._frequencies[field, term]

    def search(self, weights: Mapping[str, float], fields: Mapping[str, float], limit: int) -> list[Found]:
        """Return the best skills by BM25, and of each family only the best.

        The query is built from terms and never parsed, so no task can be syntax.
        """
        clauses = [
            (Occur.Should, Query.boost_query(Query.term_query(self._schema, field, term, "freq"), weight * boost))
            for field, boost in fields.items()
            for term, weight in weights.items()
        ]
        with _as_damage():
            hits = self._searcher.search(Query.boolean_query(clauses), limit * _MOST_COPIES, count=False).hits
            best = self._best_of_families(hits, limit)
            documents = [(self._searcher.doc(address), family, score) for family, (score, address) in best.items()]
        return [Found(one["folder"][0], one[_NAME][0].decode(), family, score) for one, family, score in documents]

    def _best_of_families(self, hits: Sequence[_Hit], limit: int) -> dict[int, _Hit]:
        addresses = [address for _, address in hits]
        families, places = (self._searcher.fast_field_values(field, addresses) for field in (_FAMILY, _PLACE))
        best: dict[int, _Hit] = {}
        # The engine's sums differ in their last digits with the order of the documents.
        for at in sorted(range(len(hits)), key=lambda at: (-round(hits[at][0], 3), places[at])):
            best.setdefault(cast("int", families[at]), hits[at])
        return dict(islice(best.items(), limit))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Open a writer that commits on success. Afterwards nothing writes to the directory any more."""
    path.mkdir(exist_ok=True)
    with _as_damage():
        # One thread keeps up with the analysis, and gives the same index for the same skills.
        writer = _open(path).writer(_HEAP_BYTES, num_threads=1)
    try:
        yield Writer(writer)
        with _as_damage():
            writer.commit()
    finally:
        with _as_damage():
            writer.wait_merging_threads()


def _hash(text: str) -> int:
    return int(digest(text)[: _HASH_BITS // 4], 16)


def _open(path: Path) -> tantivy.Index:
    index = tantivy.Index(_schema(), str(path))
    index.config_reader("manual")
    index.register_tokenizer(_ANALYZER, terms.analyzer())
    return index


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("folder", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field(_NAME, stored=True, indexed=False)
    for field in (_FAMILY, _PLACE):
        builder.add_unsigned_field(field, fast=True)
    for field in (SUMMARY, HEADINGS, BODY, REFERENCES):
        builder.add_text_field(field, tokenizer_name=_ANALYZER, index_option="freq")
    return builder.build()


@contextmanager
def _as_damage() -> Iterator[None]:
    """Raise tantivy's failures as a damaged store.

    tantivy reports a bad file as ValueError, or as a Rust panic, whose class can't be imported.
    """
    try:
        yield
    except BaseException as error:
        if isinstance(error, ValueError) or type(error).__name__ == "PanicException":
            raise DamagedStore(error) from None
        raise
