"""How large a study is, and what it will cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from skillctl._core.documents.passages import Part, split_into_parts
from skillctl._core.documents.read import Document
from skillctl.evals.tasks import BATCH
from skillctl.model.budget import BYTES_PER_TOKEN, TYPICAL_REPLY_TOKENS, estimate_tokens
from skillctl.model.config import Limits

_INSTRUCTION_TOKENS = 600


@dataclass(frozen=True)
class StudyPlan:
    rounds: int = 5
    tasks: int = 5
    holdouts: int = 20
    closed_book: bool = False
    """The Reasoner has what the agent will have: the rules and the document, or here the rules alone."""


def parts_for(limits: Limits, documents: Sequence[Document]) -> list[Part]:
    """Cut documents into parts of half the window. The rest is for rules, tasks and the reply."""
    return split_into_parts(documents, limits.context_tokens * BYTES_PER_TOKEN // 2)


def estimate(plan: StudyPlan, parts: Sequence[Part]) -> tuple[int, int]:
    """Estimate a study's calls and tokens, if each round has a failure and a success and no reply needs repair."""
    played, replayed = plan.rounds * plan.tasks, plan.rounds * 2 * plan.rounds
    sides = 2 if plan.closed_book else 3
    answers = len(parts) * (played + replayed) + sides * plan.holdouts
    # Each round has its Challenger, and a Proposer and a Generator for each side.
    writing = len(parts) * plan.rounds * (ceil(plan.tasks / BATCH) + 4) + max(len(parts), ceil(plan.holdouts / BATCH))
    calls = writing + 2 * answers
    with_document = writing if plan.closed_book else writing + answers - plan.holdouts
    part_tokens = sum(estimate_tokens(part.text) for part in parts) // len(parts)
    return calls, with_document * part_tokens + calls * (_INSTRUCTION_TOKENS + TYPICAL_REPLY_TOKENS)
