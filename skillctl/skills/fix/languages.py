"""Which grammar reads a file."""

from functools import lru_cache
from posixpath import basename, splitext

# As ast-grep assigns them, since it picks a file's rules by its suffix.
_SUFFIXES = {
    "bash": "bash bats cgi command env fcgi ksh sh tmux tool zsh",
    "c": "c h",
    "cpp": "cc hpp cpp c++ hh cxx cu ino",
    "csharp": "cs",
    "css": "css scss",
    "dart": "dart",
    "elixir": "ex exs",
    "go": "go",
    "haskell": "hs",
    "hcl": "hcl nomad tf tfvars workflow",
    "html": "html htm xhtml",
    "java": "java",
    "javascript": "cjs js mjs jsx",
    "json": "json",
    "kotlin": "kt ktm kts",
    "lua": "lua",
    "markdown": "md markdown",
    "nix": "nix",
    "php": "php",
    "python": "py py3 pyi bzl",
    "ruby": "rb rbw gemspec",
    "rust": "rs",
    "scala": "scala sc sbt",
    "solidity": "sol",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts cts mts",
    "yaml": "yaml yml",
}
_BY_SUFFIX = {f".{suffix}": language for language, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_ALIASES = {"c#": "csharp", "golang": "go", "sol": "solidity"}
_TITLES = {"cpp": "C++", "csharp": "C#", "javascript": "JavaScript", "typescript": "TypeScript", "bash": "shell"}
_INITIALISMS = ("css", "hcl", "html", "json", "php", "tsx", "yaml")
_NOT_CODE = frozenset({"css", "html", "json", "markdown", "yaml"})


@lru_cache(maxsize=1 << 14)  # every check of every edit asks
def language_of(path: str) -> str | None:
    """Return the name of the file's grammar, if it has one."""
    return _BY_SUFFIX.get(splitext(basename(path))[1])


def code_language_of(path: str) -> str | None:
    """Return the file's programming language, or None for prose, data and unknown files."""
    language = language_of(path)
    return None if language in _NOT_CODE else language


def language_named(name: str) -> str | None:
    """Resolve a rule's `language`, which may be an alias such as `ts` or `Python`."""
    name = name.lower()
    return name if name in _SUFFIXES else _ALIASES.get(name) or _BY_SUFFIX.get(f".{name}")


def language_title(language: str) -> str:
    """Spell a language's name for readers."""
    return _TITLES.get(language) or (language.upper() if language in _INITIALISMS else language.capitalize())
