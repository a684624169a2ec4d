"""Plan `install --index`: the list of skills in AGENTS.md, and its import into the files that other hosts read."""

import re
from collections.abc import Sequence
from functools import partial

from skillctl._core.layout import SKILL_MD
from skillctl._core.repository import Project
from skillctl.setup.install.file_edits import plan_edit, read_text
from skillctl.setup.install.plan import InstallPlan
from skillctl.skills import agent_index
from skillctl.skills.agent_index import AGENTS_MD, with_block, without_block

_NAME = "index"
_CLAUDE_MD = "CLAUDE.md"
_OWN_FILES = {"claude-code": _CLAUDE_MD, "gemini": "GEMINI.md"}
_IMPORT = f"<!-- skillctl: this brings in the list of skills. -->\n\n@{AGENTS_MD}"
_IS_IMPORTED = re.compile(rf"(?<![^\s\ufeff])@(\./)?{re.escape(AGENTS_MD)}(?!\S)")
_POINTER = f"Read {_CLAUDE_MD} for this repository's other instructions."
"""OpenCode reads CLAUDE.md only for as long as there is no AGENTS.md."""
_CODEX_BYTES = 32 * 1024


def plan_index(project: Project, hosts: Sequence[str], *, remove: bool, is_for_all: bool) -> InstallPlan:
    """Plan the list, and its import for these hosts. The list itself is removed only for all hosts at once."""
    change = _without_list if remove else partial(_with_list, project)
    steps = plan_edit(project, _NAME, AGENTS_MD, change, remove=remove) if is_for_all or not remove else []
    size = sum(len(step.content or b"") for step in steps)
    for path in filter(None, map(_OWN_FILES.get, hosts)):
        if (project.root / path).resolve() != (project.root / AGENTS_MD).resolve():
            steps += plan_edit(project, _NAME, path, _without_import if remove else _with_import, remove=remove)
    too_long = f"Codex reads only the first 32 KiB of {AGENTS_MD}, unless its project_doc_max_bytes is raised."
    return InstallPlan(list({step.path: step for step in steps}.values()), [too_long] if size > _CODEX_BYTES else [])


def _with_list(project: Project, text: str) -> str:
    # What git tracks, since the list is committed beside the skills, and must give away no private one.
    tracked = project.git.index()
    skills = project.skills(tracked)
    wanted = {
        directory: agent_index.offered_description(tracked.read(f"{directory}/{SKILL_MD}"))
        for directory in skills.by_name.values()
        if agent_index.is_for_everyone(skills.parents[directory], skills.skills_dir)
    }
    if not text and (claude_md := project.root / _CLAUDE_MD).is_file() and not claude_md.is_symlink():
        text = f"{_POINTER}\n" if _without_import(read_text(project, _CLAUDE_MD)).strip() else ""
    text = agent_index.with_index(text)
    for directory in dict.fromkeys([*wanted, *agent_index.listed_directories(text)]):
        text = agent_index.with_entry(text, directory, wanted.get(directory, ""))
    return text


def _without_list(text: str) -> str:
    text = agent_index.without_index(text)
    return "" if text.strip() == _POINTER else text


def _with_import(text: str) -> str:
    return text if _IS_IMPORTED.search(text) else with_block(text, _IMPORT)


def _without_import(text: str) -> str:
    return without_block(text, _IMPORT)
