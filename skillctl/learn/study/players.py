"""The Reasoner and the Judge, and each side's Proposer and Generator.

Nothing on the Reasoner's side is ever given a rubric: its Proposer learns only that a task failed. Otherwise a rubric
could be copied into a rule, and replay would reward the copy.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from skillctl._core.documents.passages import Part, Passage, without_markers
from skillctl._core.escape import bullets
from skillctl.evals.judge import rubrics_met
from skillctl.evals.tasks import citation, cited_passage, with_document
from skillctl.model.client import Model, Request, prompt, quoted
from skillctl.model.config import Role
from skillctl.model.replies import TEXT, UnusableReply, list_of, object_of
from skillctl.skills.evidence.prompts import PromptCase

_MAX_RULES = 40
_MAX_TACTICS = 10
_NEW_PER_CASE = 2
"""A list grows only as fast as its evidence."""


@dataclass(frozen=True)
class StudyRule:
    topic: str
    text: str
    passage: Passage


@dataclass(frozen=True)
class Attempt:
    task: PromptCase
    answer: str
    met: tuple[bool, ...]

    @property
    def is_solved(self) -> bool:
        return all(self.met)


@dataclass(frozen=True)
class Players:
    """Where one game is played."""

    model: Model
    part: Part
    closed_book: bool

    def attempt(self, rules: Sequence[StudyRule], task: PromptCase) -> Attempt:
        answer = self._reason(rules, task.prompt)
        return Attempt(task, answer, tuple(rubrics_met(self.model, task, answer)))

    def improve_rules(self, rules: Sequence[StudyRule], failures: Sequence[Attempt]) -> tuple[StudyRule, ...]:
        cases = (
            f"Request: {failure.task.prompt}\nFailed answer: {self._shortened(failure, failures)}"
            for failure in failures
        )
        changes = self._propose("rules", _bullets(rule.text for rule in rules), cases, fewest=len(failures))
        current = _bullets(f"[{rule.topic}] {rule.text} (passage {rule.passage.number})" for rule in rules)
        most = min(_MAX_RULES, len(rules) + _NEW_PER_CASE * (len(failures) + 1))
        schema = object_of(rules=list_of(object_of(topic=TEXT, passage=citation(self.part), rule=TEXT), 1, most))
        return self.model.json(self._generator("generate-rules", current, changes), schema, self._cited_rules)

    def improve_tactics(self, tactics: Sequence[str], successes: Sequence[Attempt]) -> tuple[str, ...]:
        cases = (
            f"Request: {success.task.prompt}\nRubrics:\n{_bullets(rubric.criterion for rubric in success.task.rubrics)}"
            for success in successes
        )
        changes = self._propose("tactics", _bullets(tactics), cases)
        request = self._generator("generate-tactics", _bullets(tactics), changes)
        schema = object_of(tactics=list_of(TEXT, 1, min(_MAX_TACTICS, len(tactics) + _NEW_PER_CASE * len(successes))))
        return self.model.json(request, schema, lambda reply: tuple(reply["tactics"]))

    def _reason(self, rules: Sequence[StudyRule], request: str) -> str:
        instructions = prompt(__package__, "reasoner")
        if rules:
            skill = quoted(_bullets(f"{rule.text} (source: {rule.passage.text})" for rule in rules))
            instructions += f"\n\n{prompt(__package__, 'reasoner-skill', rules=skill)}"
        instructions = instructions if self.closed_book else with_document(self.part, instructions)
        return self.model.text(Request(Role.REASONER, instructions, request))

    def _propose(self, side: str, current: str, cases: Iterable[str], fewest: int = 1) -> str:
        shown = list(map(quoted, cases))
        # The question comes last, or a small model takes the cases for what it should prescribe.
        question = prompt(__package__, f"ask-for-{side}")
        message = prompt(
            __package__, "proposer-input", current=quoted(current), cases="\n\n".join(shown), question=question
        )
        schema = object_of(changes=list_of(TEXT, fewest, _NEW_PER_CASE * len(shown) + 1))
        request = Request(Role.PROPOSER, with_document(self.part, prompt(__package__, f"propose-{side}")), message)
        return self.model.json(request, schema, lambda reply: _bullets(reply["changes"]))

    def _generator(self, name: str, current: str, changes: str) -> Request:
        message = prompt(__package__, "generator-input", current=quoted(current), changes=quoted(changes))
        return Request(Role.GENERATOR, with_document(self.part, prompt(__package__, name)), message)

    def _cited_rules(self, reply: Any) -> tuple[StudyRule, ...]:
        rules: dict[str, StudyRule] = {}
        for entry in reply["rules"]:
            topic, text = (" ".join(without_markers(entry[key]).split()) for key in ("topic", "rule"))
            if not text:
                raise UnusableReply("a rule is empty")
            rules.setdefault(text, StudyRule(topic, text, cited_passage(self.part, entry)))
        return tuple(rules.values())

    def _shortened(self, failure: Attempt, failures: Sequence[Attempt]) -> str:
        """Shorten a failed answer.

        The answers together get about a sixth of the window, which the document shares.
        """
        room = self.model.config.limits.context_tokens // 2 // len(failures)
        answer = failure.answer.encode()
        return failure.answer if len(answer) <= room else f"{answer[:room].decode(errors='ignore')} [shortened]"


def _bullets(items: Iterable[str]) -> str:
    return bullets(items) or "(none yet)"
