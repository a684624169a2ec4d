"""Whether an edit has broken a file, in every language and data format that can be parsed here."""

import ast
import configparser
import json
import tomllib
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from posixpath import splitext
from xml.parsers import expat

import yaml

from skillctl.skills.fix import early_errors
from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.parsing import parse
from skillctl.skills.fix.text.document import FRONTMATTER

_REFUSALS = (SyntaxError, ValueError, RecursionError, yaml.YAMLError, expat.ExpatError, configparser.Error)


@lru_cache(maxsize=64)  # learning a rule makes the same edits many times
def new_syntax_error(path: str, before: str, after: str) -> str | None:
    """Describe a syntax error that `after` has and `before` hasn't."""
    check = _CHECKS.get(splitext(path)[1].lower(), _check_frontmatter)
    error = _refusal(check, after)
    if error is None and check is not _check_frontmatter:
        return None
    if error is not None and _refusal(check, before) is None:
        return error
    # A grammar is more lenient than a compiler, but it can count the errors of a file that had some.
    language = language_of(path)
    if language and language != "markdown" and (errors := parse(language, after).errors):
        old = parse(language, before).errors
        if len(errors) > len(old):
            known = {before[slice(*span)] for span in old}
            start = next((span for span in errors if after[slice(*span)] not in known), errors[0])[0]
            return f"at line {after.count(chr(10), 0, start) + 1}"
    if language in early_errors.LANGUAGES and (found := early_errors.early_errors(parse(language, after))):
        return next(iter(Counter(found) - Counter(early_errors.early_errors(parse(language, before)))), None)
    return None


def _refusal(check: Callable[[str], object], text: str) -> str | None:
    try:
        check(text)
    except _REFUSALS as error:
        return str(getattr(error, "msg", None) or getattr(error, "problem", None) or error).partition("\n")[0]
    return None


def _check_python(text: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        compile(text, "<edited>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)


def _check_json(text: str) -> None:
    json.loads(text, object_pairs_hook=lambda pairs: _check_unique([key for key, _ in pairs]))


def _check_yaml(text: str) -> None:
    nodes, seen = list(yaml.compose_all(text, yaml.SafeLoader)), set()
    while nodes:
        node = nodes.pop()
        if id(node) in seen or not isinstance(node, yaml.CollectionNode):
            continue
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            _check_unique([key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
            nodes += [value for _, value in node.value]
        else:
            nodes += node.value


def _check_unique(keys: Sequence[str]) -> None:
    if len(set(keys)) < len(keys):
        raise ValueError("a key is given twice")


def _check_frontmatter(text: str) -> None:
    if found := FRONTMATTER.match(text):
        check = _check_yaml if found[1] == "---" else tomllib.loads
        check(found[0].partition("\n")[2].rpartition("\n")[0])


def _check_xml(text: str) -> None:
    expat.ParserCreate().Parse(text, True)


def _check_ini(text: str) -> None:
    configparser.RawConfigParser().read_string(text)


_CHECKS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys((".py", ".pyi"), _check_python),
    **dict.fromkeys((".json", ".ipynb"), _check_json),
    **dict.fromkeys((".yaml", ".yml"), _check_yaml),
    **dict.fromkeys((".xml", ".svg", ".xsd", ".plist", ".csproj", ".props"), _check_xml),
    **dict.fromkeys((".ini", ".cfg"), _check_ini),
    ".toml": tomllib.loads,
}
