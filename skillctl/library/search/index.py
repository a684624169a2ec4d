"""The search index, on tantivy: one document for each skill."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import tantivy
from tantivy import Occur, Query

from skillctl.library.analysis import SkillAnalysis, checksum
from skillctl.library.database import DamagedStore
from skillctl.library.search import terms
from skillctl.library.search.description import purpose

SUMMARY, HEADINGS, BODY, REFERENCES = "summary", "headings", "body", "references"
_LABEL = "label"
"""What ranking needs of a skill, so that it reads none from the database."""
_ANALYZER = "skill_text"
_HEAP_BYTES = 128_000_000


class Found(NamedTuple):
    directory: str
    name: str
    checksum: str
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
        document.add_bytes(_LABEL, f"{checksum(skill.data)} {skill.name}".encode())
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
        """Return the best skills by BM25. The query is built from terms and never parsed, so no task can be syntax."""
        clauses = [
            (Occur.Should, Query.boost_query(Query.term_query(self._schema, field, term, "freq"), weight * boost))
            for field, boost in fields.items()
            for term, weight in weights.items()
        ]
        with _as_damage():
            hits = self._searcher.search(Query.boolean_query(clauses), limit, count=False).hits
            documents = [(self._searcher.doc(address), score) for score, address in hits]
        labels = ((one["folder"][0], *one[_LABEL][0].decode().split(" ", 1), score) for one, score in documents)
        return [Found(directory, name, digest, score) for directory, digest, name, score in labels]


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


def _open(path: Path) -> tantivy.Index:
    index = tantivy.Index(_schema(), str(path))
    index.config_reader("manual")
    index.register_tokenizer(_ANALYZER, terms.analyzer())
    return index


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("folder", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field(_LABEL, stored=True, indexed=False)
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
