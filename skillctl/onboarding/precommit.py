"""Adding to a pre-commit config in place, so that its comments, order and style stay."""

import json
import re
from textwrap import dedent, indent
from typing import Any

import yaml

from skillctl.base import yamlio
from skillctl.base.errors import BadInput
from skillctl.onboarding.source import Source, source_at

CONFIG = ".pre-commit-config.yaml"
COMMANDS = ("screen", "check", "eval")
_PREFIX = "skillctl-"
_VERBOSE = re.compile(r"\(\?[a-z]*x")


def configured_source(text: str) -> Source | None:
    entry = _our_entry(text)
    return source_at(_value(entry, "repo").value, _value(entry, "rev").value) if entry and _get(entry, "rev") else None


def with_hooks(text: str, source: Source | None) -> str:
    """Without a source, the hooks run the skillctl on PATH."""
    entry = _our_entry(text)
    if entry is None:
        return _with_entry(text, _entry(source))
    if source is None or source == configured_source(text):
        return text
    if _get(entry, "rev") is None:
        is_as_written = _data(text)["repos"].count(_entry(None)) == 1
        return _with_entry(_without(text, entry), _entry(source)) if is_as_written else text
    for key, value in (("repo", source.url), ("rev", source.revision)):
        text = _replaced(text, _value(_our_entry(text), key), _scalar(value))
    return text


def with_exclusion(text: str, pattern: str) -> str:
    """The top-level `exclude` also covers hooks that are added later. Ours take no file names, and still see all."""
    root = _root(text)
    node, old = _get(root, "exclude"), _data(text).get("exclude") or ""
    if node is None:
        key = next(key for key, _ in root.value if key.value == "repos")
        if root.flow_style:
            return _inserted(text, key.start_mark.index, f'"exclude": {json.dumps(pattern)}, ')
        margin = " " * key.start_mark.column
        lines = f"# Keeps formatters away from skillctl's evidence and generated files.\n{margin}exclude: {pattern}\n"
        return _inserted(text, key.start_mark.index, lines + margin)
    if not isinstance(old, str):
        raise BadInput(CONFIG, node.start_mark.line + 1, "exclude is not text", "Write one regular expression.")
    if pattern in old:
        return text
    if getattr(node, "style", None) in ("|", ">") and _VERBOSE.match(old):
        body = text[node.start_mark.index : node.end_mark.index].rstrip()
        margin = re.findall(r"\n( +)\S", body)[0]
        return _inserted(text, node.start_mark.index + len(body), f"\n{margin}|{pattern}")
    # In a verbose pattern, only a line break ends a comment.
    separator = "\n|" if _VERBOSE.match(old) else "|"
    joined = old + separator + pattern if old else pattern
    quoted = json.dumps(joined) if "\n" in joined else "'" + joined.replace("'", "''") + "'"
    return _replaced(text, node, f" {quoted}" if node.start_mark.index == node.end_mark.index else quoted)


def _entry(source: Source | None) -> dict[str, Any]:
    if source:
        return {"repo": source.url, "rev": source.revision, "hooks": [{"id": _PREFIX + name} for name in COMMANDS]}
    local = {"language": "system", "pass_filenames": False, "always_run": True}
    hooks = [
        {"id": _PREFIX + name, "name": f"skillctl {name}", "entry": f"skillctl {name} --staged", **local}
        for name in COMMANDS
    ]
    hooks[COMMANDS.index("eval")]["verbose"] = True  # shows its warning of cases that it left to the gate
    return {"repo": "local", "hooks": hooks}


def _with_entry(text: str, entry: dict[str, Any]) -> str:
    """Last, so that it judges what the formatters leave."""
    head, _, hooks = yamlio.dump(entry).partition("hooks:\n")
    block = "- " + indent(f"{head}hooks:\n{indent(dedent(hooks), '  ')}", "  ").lstrip()
    if text and not text.endswith("\n"):
        text += "\n"
    root = _root(text)
    repos = _get(root, "repos")
    if repos is None:
        return f"{text}repos:\n{indent(block, '  ')}"
    if not repos.value and not root.flow_style:  # `repos:` or `repos: []`
        text = text[: repos.start_mark.index].rstrip(" ") + text[repos.end_mark.index :]
        key = next(key for key, _ in _root(text).value if key.value == "repos")
        return _inserted(text, text.index("\n", key.start_mark.index) + 1, indent(block, "  "))
    if not isinstance(repos, yaml.SequenceNode):
        raise BadInput(CONFIG, repos.start_mark.line + 1, "repos is not a list", "See `pre-commit sample-config`.")
    if repos.flow_style:
        return _inserted(text, repos.start_mark.index + 1, json.dumps(entry) + (", " if repos.value else ""))
    margin = re.findall(r"^( *)-\s", text[: repos.value[0].start_mark.index], re.MULTILINE)[-1]
    return _inserted(text, _end_of_block(text, repos), indent(block, margin))


def _end_of_block(text: str, node: yaml.Node) -> int:
    """A node runs up to the next token, past blank lines and comments that belong to what follows."""
    lines = text[: node.end_mark.index].splitlines(keepends=True)
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    return sum(map(len, lines))


def _without(text: str, entry: yaml.Node) -> str:
    return text[: text.rfind("\n", 0, entry.start_mark.index) + 1] + text[_end_of_block(text, entry) :]


def _our_entry(text: str) -> Any:
    for entry in _items(_get(_root(text), "repos")):
        ids = [_get(hook, "id") for hook in _items(_get(entry, "hooks"))]
        if any(node and node.value in [_PREFIX + name for name in COMMANDS] for node in ids):
            return entry
    return None


def _data(text: str) -> dict[str, Any]:
    return yamlio.parse(text, CONFIG)[0] or {}


def _root(text: str) -> Any:
    data, node = yamlio.parse(text, CONFIG)
    if data is not None and not isinstance(data, dict):
        raise BadInput(CONFIG, 1, "this is not a mapping with `repos`", "Run `pre-commit migrate-config`.")
    return node


def _items(node: Any) -> list[Any]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _get(node: Any, key: str) -> Any:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for name, value in pairs if name.value == key), None)


def _value(node: Any, key: str) -> Any:
    value = _get(node, key)
    if not isinstance(value, yaml.ScalarNode):
        raise BadInput(CONFIG, node.start_mark.line + 1, f"{key} is missing, or not text", "Fill it in.")
    return value


def _scalar(value: str) -> str:
    return yamlio.dump({"key": value}).removeprefix("key: ").strip()


def _inserted(text: str, index: int, addition: str) -> str:
    return text[:index] + addition + text[index:]


def _replaced(text: str, node: yaml.Node, scalar: str) -> str:
    """An anchor before the value, and the line breaks that end a block, stay."""
    old = text[node.start_mark.index : node.end_mark.index]
    anchor = re.match(r"&\S+\s+", old)
    new = (anchor[0] if anchor else "") + scalar + old[len(old.rstrip()) :]
    return text[: node.start_mark.index] + new + text[node.end_mark.index :]
