"""Text that a repository's history removed for privacy."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from skillctl._core import layout
from skillctl._core.repository import Project
from skillctl.checks.screen.dictionary import is_ordinary_word, may_be_a_name
from skillctl.checks.screen.personal import find_personal_data
from skillctl.checks.screen.secrets import find_secrets
from skillctl.checks.screen.topics import PRIVATE_TOPIC
from skillctl.checks.screen.values import Strength, strength_of

_ANNOUNCES_A_SCRUB = re.compile(
    r"""scrub | redact | (?:an|pseud)onymi[sz] | de-?identif | \b(?:pii|phi|gdpr|ccpa|hipaa|nda)\b | privacy
    | \blegal\b | \bcompliance\b | \b(?:not|n't|stop|avoid|never)\ (?:expos|leak|publish|disclos|reveal|nam)(?:e|ing)?\b
    | \b(?:placeholders?|dummy|fake|made-up|fictional|synthetic)\b [^\n]{0,40} \b(?:real|actual)\b
    | \b(?:real|actual)\b [^\n]{0,40} \b(?:placeholders?|dummy|fake|made-up|fictional|synthetic)\b
    | confidential | (?<!case.)\bsensitive | \bleaked\b | to\ be\ forgotten | erasure | data\ protection
    | (?:accidental|mistaken)ly\ (?:commit|push|publish|check) | (?:not|never|n't)\ (?:have\ been|be)\ (?:commit|public)
    | \b (?: remov | delet | drop | strip | purg | eras | wip | replac | mask | hid | sanit | clean
         | rotat | revok | tak )
      [^\n]{0,40}? \b (?: secrets | credentials? | passwords? | api\ keys? | personal | phone
        | (?:private|real|internal|production|prod|user|staff|contact) \ (?:\w+\ )?
          (?:data|info\w*|details|names|hosts?\w*)
        | (?:customer|client|patient|employee) (?:s|'s|s')? \ (?:\w+\ )? (?:data|info\w*|details|names?|records?|list)
        | customers? | patients? | employees? | e-?mail\ address\w* ) \b
    | 脱敏 | 隐私 | 敏感(?:信息|数据) | 个人信息 | 匿名化 | (?:删除|移除|去掉|清除).{0,8}(?:客户|密码|密钥|手机号)""",
    re.VERBOSE | re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]{3,}")
_FULL_NAME = re.compile(r"\b(?=(([A-Z][a-zß-ÿ]+) ([A-Z][a-zß-ÿ]+))\b)")
_LITERAL = re.compile(r"""["']([^\s"']{16,200})["']""")
_LABELLED_VALUE = re.compile(
    r"""(?<![a-z]) (?: owner | customer | client | patient | employee | contact | tenant | company | account | person
    | (?:user|first|last|full|sur).?name ) s? (?:.?(?:name|id))? ["']? [ ]? [:=] [ ]?
    (?: ["']([^\n"']{3,80})["'] | (?<=:[ ])((?-i:[A-Z])[a-z]{2,40})$ )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_PRIVATE_HOST = re.compile(
    r"""(?<![\w.-]) (?: (?:10\.\d{1,3} | 172\.(?:1[6-9]|2\d|3[01]) | 192\.168) \.\d{1,3}\.\d{1,3}
    | (?<=["'/@]) (?:[a-z0-9-]{1,63}\.){1,6} (?:internal|corp|intranet|lan) ) (?![\w.-])""",
    re.VERBOSE,
)
_SHORTEST_LINE = 8
_WITH_MAGIC = {"GIT_LITERAL_PATHSPECS": "0"}
_PATCHES = ("--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--format=")
_LOG = ("log", "--no-show-signature", "--no-notes", "--no-follow", "--encoding=UTF-8")


@dataclass(frozen=True)
class Removal:
    """What an edit took out of a file."""

    lines: frozenset[str]
    words: frozenset[str]

    @classmethod
    def between(cls, old: str, new: str) -> "Removal":
        words = frozenset(_WORD.findall(old)) - frozenset(_WORD.findall(new))
        return cls(frozenset(line for line in _lines(old) if not words.isdisjoint(_WORD.findall(line))), words)

    def quoted_in(self, text: str) -> set[str]:
        """Find its lines in `text`, and those of its words that could identify someone."""
        words = self.words.intersection(_WORD.findall(text))
        return {*self.lines.intersection(_lines(text)), *filter(_could_identify, words)}


def announces_a_scrub(message: str) -> bool:
    return bool(_ANNOUNCES_A_SCRUB.search(message))


@dataclass(frozen=True)
class History:
    """The history of `tip`, without skillctl's own directories, which only quote the repository."""

    project: Project
    tip: str

    def scrubbed_in(self, text: str, more: Iterable[Removal] = ()) -> set[str]:
        """Find the parts of `text` that were removed for privacy, by the commits' messages or by their own look."""
        announced = {piece for removal in (self._scrubbed, *more) for piece in removal.quoted_in(text)}
        gone = self._gone(announced | set(_private_looking(text)))
        return gone & announced or (gone if self._ever_had(gone) else set())

    def is_scrub(self, old: str, new: str, message: str) -> bool:
        """Check whether an edit, made with this message, took out private text that no file has today."""
        pieces = {old[hit.start : hit.end] for hit in find_personal_data(old)}
        if announces_a_scrub(message):
            pieces |= Removal.between(old, new).quoted_in(old)
        return bool(self._gone(pieces))

    def _gone(self, pieces: Collection[str]) -> set[str]:
        """Select the pieces that no file has today."""
        if not pieces:
            return set()
        arguments = ("grep", "-h", "--no-color", "--text", "-F", "-f", "-", self.tip, *self._paths)
        wanted = "\n".join(pieces).encode(errors="replace")
        present = self.project.git.attempt(*arguments, stdin=wanted, env=_WITH_MAGIC)[1].decode(errors="replace")
        return {piece for piece in pieces if piece not in present}

    def _ever_had(self, pieces: Collection[str]) -> bool:
        if not pieces:
            return False
        pattern = "|".join(re.sub(r"[][.^$*+?(){}|\\]", r"\\\g<0>", piece) for piece in sorted(pieces))
        arguments = (*_LOG, "-1", "--format=%H", "--no-textconv", f"-G{pattern}", self.tip, *self._paths)
        return bool(self.project.git.text(*arguments, env=_WITH_MAGIC))

    @cached_property
    def _scrubbed(self) -> Removal:
        git = self.project.git
        entries = (
            entry.partition("\n") for entry in git.text(*_LOG, "--format=%x00%H%n%B", self.tip, "--").split("\0")
        )
        commits = "\n".join(commit for commit, _, message in entries if announces_a_scrub(message))
        # A merge counts with all that it brought in, as only the pull request's title may say why.
        arguments = (*_LOG, *_PATCHES, "-m", "--first-parent", "--no-walk", "--stdin", *self._paths)
        patches = git.run(*arguments, stdin=commits.encode(), env=_WITH_MAGIC) if commits else b""
        removals = [removed_by(patch) for patch in patches.decode(errors="replace").split("\ndiff --git ")]
        return Removal(
            frozenset().union(*(one.lines for one in removals)), frozenset().union(*(one.words for one in removals))
        )

    @property
    def _paths(self) -> Sequence[str]:
        own = {layout.AGENTS, self.project.settings.skills_dir} - {"."}
        return ["--", ".", *(f":(exclude,literal){directory}" for directory in own)]


def removed_by(patch: str) -> Removal:
    lines = patch.partition("@@")[2].split("\n")
    old, new = ("\n".join(line[1:] for line in lines if line.startswith(sign)) for sign in "-+")
    return Removal.between(old, new)


def _lines(text: str) -> Iterator[str]:
    """Yield the lines without the margin of a diff or a quotation."""
    return (bare for line in text.splitlines() if len(bare := line.strip("+-> \t\0")) >= _SHORTEST_LINE)


def _could_identify(word: str) -> bool:
    return not word.isalpha() or (may_be_a_name(word) if word.istitle() else not is_ordinary_word(word))


def _private_looking(text: str) -> Iterator[str]:
    """Yield what may be private though no commit says so, such as personal data, names and opaque literals."""
    hits = (*find_personal_data(text), *find_secrets(text))  # those secrets that `screen` only warned of
    yield from (line for hit in hits for line in text[hit.start : hit.end].splitlines() if line)
    yield from (name for name, *words in _FULL_NAME.findall(text) if all(map(may_be_a_name, words)))
    yield from (value for value in _LITERAL.findall(text) if strength_of(value) is Strength.RANDOM)
    values = (quoted or bare for quoted, bare in _LABELLED_VALUE.findall(text))
    yield from (word for value in values for word in _WORD.findall(value) if _could_identify(word))
    yield from (match[0] for pattern in (_PRIVATE_HOST, PRIVATE_TOPIC) for match in pattern.finditer(text))
