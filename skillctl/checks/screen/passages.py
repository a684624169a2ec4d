"""One stretch of text, held to the rules that suit where it came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from skillctl._core.findings import Exit, Finding, Severity
from skillctl._core.text import digest, plain
from skillctl.checks.screen.agent_logs import find_agent_logs
from skillctl.checks.screen.dialogue import find_ai_dialogue, find_chat, find_message_list
from skillctl.checks.screen.findings import SECRET, ScreenMatch
from skillctl.checks.screen.personal import find_personal
from skillctl.checks.screen.quoting import without_colours, without_quoted
from skillctl.checks.screen.reasoning import find_hidden_reasoning, find_reasoning_requests
from skillctl.checks.screen.secrets import find_secrets, is_likely_a_sample


class TextOrigin(Enum):
    PROSE = auto()
    """What someone wrote into a record: a correction, a limitation, validator output, a comment."""
    REPOSITORY = auto()
    """The repository's own text: a snapshot or a patch."""
    SKILL = auto()
    OUTBOUND = auto()


@dataclass(frozen=True)
class ScreenedText:
    text: str
    origin: TextOrigin
    name: str = "the file"
    """As a message calls it, such as "the snapshot"."""
    line_of: Callable[[int], int] = lambda offset: offset + 1
    """The file's line, from the passage's own 0-based line."""


def screen_passage(passage: ScreenedText, path: str) -> list[Finding]:
    text = without_colours(plain(passage.text))
    sensitive, private = _matches(text, passage.origin)
    masked = _masked(text, sensitive)
    return [
        Finding(
            rule=hit.rule.id,
            severity=Severity.WARNING if _only_warns(hit, text, passage.origin) else Severity.ERROR,
            path=path,
            line=passage.line_of(text.count("\n", 0, hit.start)),
            message=f"{passage.name} holds {hit.what}",
            remedy=hit.rule.remedy,
            code=hit.rule.code,
            fingerprint=_fingerprint(hit, text, masked),
        )
        for hit in (*sensitive, *private)
    ]


@lru_cache(maxsize=64)  # the records of one fix share their prose, and a file is a receipt before it is a holdout
def _matches(text: str, origin: TextOrigin) -> tuple[Sequence[ScreenMatch], Sequence[ScreenMatch]]:
    """Find what is sensitive, and what is private."""
    secrets = find_secrets(text)
    personal = find_personal(text) if origin in (TextOrigin.PROSE, TextOrigin.REPOSITORY) else ()
    others = (hit for hit in personal if not any(_overlap(hit, secret) for secret in secrets))
    return (*secrets, *others), tuple(find_private(text, origin))


def find_private(text: str, origin: TextOrigin) -> Iterator[ScreenMatch]:
    """Find transcripts, agent logs, hidden reasoning and requests for it."""
    is_prose = origin is TextOrigin.PROSE
    own_words = text if is_prose else without_quoted(text)
    logs = list(find_agent_logs(text))
    yield from logs
    yield from find_hidden_reasoning(own_words, is_prose=is_prose)
    yield from find_reasoning_requests(own_words)
    if origin is not TextOrigin.OUTBOUND and not logs:
        yield from islice(_conversations(text, own_words, origin), 1)  # one chat may have several shapes


def _conversations(text: str, own_words: str, origin: TextOrigin) -> Iterator[ScreenMatch]:
    is_prose = origin is TextOrigin.PROSE
    if origin is not TextOrigin.SKILL:
        yield from find_ai_dialogue(own_words, is_prose=is_prose)
        if is_prose or text.lstrip().startswith(("{", "[")):
            yield from find_message_list(text)
    yield from find_chat(own_words, is_prose=is_prose)


def _only_warns(hit: ScreenMatch, text: str, origin: TextOrigin) -> bool:
    if origin is not TextOrigin.REPOSITORY or hit.rule.code is not Exit.SENSITIVE:
        return False
    return hit.rule is not SECRET or is_likely_a_sample(hit, text)


def _overlap(first: ScreenMatch, second: ScreenMatch) -> bool:
    return first.start < second.end and second.start < first.end


def _masked(text: str, hits: Sequence[ScreenMatch]) -> str:
    characters = list(text) if hits else []
    for hit in hits:
        characters[hit.start : hit.end] = "*" * (hit.end - hit.start)
    return "".join(characters) or text


def _fingerprint(hit: ScreenMatch, text: str, masked: str) -> str:
    """Hash the rule and the lines, with sensitive values masked, so that a waiver follows a line into a skill.

    One byte of the value's hash ends a waiver when the value changes, and is too little to confirm a guess.
    """
    start = masked.rfind("\n", 0, hit.start) + 1
    end = masked.find("\n", hit.end)
    lines = masked[start : end if end >= 0 else None].replace("*", "").split("\n")
    context = "\n".join(line.lstrip("+- \t").rstrip() for line in lines).strip()
    check = digest(text[hit.start : hit.end].encode(errors="replace"))[:2]
    return digest(f"{hit.rule.id}\n{check}\n{context}".encode(errors="replace"))[:16]
