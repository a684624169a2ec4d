"""The names that a file defines: make targets, just recipes, package scripts and symbols."""

import json
import posixpath
import re
from collections.abc import Iterator
from enum import StrEnum


class Subject(StrEnum):
    """What a reference names. The values are the words of messages."""

    PATH = "path"
    TARGET = "make target"
    RECIPE = "just recipe"
    SCRIPT = "package script"
    SYMBOL = "symbol"


MANIFESTS = {
    "Makefile": Subject.TARGET,
    "makefile": Subject.TARGET,
    ".mk": Subject.TARGET,
    "justfile": Subject.RECIPE,
    "Justfile": Subject.RECIPE,
    ".just": Subject.RECIPE,
    "package.json": Subject.SCRIPT,
}
"""By how the file's name ends."""
_LANGUAGES = "c cc cjs cpp cs dart ex go h hpp java js jsx kt lua mjs mts php py rb rs scala sh swift ts tsx"
SOURCE_SUFFIXES = tuple(f".{suffix}" for suffix in _LANGUAGES.split())

_TARGETS = re.compile(r"^([\w./%][\w./% -]*+)::?(?![:=])", re.MULTILINE)
_RECIPE = re.compile(r"^(?:alias ([\w-]++) *+:=|@?([\w-]++)[^:\n]*+:(?!=))", re.MULTILINE)
_KEY = re.compile(r'"([\w:./@-]++)"\s*+:\s*+"')
_MODIFIERS = r"(?:(?:public|private|protected|internal|static|final|abstract|sealed|override|open|data|async)\ )"
_SYMBOL = re.compile(
    rf"""^(?:
      [ \t]*+(?:export\ (?:default\ |declare\ )?|pub(?:\([\w ]++\))?\ )?{_MODIFIERS}*+
      (?:class|def|defp|enum|fn|fun|func|function\*?|interface|module|record|struct|trait|type)\x20
      (?:\([^)\n]*+\)\ |self\.)?                         # a receiver
    | (?:export\ |pub\ )?(?:const|let|static|var)\       # at the top level only
    | [ \t]*+{_MODIFIERS}++(?:[\w.<>\[\],?]++\ )*+(?=\w++[(<])  # a method without a keyword
    | [ \t]++(?=\w++\([^;()"'\n]*+\)(?::[^;=\n]+)?\ \{{)  # a method in JavaScript
    | (?=[A-Z][A-Z0-9_]++(?::[^=\n]++|\ )=\ )            # a constant without one
    | (?:[a-z_][\w *]*[ *])?(?=\w++\([^;\n]*\)\ ?\{{)    # a function in C or the shell
    )(\w++)""",
    re.MULTILINE | re.VERBOSE | re.ASCII,
)


def subject_of(path: str) -> Subject | None:
    """Return the kind of name that a file defines, if any."""
    if path.endswith(SOURCE_SUFFIXES):
        return Subject.SYMBOL
    return next((subject for ending, subject in MANIFESTS.items() if path.endswith(ending)), None)


def names_in(subject: Subject, lines: str) -> Iterator[str]:
    """Yield what some lines of a file seem to define. Out of context, any key of a package.json may be a script."""
    if subject is Subject.SYMBOL:
        return (match[1] for match in _SYMBOL.finditer(lines))
    if subject is Subject.TARGET:
        return (name for match in _TARGETS.finditer(lines) for name in match[1].split())
    if subject is Subject.RECIPE:
        return (match[1] or match[2] for match in _RECIPE.finditer(lines))
    return (match[1] for match in _KEY.finditer(lines))


def defines(subject: Subject, data: bytes, name: str) -> bool:
    """Whether a whole manifest defines a name."""
    if subject is Subject.SCRIPT:
        return name in package_section(data, "scripts")
    return name in names_in(subject, data.decode("utf-8-sig", "replace"))


def may_generate(data: bytes, target: str) -> bool:
    """Whether a makefile could make a target without naming it in a rule: by a pattern, or from a variable."""
    text = data.decode("utf-8-sig", "replace")
    # A lone `%` is the idiom for ignoring arguments.
    patterns = (name.partition("%") for name in names_in(Subject.TARGET, text) if "%" in name and name != "%")
    if any(target.startswith(start) and target.endswith(end) for start, _, end in patterns):
        return True
    is_listed = re.search(rf"^\w+\s*[:+?]?=(?:.*\s)?{re.escape(target)}(?!\S)", text, re.MULTILINE)
    return bool(is_listed and re.search(r"^\$[({][^=\n]*:(?!=)", text, re.MULTILINE))


def package_section(data: bytes, key: str) -> dict[str, object]:
    """Return one mapping of a package.json, or nothing if the file is broken."""
    try:
        section = json.loads(data)[key]
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}
    return section if isinstance(section, dict) else {}


def is_included(manifest: str) -> bool:
    """Whether a manifest is a part of another, so that its directory says nothing of where it is run."""
    return posixpath.splitext(manifest)[1] in (".mk", ".just")
