"""Rules from traces with a model: part by part, each rule held to the traces that it cites, and then merged."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from skillctl._core.progress import Progress
from skillctl.checks.screen.redaction import redact
from skillctl.learn.advice.privacy import may_be_published
from skillctl.learn.person.rules import PersonRule, PersonSection, distinct
from skillctl.learn.person.store import Dossier, Trace
from skillctl.model.budget import estimate_tokens
from skillctl.model.client import Model, Request, prompt, quoted
from skillctl.model.config import Role
from skillctl.model.replies import TEXT, list_of, object_of
from skillctl.skills.person_policy import LONGEST_QUOTATION, Preset, count_words

_PART_TOKENS = 12_000
_MERGED_AT_ONCE = 120
_RULES_PER_SECTION = 15
_SHORTEST_QUOTE = 3
_LONGEST_RULE = 80
_IMPERSONATION = re.compile(r"\b(you are (?-i:[A-Z])|pretend to be|speak as|sign as|role.?play)|你是|扮演", re.I)
_EVIDENCE = list_of(object_of(trace=TEXT, quote=TEXT))
_NUMBERS = list_of(list_of({"type": "integer"}))
_MERGE = object_of(same=_NUMBERS, opposed=_NUMBERS)


@dataclass
class PersonAnalysis:
    rules: list[PersonRule] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    """By reason."""


def analyse(
    model: Model, traces: Sequence[Trace], dossier: Dossier, progress: Progress, announce: Callable[[str], None]
) -> PersonAnalysis:
    room = min(_PART_TOKENS, model.config.limits.context_tokens // 3)
    parts = list(_parts(traces, room))
    passes: dict[str, list[PersonSection]] = {
        "analyse": [one for one in PersonSection if one is not PersonSection.MENTAL_MODELS]
    }
    if dossier.preset is Preset.PUBLIC_FIGURE:
        passes["research"] = [PersonSection.MENTAL_MODELS]
    jobs = [(task, part) for task in passes for part in parts]
    announce(model.budget.forecast(len(jobs) + 1, len(passes) * sum(estimate_tokens(_shown(part)) for part in parts)))
    replies = model.map(lambda job: _ask(model, dossier, *job, passes[job[0]]), jobs, "Analysing", progress)

    analysis = PersonAnalysis()
    for (_, part), reply in zip(jobs, replies, strict=True):
        for item in reply:
            rule = PersonRule(
                PersonSection(item["section"]),
                " ".join(item["rule"].split()),
                _supported(item["evidence"], part),
                _supported(item["against"], part),
            )
            if reason := _reason_to_drop(rule, part, dossier.preset):
                analysis.dropped[reason] += 1
            else:
                analysis.rules.append(rule)
    merged = _merged(model, analysis.rules, room) if len(parts) > 1 else analysis.rules
    merged.sort(key=lambda rule: -len(rule.sources))
    by_section = ([rule for rule in merged if rule.section is section] for section in PersonSection)
    analysis.rules = [rule for rules in by_section for rule in rules[:_RULES_PER_SECTION]]
    analysis.dropped += Counter({"its section is full": len(merged) - len(analysis.rules)})
    return analysis


def _parts(traces: Sequence[Trace], room: int) -> Iterator[list[Trace]]:
    """Split the traces into parts that fit the model.

    Filled in the order of collection, so that a rebuild finds the earlier parts' replies in the cache.
    """
    part: list[Trace] = []
    used = 0
    for trace in traces:
        for start in range(0, len(trace.text), room // 2):  # no character takes more than two tokens
            piece = replace(trace, text=trace.text[start : start + room // 2])
            size = estimate_tokens(_shown([piece]))
            if part and used + size > room:
                yield part
                part, used = [], 0
            part.append(piece)
            used += size
    if part:
        yield part


def _shown(part: Sequence[Trace]) -> str:
    lines = ({"trace": trace.id, "kind": trace.kind, "text": trace.text} for trace in part)
    return "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)


def _ask(
    model: Model, dossier: Dossier, task: str, part: Sequence[Trace], sections: Sequence[PersonSection]
) -> list[Any]:
    section = {"type": "string", "enum": [section.value for section in sections]}
    schema = object_of(rules=list_of(object_of(section=section, rule=TEXT, evidence=_EVIDENCE, against=_EVIDENCE)))
    ground_rules = prompt(__package__, "ground-rules", profile=quoted(dossier.profile or "None was given."))
    # Side by side, two clean messages can look like one secret, which would stop the whole build.
    message = quoted(redact(_shown(part)).text)
    request = Request(Role.WRITER, f"{prompt(__package__, task)}\n\n{ground_rules}", message)
    return model.json(request, schema, lambda reply: list(reply["rules"]))


def _supported(evidence: Sequence[Mapping[str, str]], part: Sequence[Trace]) -> tuple[str, ...]:
    """Keep the citations whose quote is really in their trace."""
    return distinct(
        item["trace"]
        for item in evidence
        if count_words(item["quote"]) >= _SHORTEST_QUOTE
        and any(trace.id == item["trace"] and _letters(item["quote"]) in _letters(trace.text) for trace in part)
    )


def _reason_to_drop(rule: PersonRule, part: Sequence[Trace], preset: Preset) -> str:
    if not rule.sources or not rule.text:
        return "no trace supports it"
    if _IMPERSONATION.search(rule.text):
        return "it impersonates"
    if not may_be_published(rule.text):
        return "it holds a personal detail"
    words = count_words(rule.text)
    is_copied = any(_letters(rule.text) in _letters(trace.text) for trace in part)
    if words > _LONGEST_RULE or (preset is Preset.PUBLIC_FIGURE and is_copied and words > LONGEST_QUOTATION):
        return "it is too long"
    return ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _merged(model: Model, rules: list[PersonRule], room: int) -> list[PersonRule]:
    """Merge rules in rounds of batches, until one batch holds them all or a round merges nothing."""
    size = max(min(_MERGED_AT_ONCE, room // 60), 2)
    while True:
        rules.sort(key=lambda rule: (rule.section, rule.text))
        batches = [rules[start : start + size] for start in range(0, len(rules), size)]
        fewer = [rule for batch in model.map(lambda batch: _merge_batch(model, batch), batches) for rule in batch]
        if len(batches) <= 1 or len(fewer) == len(rules):
            return fewer
        rules = fewer


def _merge_batch(model: Model, batch: Sequence[PersonRule]) -> list[PersonRule]:
    """Merge the rules of one batch.

    The model only points at rules, so merging can't bring in a claim or a citation.
    """
    listing = "\n".join(f"{number}. {rule.text}" for number, rule in enumerate(batch))
    reply = model.json(Request(Role.WRITER, prompt(__package__, "merge"), quoted(listing)), _MERGE, dict)
    rules = dict(enumerate(batch))
    for numbers in reply["opposed"]:
        if len(pair := [number for number in dict.fromkeys(numbers) if number in rules]) == 2:
            for one, other in (pair, pair[::-1]):
                rules[one] = replace(rules[one], against=distinct(rules[one].against + rules[other].sources))
    equal_texts = ([n for n, other in enumerate(batch) if other.text == rule.text] for rule in batch)
    for numbers in (*reply["same"], *equal_texts):
        present = [number for number in dict.fromkeys(numbers) if number in rules]
        for number in present[1:]:
            kept, gone = rules[present[0]], rules.pop(number)
            sources, against = distinct(kept.sources + gone.sources), distinct(kept.against + gone.against)
            rules[present[0]] = replace(kept, sources=sources, against=against)
    return list(rules.values())
