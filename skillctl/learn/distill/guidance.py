"""A learned skill's words for an agent: the description, work.md and persona.md."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from posixpath import basename, commonpath, dirname, splitext
from textwrap import shorten

from skillctl._core import escape as markdown
from skillctl._core.templates import fill
from skillctl._core.text import plain
from skillctl.learn.conventions.imperatives import without_opening
from skillctl.learn.distill.summaries import RuleSummary, Sample, samples_of, size_of, summaries_of
from skillctl.skills.evidence.receipts import (
    CONFIRMED,
    NO_STATED_LIMIT,
    NO_VALIDATOR,
    CounterExample,
    Evidence,
    Receipt,
)
from skillctl.skills.fix.languages import code_language_of, language_of, language_title
from skillctl.skills.fix.parsing import parse
from skillctl.skills.fix.rule import FixRule

_EXAMPLES = 3
_LISTED = 6
_REASON_LENGTH = 300
_COMMIT_MARKS = re.compile(r"^(\w+(\([^)]*\))?!?: |\[[^\]]*\] )|\s*\(#\d+\)$")


@dataclass(frozen=True)
class Guidance:
    """The generated text of a skill."""

    description: str
    work: str
    persona: str


def write_guidance(name: str, rules: Sequence[FixRule], evidence: Evidence, unexplained: Sequence[str]) -> Guidance:
    """Say when the convention applies, what it is, and where it doesn't."""
    receipts = [item for item in evidence if isinstance(item, Receipt)]
    summaries = summaries_of(rules, receipts)
    reasons = list(dict.fromkeys(_reason(item.correction) for item in receipts))[:_LISTED]
    examples = list(_instructions(summaries))
    # Where no rule makes the fix, its receipts are all that there is to go by.
    explained = {receipt for rule in rules for receipt in rule.receipts}
    bare = [item for item in receipts if item.id in unexplained and item.id not in explained]
    samples = (min(samples_of(item, item.after), key=size_of) for item in bare[:_EXAMPLES])
    examples += [_example("No rule makes this fix, so it takes judgement.", sample) for sample in samples]
    commands = [item.validator.command for item in receipts if item.validator.command not in (NO_VALIDATOR, CONFIRMED)]
    why = " ".join(map(markdown.escape, reasons))
    has_sentence = any(summary.sentence for summary in summaries[:1])
    work = _fill(
        "work",
        title=re.sub(r"-[0-9a-f]{8}$", "", name).replace("-", " ").capitalize(),
        conventions="\n\n".join(examples if has_sentence else [why, *examples]),
        reasons=f"Why: {why}" if has_sentence else "",
        fixing=_fill("safe" if all(rule.safe for rule in rules) else "unsafe") if rules else "",
        validators=f"## Verify\n\n{_bullets(map(markdown.code, commands))}" if commands else "",
    )
    persona = _fill("persona", exceptions=_bullets(_exceptions(summaries, evidence)))
    description = _description(summaries, receipts, reasons)
    return Guidance(
        markdown.disable_load_commands(description),
        *(markdown.disable_load_commands(text) + "\n" for text in (work, persona)),
    )


def _instructions(summaries: Sequence[RuleSummary]) -> Iterator[str]:
    """Say what to write: the first few rules with an example, and the others in a list."""
    distinct: dict[object, RuleSummary] = {}
    for summary in summaries:
        distinct.setdefault(summary.sentence or summary.sample, summary)
    shown = list(distinct.values())
    yield from (_example(summary.sentence, _with_imports(summary)) for summary in shown[:_EXAMPLES])
    if more := [summary.sentence for summary in shown[_EXAMPLES:] if summary.sentence]:
        yield f"Likewise:\n\n{_bullets(more)}"


def _with_imports(summary: RuleSummary) -> Sample:
    """Put a rule's imports into its example. A model copies the example, and overlooks a remark below it."""
    sample, keyword = summary.sample, "import " * (language_of(summary.sample.path) == "go")
    lines = dict.fromkeys(keyword + line for imports in summary.rule.linked_imports for line in imports.add)
    return replace(sample, right="\n".join([*lines, "", sample.right])) if lines and sample.right else sample


def _description(summaries: Sequence[RuleSummary], receipts: Sequence[Receipt], reasons: Sequence[str]) -> str:
    names = dict.fromkeys(item.subject for item in summaries if item.subject)
    subjects = [markdown.code(name) for name in names if name.rpartition(".")[0] not in names][:_EXAMPLES]
    paths = [receipt.path for receipt in receipts]
    verb = "uses" if all(map(code_language_of, paths)) else "contain"
    condition = f" that {verb} {' or '.join(subjects)}" if subjects else ""
    # Some hosts take angle brackets in a description for tags.
    options = [*(summary.sentence for summary in summaries[:1]), " ".join(reasons[:2])]
    gist = next((text for text in options if text and not re.search(r"<[^\s=]", text)), "")
    return (
        f"Use when writing or reviewing {_kind_of_files(paths, has_subject=bool(subjects))}{condition}. {gist}".strip()
    )


def _kind_of_files(paths: Sequence[str], *, has_subject: bool) -> str:
    languages = dict.fromkeys(
        language_title(language) if (language := language_of(path)) else splitext(path)[1] or basename(path)
        for path in paths
    )
    kinds, is_code = " or ".join(sorted(languages)[:_EXAMPLES]), all(map(code_language_of, paths))
    if len({basename(path) for path in paths}) == 1 and not is_code:
        kinds = basename(paths[0])
    directory = "" if is_code and has_subject else commonpath([dirname(path) for path in paths])
    return f"{kinds} {'code' if is_code else 'files'}" + (f" in {directory}/" if directory else "")


def _reason(correction: str) -> str:
    """Make a sentence of a correction, which may be a commit's subject or a remark."""
    text = " ".join(correction.split())
    text = shorten(without_opening(_COMMIT_MARKS.sub("", text)) or text, _REASON_LENGTH, placeholder="…")
    text = re.sub(r"^[a-z](?=[a-z]* )", lambda first: first[0].upper(), text)
    return text if text[-1] in ".!?。！？…" else f"{text}."


def _exceptions(summaries: Sequence[RuleSummary], evidence: Evidence) -> list[str]:
    receipts = (item for item in evidence if isinstance(item, Receipt))
    stated = [markdown.escape(item.limitation) for item in receipts if item.limitation != NO_STATED_LIMIT]
    spared = sorted({path for summary in summaries for path in summary.rule.spared})
    subjects = [re.compile(rf"(?<!\w){re.escape(item.subject)}(?!\w)") for item in summaries if item.subject]
    counter_examples = (item for item in evidence if isinstance(item, CounterExample) and item.path not in spared)
    near_misses = sorted({line for item in counter_examples for line in _lines_with(subjects, item)})
    near_misses = [line for line in near_misses if not line.endswith(tuple("([{,")) and len(line) < _REASON_LENGTH]
    return [
        *stated,
        *(f"{markdown.code(line)} is right as it is." for line in sorted(near_misses, key=len)[:_EXAMPLES]),
        *(f"{markdown.code(path)} stays as it is." for path in spared[:_LISTED]),
        "Leave a place alone if it only looks like the wrong form, or if the change would alter what it does.",
    ]


def _lines_with(subjects: Sequence[re.Pattern[str]], item: CounterExample) -> Iterator[str]:
    """List the lines that have one of the subjects; in code, only outside strings and comments."""
    text, language = plain(item.before), code_language_of(item.path)
    for found in (found for subject in subjects for found in subject.finditer(text)):
        if not language or not parse(language, text).region_at(found.start() + 1):
            yield text[text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0].strip()


def _example(sentence: str, sample: Sample) -> str:
    wrong, right = (markdown.fence(text, language_of(sample.path) or "") for text in (sample.wrong, sample.right))
    return _fill("example", sentence=sentence, wrong=wrong, right=right)


def _bullets(items: Iterable[str]) -> str:
    return markdown.bullets(dict.fromkeys(items))


def _fill(template: str, **values: str) -> str:
    text = fill("skillctl.learn.distill", f"templates/{template}.md", **values)
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")
