"""The paths, commands and symbols that a line of Markdown names."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from skillctl.checks.lint.pages import lines_holding
from skillctl.checks.lint.stale.definitions import Subject

# Brackets are part of a path in some web frameworks: app/(shop)/[id]/page.tsx.
_SEGMENT = r"(?:[\w.@+-]++|(?:\[{1,2}[\w.]++\]{1,2}|\([\w-]++\))(?=/))"
_PATH = re.compile(
    rf"(?:\$\{{?\w*(?:PROJECT_DIR|ROOT)\}}?\"?/|\(mdc:|(?<![\w./:~$}}>@+\\-])(?<!(?<!\*)\*)@?+)"
    rf"(/?{_SEGMENT}(?:/{_SEGMENT})*+/?+)(?:(?<=/)|(?![{{<$\\]|\*(?!\*)))",
    re.ASCII,
)
_DELIMITED = re.compile(r"`([^`\n]++)`|\]\(([^()#\s]++)[)#]")
_RUNNER = re.compile(r"(?<![\w./-])(make|just|npm|pnpm|yarn|bun) ([^`#|;&<>()\n]*+)")
_WORD = re.compile(r"\S++")
_PLACE_OPTIONS = frozenset({"-C", "-f", "-F", "-w", "--cwd", "--dir", "--directory", "--file", "--filter", "--prefix"})
_PLACE_WORDS = _PLACE_OPTIONS | {"--workspace", "workspace"}
_CHANGES_DIRECTORY = re.compile(r"\bcd +(\S+)")
_OWN_COMMANDS = """add audit ci clean create dedupe dlx exec info init install link list outdated pack prune publish
    rebuild remove setup update upgrade version why"""
_BUILT_IN = {runner: frozenset(_OWN_COMMANDS.split()) for runner in ("pnpm", "yarn")}
_BUILT_IN["bun"] = _BUILT_IN["pnpm"] | {"build", "test"}
_IDENTIFIER = re.compile(r"(?<![\w/$-])[A-Za-z_]\w*+(?![/-])(\()?", re.ASCII)
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[^_]_[^_]")
_BETWEEN_WORDS = (string.punctuation.replace("_", "") + string.whitespace).encode() + bytes(range(0x80, 0x100))
_TO_WORDS = bytes.maketrans(_BETWEEN_WORDS, b" " * len(_BETWEEN_WORDS))
_FEW = 24


class Mention(NamedTuple):
    subject: Subject
    name: str
    start: int
    """Where `name` is written."""
    place: str | None = None
    """The directory or workspace that a command says it runs in."""
    is_shorthand: bool = False
    """`yarn NAME`, which runs a dependency's program if there is no such script."""

    @property
    def end(self) -> int:
        return self.start + len(self.name)


class NameFinder:
    """Finds which of many names a page holds, far sooner than the page could be parsed."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = {name.encode(errors="replace"): name for name in names}
        self._words = {name: set(words_in(name)) for name in self._names if len(names) > _FEW}
        counts = Counter(word for words in self._words.values() for word in words)
        self._by_rarest_word: dict[bytes, list[bytes]] = defaultdict(list)
        for name, words in self._words.items():
            self._by_rarest_word[min(words, key=counts.__getitem__, default=b"")].append(name)

    def find(self, data: bytes) -> list[str]:
        likely: Iterable[bytes] = self._names
        if self._words:
            words = set(words_in(data))
            likely = (name for word in words & self._by_rarest_word.keys() for name in self._by_rarest_word[word])
            likely = (name for name in likely if self._words[name] <= words)
        return [self._names[name] for name in likely if name in data]


def mentions_of(text: str, subject: Subject, names: Collection[str]) -> Iterator[Mention]:
    """Yield the mentions of one kind on the lines that hold one of `names`."""
    read = {Subject.PATH: _paths, Subject.SYMBOL: _symbols}.get(subject, _commands)
    lines = lines_holding(text, names)
    return (mention for line in lines for mention in read(text, *line) if mention.subject is subject)


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_TO_WORDS).split()


def is_distinctive(symbol: str) -> bool:
    """Whether a name is made of several words, and so is hardly English or another library's."""
    return _COMPOUND.search(symbol) is not None


def _paths(text: str, start: int, end: int) -> Iterator[Mention]:
    for match in _PATH.finditer(text, start, end):
        if name := match[1].rstrip("."):
            yield Mention(Subject.PATH, name, match.start(1))
    # Only a code span or a link shows where a name with spaces or in another script begins and ends.
    for match in _DELIMITED.finditer(text, start, end):
        name = match[1] or match[2]
        if " " in name or not name.isascii():
            yield Mention(Subject.PATH, name, match.end() - 1 - len(name))


def _symbols(text: str, start: int, end: int) -> Iterator[Mention]:
    for match in _IDENTIFIER.finditer(text, start, end):
        name = match[0].removesuffix("(")
        if match[1] or is_distinctive(name):
            yield Mention(Subject.SYMBOL, name, match.start())


def _commands(text: str, start: int, end: int) -> Iterator[Mention]:
    for command in _RUNNER.finditer(text, start, end):
        runner, operands = command[1], []
        moved = _CHANGES_DIRECTORY.search(text, start, command.start())
        place = moved[1] if moved else None
        words = _WORD.finditer(text, *command.span(2))
        for word in words:
            option, _, value = word[0].partition("=")
            if option in _PLACE_WORDS and (runner, option) != ("pnpm", "-w"):
                place = value or next(words, word)[0]
            elif option == "--":
                break
            elif not option.startswith("-") and "=" not in word[0]:
                operands.append(word)
        yield from _run_by(runner, operands, place)


def _run_by(runner: str, operands: list[re.Match[str]], place: str | None) -> Iterator[Mention]:
    if runner in ("make", "just"):
        subject, run = (Subject.TARGET, operands) if runner == "make" else (Subject.RECIPE, operands[:1])
        yield from (Mention(subject, word[0], word.start(), place) for word in run)
    elif len(operands) > 1 and operands[0][0] in ("run", "run-script"):
        yield Mention(Subject.SCRIPT, operands[1][0], operands[1].start(), place, is_shorthand=runner != "npm")
    elif operands:
        name = operands[0][0]
        if name in ("test", "start") if runner == "npm" else name not in _BUILT_IN[runner]:
            yield Mention(Subject.SCRIPT, name, operands[0].start(), place, is_shorthand=runner != "npm")
