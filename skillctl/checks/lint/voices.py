"""Skills and instruction files as texts that an agent may have before it together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from skillctl._core import layout
from skillctl._core.filetree import Tree
from skillctl.checks.lint.context import LintContext
from skillctl.checks.lint.pages import Page, project_of, read_page
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.markdown import MarkdownDocument, parse

_LONGEST_QUOTE = 160


@dataclass(frozen=True, eq=False)
class Voice:
    path: str
    text: str
    home: str | None
    """The project whose sessions load it. None for a skill that is published for use elsewhere."""
    skill: LintTarget | None = None

    @cached_property
    def document(self) -> MarkdownDocument:
        return parse(self.text)

    def is_read_with(self, other: "Voice") -> bool:
        """Whether one session may load both, and neither is meant to override the other."""
        if self.skill and other.skill:
            # One name in two places is one skill: a copy for another host, or a candidate for its next version.
            is_together = self.skill.skills_dir == other.skill.skills_dir or self.home == other.home is not None
            return is_together and self.skill.dir_name != other.skill.dir_name
        return self is not other and (self.home or "") == (other.home or "")

    def said_before(self, before: Tree, words: str) -> bool:
        """Whether the page had these words before a change, however they were wrapped or stressed."""
        return _bare(words) in _bare(read_page(before, self.path).decode(errors="replace"))


def skill_voices(skills: Iterable[LintTarget]) -> list[Voice]:
    return [Voice(skill.path(), skill.text, home_of(skill), skill) for skill in skills]


def instruction_voice(context: LintContext, page: Page) -> Voice:
    return Voice(page.path, read_page(context.tree, page.path).decode(errors="replace"), page.home)


def home_of(skill: LintTarget) -> str | None:
    context = skill.context
    own = (f"{context.home}/{name}".lstrip("/") for name in (context.settings.skills_dir, layout.CANDIDATES))
    return context.home if skill.skills_dir in own else project_of(skill.skills_dir)


def quote(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE].rstrip()}…"'


def _bare(text: str) -> str:
    return "".join(text.replace("*", "").replace(">", "").split())
