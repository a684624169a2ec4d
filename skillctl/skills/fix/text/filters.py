"""The conversions that a template can apply to a value, as in «name|kebab»."""

import json
import re
from collections import Counter
from collections.abc import Callable

WORD_PART = re.compile(r"[A-Z]+\d*(?![^\W\dA-Z_])|[^\W_][^\WA-Z_]*")
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?= [^a-z]|$)|[。！？]")
MISREAD_BY_YAML = re.compile(
    r"""^[\s\[\]{}>|*&!%@`#'",]|^[-?] |: | #|[:\s]$|^(true|false|yes|no|on|off|null|~|[-+]?[\d.]+)$""", re.IGNORECASE
)


def word_parts(text: str) -> list[str]:
    """Split at punctuation and at changes of case: `parseHTTP_reply` has three parts."""
    return WORD_PART.findall(text)


def _pascal(text: str) -> str:
    return "".join(part.capitalize() for part in word_parts(text))


def _uncapitalize(text: str) -> str:
    return text[:1].lower() + text[1:]


def _sentence(text: str) -> str:
    end = SENTENCE_END.search(text)
    return text[: end.end()] if end else text


def _unquote(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`" else text


def _stem(path: str) -> str:
    return re.sub(r"(?<=[^/])\.[^./]*$", "", path)


def headline(text: str, spellings: Counter[str]) -> str:
    """Convert to title case, but keep in capitals a word that the file mostly writes so."""
    return " ".join(max(part.capitalize(), part.upper(), key=spellings.__getitem__) for part in word_parts(text))


FILTERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "capitalize": lambda text: text[:1].upper() + text[1:],
    "uncapitalize": _uncapitalize,
    "kebab": lambda text: "-".join(word_parts(text)).lower(),
    "snake": lambda text: "_".join(word_parts(text)).lower(),
    "camel": lambda text: _uncapitalize(_pascal(text)),
    "pascal": _pascal,
    "words": lambda text: " ".join(word_parts(text)).lower(),
    "title": lambda text: " ".join(part.capitalize() for part in word_parts(text)),
    "trim": str.strip,
    "unquote": _unquote,
    "sentence": _sentence,
    "stem": _stem,
    "dotted": lambda path: path.replace("/", "."),
    "up": lambda path: "/".join(".." for _ in path.split("/")),
    "yaml": lambda text: json.dumps(text, ensure_ascii=False) if MISREAD_BY_YAML.search(text) else text,
}
FILTER_NAMES = (*FILTERS, "headline")
