"""Edit a pre-commit config in place, so that its comments, order and layout stay.

The edits are spliced into the text at the parser's positions. A round trip through ruamel.yaml would keep the comments,
but it reindents the whole file and joins flow lists that span lines.
"""

import json
import re
from contextlib import suppress
from textwrap import dedent, indent
from typing import Any

import yaml

from skillctl._core import yamlio
from skillctl._core.errors import BadInput
from skillctl.setup.init.formatters import OUR_PATTERN
from skillctl.setup.init.source import InstallSource, own_source, source_at
from skillctl.setup.init.templates import render

CONFIG = ".pre-commit-config.yaml"
_COMBINED_HOOK = ("skillctl",)
_SEPARATE_HOOKS = ("skillctl-screen", "skillctl-check", "skillctl-eval")
_OLDEST_PYTHON = 11  # 3.11
_WHY_EXCLUDED = "# Keeps formatters away from skillctl's evidence and generated files. `skillctl init` updates it."
_VERBOSE = re.compile(r"\(\?[a-z]*x")


def configured_source(text: str) -> InstallSource | None:
    """Return the source that the config installs skillctl from, or None."""
    entry = _our_entry(text)
    return source_at(_value(entry, "repo").value, _value(entry, "rev").value) if entry and _get(entry, "rev") else None


def edited(text: str, source: InstallSource | None, pattern: str) -> str:
    """Return the config with skillctl's hooks and the `exclude` pattern.

    Raises if the edit would change anything else, as it can where the YAML has aliases.
    """
    _require_shape(text)
    with suppress(BadInput):  # about the edited text, which the user never sees
        new = _with_exclusion(_with_hooks(text, source), pattern)
        if _theirs(new) == _theirs(text):
            return new
    remedy = "Write `repos` as a plain list and `exclude` as plain text, with no anchor or alias, and run this again."
    raise BadInput(CONFIG, 1, "skillctl can't add to this config without changing what else it says", remedy)


def _require_shape(text: str) -> None:
    root, data = _root(text), _data(text)
    for key, kind, called in (("repos", list, "a list"), ("exclude", str, "text")):
        if not isinstance(data.get(key), kind | None):
            line = (_get(root, key) or root).start_mark.line + 1
            raise BadInput(CONFIG, line, f"{key} is not {called}", "See `pre-commit sample-config`.")


def _theirs(text: str) -> dict[str, Any]:
    """Return the parts of the config that an edit must not change."""
    data, nodes = _data(text), _items(_get(_root(text), "repos"))
    others = [entry for entry, node in zip(data.get("repos") or [], nodes, strict=False) if not _is_ours(node)]
    return data | {"repos": others, "exclude": None}


def _with_hooks(text: str, source: InstallSource | None) -> str:
    """Add or update skillctl's hooks. Without a source, they run the skillctl on PATH."""
    entry = _our_entry(text)
    if entry is None:
        return _with_entry(text, _entry(source))
    if source is None or source == configured_source(text):
        return text
    if _get(entry, "rev") is None:
        # Local hooks that people have edited stay.
        if not any(_local_entry(ids) in _data(text)["repos"] for ids in (_COMBINED_HOOK, _SEPARATE_HOOKS)):
            return text
        if entry.flow_style:
            return _replaced(text, entry, json.dumps(_entry(source)))
        return _with_entry(_without(text, entry), _entry(source))
    for key, value in (("repo", source.url), ("rev", source.revision)):
        text = _replaced(text, _value(_our_entry(text), key), _scalar(value))
    return text


def _with_exclusion(text: str, pattern: str) -> str:
    """Add to the top-level `exclude`, which covers later hooks too. skillctl's take no file names, and see all."""
    root = _root(text)
    node, old = _get(root, "exclude"), _data(text).get("exclude") or ""
    if node is None:
        key = next(key for key, _ in root.value if key.value == "repos")
        if root.flow_style:
            return _inserted(text, key.start_mark.index, f'"exclude": {json.dumps(pattern)}, ')
        margin = " " * key.start_mark.column
        return _inserted(text, key.start_mark.index, f"{_WHY_EXCLUDED}\n{margin}exclude: {pattern}\n{margin}")
    if pattern in old:
        return text
    if earlier := OUR_PATTERN.search(text, node.start_mark.index, node.end_mark.index):
        return text[: earlier.start()] + pattern + text[earlier.end() :]
    # In a verbose pattern only a line break ends a comment, and a folded block drops line breaks.
    if _VERBOSE.match(old) and (node.style == "|" or (node.style == ">" and "#" not in old)):
        body = text[node.start_mark.index : node.end_mark.index].rstrip()
        margin = re.findall(r"\n( +)\S", body)[0]
        return _inserted(text, node.start_mark.index + len(body), f"\n{margin}|{pattern}")
    separator = "\n|" if _VERBOSE.match(old) else "|"
    joined = old + separator + pattern if old else pattern
    quoted = json.dumps(joined) if "\n" in joined else "'" + joined.replace("'", "''") + "'"
    return _replaced(text, node, f" {quoted}" if node.start_mark.index == node.end_mark.index else quoted)


def upgrade_warnings(text: str, source: InstallSource) -> list[str]:
    """Warn if the config moves to a revision that may lack the combined hook."""
    is_moved = configured_source(text) not in (None, source) and not _is_running(source)
    if is_moved and _has_hook(_our_entry(text), _COMBINED_HOOK):
        return [
            f"If {source.revision} is too old for the hook `skillctl`, list {', '.join(_SEPARATE_HOOKS)} in its place."
        ]
    return []


def config_warnings(text: str) -> list[str]:
    """Warn if the config's default Python, with which pre-commit installs all hooks, is too old."""
    chosen = _get(_get(_root(text), "default_language_version"), "python")
    version = re.search(r"3\.(\d+)", str(chosen.value)) if chosen else None
    is_overridden = any(_get(hook, "language_version") for hook in _items(_get(_our_entry(text), "hooks")))
    if version is None or int(version[1]) >= _OLDEST_PYTHON or is_overridden:
        return []
    needed = f"language_version: python3.{_OLDEST_PYTHON}"
    return [f"{CONFIG} installs hooks with Python {version[0]}. Give each skillctl hook `{needed}`, or a later one."]


def _entry(source: InstallSource | None) -> dict[str, Any]:
    if source is None:
        return _local_entry(_COMBINED_HOOK)
    ids = _COMBINED_HOOK if _is_running(source) else _SEPARATE_HOOKS
    return {"repo": source.url, "rev": source.revision, "hooks": [{"id": hook} for hook in ids]}


def _is_running(source: InstallSource) -> bool:
    """Whether the source is the running revision, the only one that is known to have the combined hook."""
    own = own_source()
    return own is not None and own.revision == source.revision


def _local_entry(ids: tuple[str, ...]) -> dict[str, Any]:
    hooks = yaml.safe_load(render("local-hooks.yaml"))
    return {"repo": "local", "hooks": [hook for hook in hooks if hook["id"] in ids]}


def _with_entry(text: str, entry: dict[str, Any]) -> str:
    """Append an entry to `repos`. It goes last, so that it checks what the formatters leave."""
    head, _, hooks = yamlio.dump(entry).partition("hooks:\n")
    block = "- " + indent(f"{head}hooks:\n{indent(dedent(hooks), '  ')}", "  ").lstrip()
    if text and not text.endswith("\n"):
        text += "\n"
    root = _root(text)
    repos = _get(root, "repos")
    if repos is None:
        return f"{text}repos:\n{indent(block, '  ')}"
    if not _items(repos) and not root.flow_style:  # `repos:`, `repos: null` or `repos: []`
        text = text[: repos.start_mark.index].rstrip(" ") + text[repos.end_mark.index :]
        key = next(key for key, _ in _root(text).value if key.value == "repos")
        return _inserted(text, text.index("\n", key.start_mark.index) + 1, indent(block, "  "))
    if root.flow_style or repos.flow_style:
        return _inserted(text, repos.start_mark.index + 1, json.dumps(entry) + (", " if repos.value else ""))
    line_start = text.rfind("\n", 0, repos.start_mark.index) + 1
    margin = re.findall(r"^( *)-\s", text[line_start:], re.MULTILINE)[0]
    return _inserted(text, _end_of_block(text, repos), indent(block, margin))


def _end_of_block(text: str, node: yaml.Node) -> int:
    """Return where a node's own lines end. Its end mark also covers the comments of what follows."""
    lines = text[: node.end_mark.index].splitlines(keepends=True)
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    return sum(map(len, lines))


def _without(text: str, entry: yaml.Node) -> str:
    return text[: text.rfind("\n", 0, entry.start_mark.index) + 1] + text[_end_of_block(text, entry) :]


def _our_entry(text: str) -> Any:
    return next(filter(_is_ours, _items(_get(_root(text), "repos"))), None)


def _is_ours(entry: yaml.Node) -> bool:
    return _has_hook(entry, (*_COMBINED_HOOK, *_SEPARATE_HOOKS))


def _has_hook(entry: yaml.Node, wanted: tuple[str, ...]) -> bool:
    ids = [_get(hook, "id") for hook in _items(_get(entry, "hooks"))]
    return any(node and node.value in wanted for node in ids)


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
    """Replace a node's text, keeping its anchor and the line breaks that end a block."""
    old = text[node.start_mark.index : node.end_mark.index]
    anchor = re.match(r"&\S+\s+", old)
    new = (anchor[0] if anchor else "") + scalar + old[len(old.rstrip()) :]
    return text[: node.start_mark.index] + new + text[node.end_mark.index :]
