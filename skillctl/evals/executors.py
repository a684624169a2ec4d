"""What carries out a case with a skill in hand, and the model as one such executor."""

import re
from dataclasses import dataclass
from typing import Protocol

from skillctl._core.filetree import File, Kind
from skillctl._core.layout import is_under
from skillctl._core.text import BOM, plain
from skillctl.evals import spec_cases
from skillctl.model.budget import estimate_tokens
from skillctl.model.client import Model, Request, prompt, quoted
from skillctl.model.config import Role
from skillctl.model.replies import TEXT, object_of
from skillctl.skills.evidence.cases import FileCase
from skillctl.skills.evidence.prompts import PromptCase
from skillctl.skills.package import DERIVED, SOURCES
from skillctl.skills.skill import SKILL_MD, Skill

_READABLE = (".md", ".txt")


class Executor(Protocol):
    @property
    def name(self) -> str: ...

    def answer(self, skill: Skill | None, case: PromptCase, run: int) -> str:
        """Answer a case from its prompt and files alone."""

    def edit(self, skill: Skill, case: FileCase) -> str:
        """Return the case's file after the skill is applied to it."""

    def forget(self, skill: Skill, case: PromptCase, run: int) -> None:
        """Drop a remembered answer, so that the next run asks again."""


def files_for_executor(skill: Skill) -> dict[str, File]:
    """Return a skill's files without symlinks, which could point anywhere, and `evals/`, which holds the answers."""
    return {
        path: file
        for path, file in skill.files.items()
        if file.kind is not Kind.LINK and not is_under(path.lower(), spec_cases.DIRECTORY)
    }


@dataclass(frozen=True)
class ModelExecutor:
    model: Model

    @property
    def name(self) -> str:
        return self.model.config.names[Role.EXECUTOR]

    def answer(self, skill: Skill | None, case: PromptCase, run: int) -> str:
        return self.model.text(self._request(skill, case, run))

    def forget(self, skill: Skill, case: PromptCase, run: int) -> None:
        self.model.forget(self._request(skill, case, run), None)

    def edit(self, skill: Skill, case: FileCase) -> str:
        before = plain(case.before)
        message = prompt(__package__, "edit-file", path=case.path, content=quoted(before))
        request = Request(Role.EXECUTOR, self.instructions(skill, before), message)
        after = self.model.json(request, object_of(content=TEXT), lambda reply: plain(reply["content"]))
        # A fence hides the last line break, the BOM and CRLF from the model, so they aren't its to get right.
        after = after.rstrip("\n") + before[len(before.rstrip("\n")) :]
        after = after.replace("\n", "\r\n") if "\r\n" in case.before else after
        return BOM + after if case.before.startswith(BOM) else after

    def instructions(self, skill: Skill | None, task: str) -> str:
        if skill is None:
            return prompt(__package__, "executor")
        text = plain(skill.text(SKILL_MD))
        limits = self.model.config.limits
        room = limits.context_tokens * 2 // 3 - estimate_tokens(text + task)
        shown = {SKILL_MD: text, **_references(skill, task, room)}
        files = "\n\n".join(f"{path}:\n{quoted(content)}" for path, content in shown.items())
        return f"{prompt(__package__, 'executor')}\n\n{prompt(__package__, 'executor-skill', files=files)}"

    def _request(self, skill: Skill | None, case: PromptCase, run: int) -> Request:
        message = case.prompt + "".join(f"\n\n{path}:\n{quoted(text)}" for path, text in case.files.items())
        return Request(Role.EXECUTOR, self.instructions(skill, message), message, sample=str(run))


def reference_texts(skill: Skill) -> dict[str, str]:
    """Return the prose beside SKILL.md that an agent could open."""
    repeats = (*SOURCES, *DERIVED) if skill.is_package else (SKILL_MD,)
    return {
        path: plain(file.data.decode(errors="replace"))
        for path, file in sorted(files_for_executor(skill).items())
        if path.lower().endswith(_READABLE) and path not in repeats
    }


def _references(skill: Skill, task: str, room: int) -> dict[str, str]:
    """Return all reference texts, since a model can't open files, or else those closest to the task that fit."""
    texts = reference_texts(skill)
    if sum(map(estimate_tokens, texts.values())) <= room:
        return texts
    words = set(re.findall(r"[a-z0-9]+|\w", task.casefold()))
    folded = [text.casefold() for text in texts.values()]
    holders = {word: sum(word in text for text in folded) for word in words}
    closeness = {
        path: sum(1 / holders[word] for word in sorted(words) if word in text)
        for path, text in zip(texts, folded, strict=True)
    }
    chosen = {}
    for path in sorted(texts, key=closeness.__getitem__, reverse=True):
        if (size := estimate_tokens(texts[path])) <= room:
            chosen[path] = texts[path]
            room -= size
    return dict(sorted(chosen.items()))
