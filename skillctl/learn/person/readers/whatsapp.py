"""WhatsApp's "Export chat", as iOS and Android write it in any locale."""

import re
from collections.abc import Iterator
from importlib.resources.abc import Traversable

from skillctl._core.streams import headed_blocks, text_lines
from skillctl.learn.person.messages import Message, ReadContext, day_of, names_of, without_quotes

HEAD = re.compile(
    r"""[\u200e\u200f]* (?P<bracket>\[)?
    (?P<stamp> (?P<first>\d{1,4}) [/.-]\ ? (?P<second>\d{1,2}) [/.-]\ ? (?P<third>\d{1,4}) [,.]? \s
        (?:[^\W\d]{2}\s?)? \d{1,2}[:.]\d\d (?:[:.]\d\d)? (?:\s?[AaPp]\.?\s?[Mm]\.?)? )
    (?(bracket) \]\s | \s[-–]\s )
    (?: (?P<name>[^:]{1,80}?) :(?:\s|$) )? (?P<text>.*)""",
    re.VERBOSE,
)
# iOS starts everything that nobody typed with a direction mark.
_NOT_TYPED = re.compile(
    r"\u200e.*|<[^<>]+>|(This|You) (message was deleted|deleted this message)\.?|null|.* \(file attached\)"
)
_EDITED = re.compile(r"\s*\u200e?<This message was edited>")


def read(file: Traversable, context: ReadContext) -> Iterator[Message]:
    order = _date_order(file)
    if not order:
        context.notes.append(f"{file.name}: its dates could be day first or month first, so they are left out.")
    for head, block in headed_blocks(file, [HEAD]):
        text = _EDITED.sub("", block).strip()
        if head["name"] and not _NOT_TYPED.fullmatch(text):
            yield Message(names_of(head["name"]), without_quotes(text), head["stamp"], _day(head, order))
        else:
            context.skipped["system or bot message"] += 1


def _date_order(file: Traversable) -> tuple[str, ...]:
    """Return the groups that hold year, month and day, as soon as one date settles it."""
    for head in filter(None, map(HEAD.fullmatch, text_lines(file))):
        if len(head["first"]) == 4:
            return ("first", "second", "third")
        if int(head["first"]) > 12:
            return ("third", "second", "first")
        if int(head["second"]) > 12:
            return ("third", "first", "second")
    return ()


def _day(head: re.Match[str], order: tuple[str, ...]) -> str:
    stamp = "-".join(head[group] for group in order)
    return day_of(f"20{stamp}" if order and len(head[order[0]]) == 2 else stamp)
