"""Plan `install --hooks`: skillctl's entries in each host's settings, and its plugin for OpenCode."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.resources import files

from skillctl._core.errors import BadInput
from skillctl._core.repository import Project
from skillctl._core.text import digest, plain
from skillctl.setup.install import jsonc
from skillctl.setup.install.file_edits import plan_edit, read_text
from skillctl.setup.install.jsonc import Node
from skillctl.setup.install.plan import Action, InstallPlan, Step

_NAME = "hooks"
_SECONDS = 20
_IS_OURS = re.compile(r"\bskillctl(\.exe)?\"? hook --host\b")
_NEW_FILE = "{\n}\n"
_PLUGIN = ".opencode/plugins/skillctl.js"
_PLUGIN_HEADER = "// Written by `skillctl install --hooks` ({}), which updates it for as long as nobody edits it.\n"


@dataclass(frozen=True)
class _HookSettings:
    """Where and how a host takes hooks."""

    path: str
    matchers: Mapping[str, str]
    """By event, the tools that it is for."""
    timeout: int = _SECONDS
    note: str = ""


_SETTINGS = {
    "claude-code": _HookSettings(
        ".claude/settings.json", {"UserPromptSubmit": "", "PostToolUse": "Edit|MultiEdit|Write|Skill"}
    ),
    "codex": _HookSettings(
        ".codex/hooks.json",
        {"UserPromptSubmit": "", "PostToolUse": "apply_patch"},
        note="Codex skips these hooks until each user has trusted the project, and the hooks under /hooks.",
    ),
    "gemini": _HookSettings(
        ".gemini/settings.json",
        {"BeforeAgent": "", "AfterTool": "^(write_file|replace|activate_skill)$"},
        timeout=_SECONDS * 1000,
        note="Gemini CLI runs these hooks only in a directory that its user trusts.",
    ),
}
HOOKED_HOSTS = (*_SETTINGS, "opencode")


def plan_hooks(project: Project, hosts: Sequence[str], *, remove: bool, force: bool) -> InstallPlan:
    """Plan to register the hooks with these hosts, or to take them out."""
    steps, notes = list[Step](), []
    for host in hosts:
        if settings := _SETTINGS.get(host):
            change = partial(_without_hooks, settings.path) if remove else partial(_with_hooks, host, settings)
            planned = plan_edit(project, _NAME, settings.path, change, remove=remove)
            notes += [settings.note for step in planned if step.is_change and settings.note and not remove]
            steps += planned
        elif host in HOOKED_HOSTS:
            steps += _plan_plugin(project, remove=remove, force=force)
    return InstallPlan(steps, notes)


def _with_hooks(host: str, settings: _HookSettings, text: str) -> str:
    # Without skillctl, or with one that is too old, this prints nothing and succeeds.
    command = f"skillctl hook --host {host} 2>/dev/null || true"
    handler = {"type": "command", "command": command, "timeout": settings.timeout}
    if jsonc.is_blank(text):
        text += "\n" * ("//" in text.rpartition("\n")[2]) + _NEW_FILE
    for event, matcher in settings.matchers.items():
        group = ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}
        root = _checked(jsonc.parse(text, settings.path), dict, text, settings.path)
        if (hooks := root.member("hooks")) is None:
            text = jsonc.appended(text, root, "hooks", {event: [group]})
        elif (groups := _checked(hooks, dict, text, settings.path).member(event)) is None:
            text = jsonc.appended(text, hooks, event, [group])
        # An entry that someone has adapted, as to `uv run skillctl`, is theirs to keep.
        elif not any(_own_handlers(_checked(groups, list, text, settings.path))):
            text = jsonc.appended(text, groups, None, group)
    return text


def _without_hooks(path: str, text: str) -> str:
    before = text
    while not jsonc.is_blank(text) and (trail := next(_trails(jsonc.parse(text, path)), None)):
        # What held nothing but this handler goes with it. A group is only a matcher for its handlers.
        while len(trail) > 2 and not jsonc.has_comments(text, trail[-2]):
            if len(trail[-2].children) > 1 and trail[-1].key != "hooks":
                break
            trail.pop()
        text = jsonc.removed(text, trail[-2], trail[-1])
    return "" if text != before and "".join(plain(text).split()) == "{}" else text


def _trails(root: Node) -> Iterator[list[Node]]:
    """Yield the way from the root down to each of skillctl's handlers."""
    if hooks := root.member("hooks"):
        for groups in hooks.children:
            yield from ([root, hooks, groups, *rest] for rest in _own_handlers(groups))


def _own_handlers(groups: Node) -> Iterator[tuple[Node, Node, Node]]:
    for group in groups.children:
        if handlers := group.member("hooks"):
            for handler in handlers.children:
                if (command := handler.member("command")) and _IS_OURS.search(str(command.value)):
                    yield group, handlers, handler


def _checked(node: Node, kind: type, text: str, path: str) -> Node:
    if not isinstance(node.value, kind):
        message = f"{node.key or 'the top level'} must be {'an object' if kind is dict else 'an array'}"
        raise BadInput(path, text.count("\n", 0, node.start) + 1, message, "Correct it, and run this again.")
    return node


def _plan_plugin(project: Project, *, remove: bool, force: bool) -> list[Step]:
    present = plain(read_text(project, _PLUGIN))
    wanted = "" if remove else _with_header(files(__package__).joinpath("opencode.js").read_text(encoding="utf-8"))
    steps = plan_edit(project, _NAME, _PLUGIN, lambda text: text if present == wanted else wanted, remove=remove)
    is_edited = present and present != _with_header(present.partition("\n")[2])
    return [replace(step, action=Action.EDITED) for step in steps] if is_edited and not force else steps


def _with_header(body: str) -> str:
    # A formatter's changes are no edit.
    return _PLUGIN_HEADER.format(digest(re.sub(r"\W", "", body))[:12]) + body
