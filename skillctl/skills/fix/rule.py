"""A rule as the engine runs it: what its author wrote, and what the proof found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from skillctl._core.text import digest
from skillctl.skills.fix.imports.linking import Imports
from skillctl.skills.fix.prefilter import clue_to
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.fix.text.storage import dump_rules
from skillctl.skills.fix.text.syntax import TextRule, parse


class Author(StrEnum):
    """Who wrote a rule."""

    LEARNER = "learner"
    MODEL = "model"
    AGENT = "agent"
    PERSON = "person"


@dataclass(frozen=True)
class FixRule:
    """A syntax rule or a text rule, with its proof."""

    source: SyntaxRule | TextRule
    author: Author = Author.PERSON
    safe: bool | None = None
    """Whether it edits by default. None until it has been judged."""
    reason: str = ""
    """Why it is safe or unsafe, in plain words."""
    receipts: tuple[str, ...] = ()
    """The receipts that it edits."""
    edits_in: frozenset[str] = frozenset()
    """`strings` and `comments`, if its evidence edits them."""
    spared: tuple[str, ...] = ()
    """Files in which a person rejected its edit."""
    imports: tuple[Imports, ...] = ()
    """What its evidence does to imports, beyond what the rule declares."""
    unbound: frozenset[str] | None = None
    """The names that its evidence uses without importing them. None, until that is known, allows any."""

    @property
    def id(self) -> str:
        return self.source.id

    @cached_property
    def digest(self) -> str:
        """Changes when the rule does, but not with its layout."""
        source = self.source
        return digest(
            source.canonical if isinstance(source, SyntaxRule) else dump_rules([replace(source, receipts=())])
        )

    @cached_property
    def clues(self) -> Sequence[Sequence[str]]:
        """Lists of texts. Any file that it edits holds one text of each list, whatever its line endings."""
        if isinstance(self.source, SyntaxRule):
            return [sorted(map(clue_to, options)) for options in self.source.literals]
        return [[word] for part in parse(self.source.match) if isinstance(part, str) for word in part.split()]

    @property
    def linked_imports(self) -> tuple[Imports, ...]:
        """The imports that go with its edits. A relative one is taken from the evidence, which knows its base."""
        if not isinstance(self.source, SyntaxRule):
            return self.imports
        declared, inferred = self.source.imports, {line for imports in self.imports for line in imports.add}
        own = replace(declared, add=tuple(line for line in declared.add if line not in inferred))
        return (own, *self.imports) if own.add or own.remove else self.imports

    def as_json(self) -> dict[str, object]:
        """Return what commands report about it."""
        verdict = {"safe": self.safe, "reason": self.reason}
        return {"id": self.id, "receipts": list(self.receipts), "author": self.author.value, **verdict}

    @property
    def summary(self) -> str:
        """Say whether it edits or only suggests, and why."""
        return f"{'edits' if self.safe else 'only suggests'}: {self.reason or 'it has not been judged'}"
