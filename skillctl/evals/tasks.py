"""Having a model set tasks on a text. Each rubric cites a passage of it."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from skillctl._core.documents.passages import Part, Passage, without_markers
from skillctl.model.client import Model, Request, prompt, quoted
from skillctl.model.config import Role
from skillctl.model.failures import BadReply
from skillctl.model.replies import TEXT, Schema, UnusableReply, list_of, object_of
from skillctl.skills.evidence.prompts import PromptCase, Rubric, prompt_digest

BATCH = 5
_MAX_EMPTY_TRIES = 2
_MAX_RUBRICS = 4
_SAME_TASK_OVERLAP = 0.9


def with_document(part: Part, instructions: str) -> str:
    """Put the document before the instructions. It is the same for every role, so a provider caches it once."""
    return f"{prompt(__package__, 'document', text=quoted(part.text))}\n\n{instructions}"


def citation(part: Part) -> Schema:
    """Return the schema for a passage's number. A reply that cites a missing one is sent back for repair."""
    return {"type": "integer", "minimum": 1, "maximum": len(part.passages)}


def cited_passage(part: Part, entry: Any) -> Passage:
    return part.passages[int(entry["passage"]) - 1]


def write_tasks(
    model: Model,
    part: Part,
    count: int,
    *,
    purpose: str,
    guidance: str = "",
    seen: Sequence[str] = (),
    accept: Callable[[PromptCase], bool] = lambda _: True,
) -> list[PromptCase]:
    """Write up to `count` new tasks; fewer if the model keeps repeating itself.

    It is told the requests in `seen`. Tasks that `accept` turns down are dropped without its knowing.
    """
    tasks: list[PromptCase] = []
    attempt = empty_tries = 0
    while len(tasks) < count and empty_tries < _MAX_EMPTY_TRIES:
        known = [*seen, *(task.prompt for task in tasks)]
        missing = count - len(tasks)
        sizes = [min(BATCH, missing - start) for start in range(0, missing, BATCH)]
        sample, requests = f"{purpose} {attempt}", []
        for number, size in enumerate(sizes, 1):
            # A small model copies the requests that it is told to avoid. Then it gets passages to ask about instead.
            focus = _some_passages(part, size, f"{sample} {number}") if empty_tries else _focus(number, len(sizes))
            requests.append((size, _request(part, size, guidance, () if empty_tries else known, focus, sample)))
        try:
            batches = model.map(lambda sized: _ask(model, part, *sized), requests)
        except BadReply:
            if not tasks:
                raise
            break
        for task in (task for batch in batches for task in batch):
            if accept(task) and not any(_is_same(task.prompt, old) for old in known):
                tasks.append(task)
                known.append(task.prompt)
        attempt += 1
        empty_tries += count - len(tasks) == missing
    return tasks


def _focus(number: int, batches: int) -> str:
    """Tell a batch which part of the text to ask about.

    Batches written at the same time can't see each other, so each is sent to its own stretch of the text.
    """
    return prompt(__package__, "tasks-focus", number=number, batches=batches) if batches > 1 else ""


def _some_passages(part: Part, count: int, seed: str) -> str:
    """Name passages at random, and the same ones in a rerun, whose reply is then cached."""
    passages = [passage for passage in part.passages if not passage.text.startswith("#")] or part.passages
    chosen = Random(seed).sample(passages, min(count, len(passages)))
    return prompt(__package__, "tasks-passages", passages=", ".join(f"[p{passage.number}]" for passage in chosen))


def _request(part: Part, size: int, guidance: str, known: Sequence[str], focus: str, sample: str) -> Request:
    asked = "\n".join(f"- {' '.join(text.split())[:200]}" for text in known)
    paragraphs = (guidance, asked and prompt(__package__, "tasks-asked", requests=quoted(asked)), focus)
    message = "\n\n".join(filter(None, (*paragraphs, f"Write {size} new tasks.")))
    return Request(Role.CHALLENGER, with_document(part, prompt(__package__, "tasks")), message, sample=sample)


def _ask(model: Model, part: Part, size: int, request: Request) -> list[PromptCase]:
    rubric = object_of(passage=citation(part), criterion=TEXT)
    schema = object_of(tasks=list_of(object_of(request=TEXT, rubrics=list_of(rubric, 1, _MAX_RUBRICS)), 1, size))
    return model.json(request, schema, lambda reply: [_task(entry, part) for entry in reply["tasks"]])


def _task(entry: Any, part: Part) -> PromptCase:
    request = without_markers(entry["request"])
    cited = {without_markers(rubric["criterion"]): cited_passage(part, rubric) for rubric in entry["rubrics"]}
    if not request or not all(cited):
        raise UnusableReply("a request or a criterion is empty")
    rubrics = tuple(Rubric(criterion, passage.text) for criterion, passage in cited.items())
    return PromptCase(f"task-{prompt_digest(request)[:10]}", request, rubrics, source=next(iter(cited.values())).place)


def _is_same(first: str, second: str) -> bool:
    ours, theirs = (set(re.findall(r"[a-z0-9]+|\w", text.casefold())) for text in (first, second))
    return len(ours & theirs) >= _SAME_TASK_OVERLAP * len(ours | theirs)
