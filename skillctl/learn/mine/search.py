"""Finding forms in today's files, and in all that commits wrote and erased."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice

from skillctl.learn.mine.changes import file_type
from skillctl.learn.mine.forms import Form
from skillctl.learn.mine.head_files import HeadFiles
from skillctl.learn.mine.log import FileDiff
from skillctl.learn.mine.relapses import Revision
from skillctl.learn.mine.sites import FileChurn
from skillctl.learn.mine.word_index import WordIndex
from skillctl.skills.fix.generated import is_generated

_HEADER_BYTES = 2000


class PresentCode:
    """The files of HEAD, indexed for some words in each type of file."""

    def __init__(self, head_files: HeadFiles, words: Mapping[str, set[str]]) -> None:
        self._texts = {kind: list(head_files.files(kind).values()) for kind in words}
        self._indexes = {kind: WordIndex(map(str.encode, self._texts[kind]), words[kind]) for kind in words}

    def count(self, form: Form, most: int) -> int:
        return sum(1 for _ in islice(chain.from_iterable(map(form.places, self._candidates(form))), most))

    def has_words_of(self, form: Form) -> bool:
        return any(self._candidates(form))

    def files_with(self, word: str, kinds: Iterable[str]) -> int:
        return sum(len(self._indexes[kind].having([word])) for kind in kinds)

    def _candidates(self, form: Form) -> Iterator[str]:
        return (self._texts[kind][at] for kind in form.kinds for at in self._indexes[kind].having(form.pattern.words))


class PastCode:
    """A history's churn, indexed for some words as each type of file is first asked for."""

    def __init__(self, churn: Sequence[FileChurn], words: Mapping[str, set[str]]) -> None:
        self._words = words
        self._by_path: dict[str, list[FileChurn]] = defaultdict(list)
        self._by_kind: dict[str, list[FileChurn]] = defaultdict(list)
        for item in churn:
            self._by_path[item.diff.path].append(item)
        for path, items in self._by_path.items():
            if not any(diff.is_new and _starts_generated(diff) for _, diff in items):
                self._by_kind[file_type(path)] += items
        self._index = cache(self._make_index)

    def gains(self, form: Form, after: int) -> Iterator[tuple[Revision, int]]:
        """Yield how often each file gained a form, less how often it lost it, in commits later than order `after`."""
        touched = []
        for kind in form.kinds:
            items = self._by_kind[kind]
            touched += [items[at] for at in self._index(kind).having(form.pattern.words)]
        later = [item for item in touched if item.revision.order > after]
        written = [form.count(item.diff.written) for item in later]
        writers = {item.revision for item, count in zip(later, written, strict=True) if count}
        for item, count in zip(later, written, strict=True):
            if item.revision in writers:  # the other commits can only have lost it
                yield item.revision, count - form.count(item.diff.erased)

    def writer_of(self, lines: str, path: str, before: int) -> Revision | None:
        """Find the last commit before order `before` that wrote these lines in a file, or without lines, the file."""
        wanted = lines.strip()
        first = wanted.partition("\n")[0].encode()
        for revision, diff in self._by_path[path]:
            if revision.order >= before or first not in diff.hunks:
                continue
            if diff.written.count(wanted) > diff.erased.count(wanted) if wanted else diff.is_new:
                return revision
        return None

    def _make_index(self, kind: str) -> WordIndex:
        return WordIndex((diff.hunks for _, diff in self._by_kind[kind]), self._words[kind])


def _starts_generated(diff: FileDiff) -> bool:
    return is_generated(diff.hunks[:_HEADER_BYTES].partition(b"\n")[2])
