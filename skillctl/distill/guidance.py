"""Rules and receipts as words for an agent: work.md, persona.md and the description."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from textwrap import shorten

from skillctl.base import markdown
from skillctl.base.templates import fill
from skillctl.base.text import plain
from skillctl.evidence.patches import make_patch
from skillctl.evidence.receipts import CounterExample, Receipt
from skillctl.rules.apply import apply_rules
from skillctl.rules.describe import describe, limits
from skillctl.rules.language import Rule

_EXAMPLE_LINES = 24
_EXAMPLE_WIDTH = 300
_LISTED = 8
_GIST_LENGTH = 600


def work_track(
    name: str,
    rules: Sequence[Rule],
    receipts: Sequence[Receipt],
    unexplained: Sequence[Receipt],
    *,
    is_scripted: bool = False,
) -> str:
    template, examples = ("scripted", receipts) if is_scripted else ("unexplained", unexplained)
    text = _fill(
        "work",
        title=name.replace("-", " ").capitalize(),
        steps=_fill("steps-with-script" if rules or is_scripted else "steps-by-hand"),
        rules="\n\n".join(_rule_section(rule, receipts) for rule in rules),
        unexplained="\n\n".join(_receipt_section(template, receipt) for receipt in examples[:_LISTED]),
        validators=_bullets(markdown.code(receipt.validator.command) for receipt in receipts),
    )
    return markdown.defused(text) + "\n"


def persona_track(receipts: Sequence[Receipt], counter_examples: Sequence[CounterExample]) -> str:
    untouched = _listing([example.path for example in counter_examples])
    text = _fill(
        "persona",
        limitations=_bullets(markdown.escape(receipt.limitation) for receipt in receipts),
        counter_examples=f"- These files are right as they were recorded: {untouched}." if untouched else "",
        corrections=_bullets(markdown.escape(receipt.correction) for receipt in receipts),
    )
    return markdown.defused(text) + "\n"


def description(receipts: Sequence[Receipt]) -> str:
    """What the team corrected, then when to think of it."""
    corrections = dict.fromkeys(" ".join(receipt.correction.split()) for receipt in receipts)
    gist = " ".join(text if text[-1] in ".!?。！？" else f"{text}." for text in corrections)
    if len(gist) > _GIST_LENGTH:
        gist = gist[:_GIST_LENGTH] + "…"
    paths = [PurePosixPath(receipt.path) for receipt in receipts]
    kinds = shorten(", ".join(sorted({path.suffix or path.name for path in paths})), 100, placeholder=" and other")
    return markdown.defused(f"{gist} Use when writing, editing or reviewing {kinds} files where this may apply.")


def _rule_section(rule: Rule, receipts: Sequence[Receipt]) -> str:
    edits = ((receipt, apply_rules([rule], receipt.path, receipt.before).text) for receipt in receipts)
    examples = [_example(receipt, after) for receipt, after in edits if after != receipt.before]
    return _fill(
        "rule",
        id=markdown.escape(rule.id),
        description=describe(rule),
        example=min(examples, key=len, default=""),
        receipts=_listing(rule.receipts) or "no receipt: it was written by hand",
        limits=_bullets(limits(rule)),
    )


def _receipt_section(template: str, receipt: Receipt) -> str:
    return _fill(
        template,
        id=markdown.escape(receipt.id),
        correction=markdown.escape(receipt.correction),
        example=_example(receipt, receipt.after),
    )


def _example(receipt: Receipt, after: str) -> str:
    """The start of the diff: an agent needs the idea, and pays for every line."""
    lines = make_patch(receipt.path, plain(receipt.before), plain(after), context=1).split("\n")[3:-1]
    shown = ["@@" if line.startswith("@@") else line[:_EXAMPLE_WIDTH].rstrip() for line in lines[:_EXAMPLE_LINES]]
    return markdown.fence("\n".join(shown), "diff")


def _listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(map(markdown.code, names[:_LISTED])) + more


def _bullets(items: Iterable[str]) -> str:
    return markdown.bullets(dict.fromkeys(items))


def _fill(template: str, **values: str) -> str:
    text = fill("skillctl.distill", f"templates/{template}.md", **values)
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")
