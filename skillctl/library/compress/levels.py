"""A macro at four levels of detail: its name, its contract, an outline, and the source."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from skillctl.library.macro import Macro
from skillctl.skills.markdown import parse
from skillctl.skills.sections.section import Section
from skillctl.skills.sections.split import split_sections


class Level(IntEnum):
    NAME = 0
    CONTRACT = 1
    OUTLINE = 2
    SOURCE = 3

    def __str__(self) -> str:
        return self.name.lower()


def render_macro(macro: Macro, level: Level, values: Sequence[str] | None = None) -> str:
    """Render the macro by itself. Without `values`, each slot holds its marker."""
    text = macro.template.text if values is None else macro.template.fill(values)
    if level is Level.SOURCE:
        return text
    return "\n".join([f"Macro {macro.id}: {macro.title}", *summary(tuple(split_sections(parse(text))), level)])


def summary(sections: Sequence[Section], level: Level) -> list[str]:
    """Return the lines that stand for these sections below the source level. Each level holds the one before."""
    if level is Level.NAME:
        return []
    steps = [f"{number}. {_headline(section)}" for number, section in enumerate(sections, 1)]
    return contract(sections) + (steps if level is Level.OUTLINE else [])


def contract(sections: Sequence[Section]) -> list[str]:
    """List the sections' inputs, outputs, conditions and checks.

    Conditions and checks are whole sentences of the source, never paraphrased.
    """
    names = {
        "Inputs": _unique(name for section in sections for name in section.inputs),
        "Outputs": _unique(name for section in sections for name in section.outputs),
        "Uses": _unique(name for section in sections for name in section.resources),
    }
    sentences = {
        "Guard": _unique(sentence for section in sections for sentence in section.guards),
        "Check": _unique(sentence for section in sections for sentence in section.checks),
    }
    lines = [f"- {label}: {', '.join(found)}" for label, found in names.items() if found]
    return lines + [f"- {label}: {sentence}" for label, found in sentences.items() for sentence in found]


def _headline(section: Section) -> str:
    prose = (statement.text for statement in section.statements if not statement.is_code)
    opening = next((text for text in prose if not text.lstrip().startswith("|")), "")
    title = section.title or ("Frontmatter" if section.is_frontmatter else "Untitled")
    return " ".join(f"{title} ({section.role}){': ' if opening else ''}{opening}".split())


def _unique(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(text.split()) for text in texts))
