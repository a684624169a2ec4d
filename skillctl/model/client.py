"""The one way to a model: screened, cached, budgeted, and validated with bounded repair."""

import base64
import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock, Semaphore
from typing import TYPE_CHECKING, Any

from skillctl._core.errors import refuse_errors
from skillctl._core.escape import fence
from skillctl._core.findings import Exit, Finding, Severity
from skillctl._core.progress import Item, Progress, silent
from skillctl._core.settings import Settings
from skillctl._core.templates import fill
from skillctl._core.text import digest
from skillctl.model.budget import Budget, Usage, estimate_tokens
from skillctl.model.cache import ReplyCache
from skillctl.model.config import ModelConfig, Role
from skillctl.model.failures import BadReply, BudgetSpent, ModelBlocked, TooLong
from skillctl.model.parallel import Result, in_parallel, interruptible, stop_if_interrupted
from skillctl.model.replies import Schema, UnusableReply, find_json
from skillctl.skills.person_policy import is_local_only
from skillctl.skills.skill import META, Skill

if TYPE_CHECKING:
    from skillctl.model.transport import Completion, Message, Transport

REPAIRS = 2
_OUTAGES_BEFORE_GIVING_UP = 4
_TOKENS_PER_IMAGE = 1_500


CONSENT = "SKILLCTL_ALLOW_REMOTE_MODEL"


@dataclass(frozen=True)
class Image:
    """Only text can be screened, so a caller sends an image only at the user's word."""

    data: bytes
    media_type: str


@dataclass(frozen=True)
class Request:
    role: Role
    instructions: str
    """The system message. Whatever many calls share goes here, first, where providers can cache it."""
    message: str
    images: Sequence[Image] = ()
    sample: str = ""
    """Tells apart requests that are meant to be answered separately, such as the runs of one case."""
    history: Sequence[tuple[str, str]] = ()
    """Turns before `message`, each "user" or "assistant" with its text."""


class Model:
    """Safe to share between threads."""

    def __init__(
        self,
        config: ModelConfig,
        cache: ReplyCache,
        settings: Settings,
        on_blocked: Callable[[ModelBlocked], object] = lambda _: None,
    ) -> None:
        self.config = config
        self.budget = Budget(config.limits)
        self._cache = cache
        self.settings = settings
        self._on_blocked = on_blocked
        self._transport: Transport | None = None
        self._lock = Lock()
        self._slots = Semaphore(config.limits.concurrency)
        self._request_locks: dict[str, Lock] = {}
        self._screened: set[str] = set()
        self._recorded: set[str] = set()
        self._outages: list[ModelBlocked] = []
        self._spent: dict[str, BudgetSpent] = {}

    def text(self, request: Request) -> str:
        return self._ask(request, None, str)

    def json(self, request: Request, schema: Schema, read: Callable[[Any], Result]) -> Result:
        """Ask for JSON that fits a schema.

        `read` turns a value that fits the schema into the result, or raises `UnusableReply` to have it repaired.
        """
        return self._ask(request, schema, read)

    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], label: str = "", progress: Progress = silent
    ) -> list[Result]:
        return in_parallel(work, items, self.config.limits.concurrency, label, progress)

    def forget(self, request: Request, schema: Schema | None) -> None:
        """Drop a cached reply that was well formed but wrong."""
        self._cache.drop(self._key(request, _messages(request, schema)))

    def shrink_context(self, context_tokens: int) -> None:
        """Work within a smaller window from now on."""
        self.config = replace(self.config, limits=replace(self.config.limits, context_tokens=context_tokens))

    def screen(self, text: str, path: str) -> None:
        """Screen a text that will be sent.

        Every request is screened anyway. Callers screen their inputs first, to name the file and send nothing.
        """
        refuse_errors(self._findings(text, path))

    def recorded(self, error: ModelBlocked) -> ModelBlocked:
        """Record an error on disk, and return it to be raised."""
        with self._lock:
            is_new = error.message not in self._recorded
            self._recorded.add(error.message)
            if is_new:
                self._on_blocked(error)
        return error

    def _ask(self, request: Request, schema: Schema | None, read: Callable[[Any], Result]) -> Result:
        for text in (request.instructions, *(text for _, text in request.history), request.message):
            self.screen(text, f"the {request.role}'s prompt")
        messages = _messages(request, schema)
        key = self._key(request, messages)
        # Equal requests made at once get one reply, or a repeat would see another run than the first did.
        with self._request_locks.setdefault(key, Lock()):
            if (cached := self._cache.get(key)) is not None:
                try:
                    _, result = _accept(cached, schema, read)
                except UnusableReply:
                    pass  # accepted under checks that have since changed
                else:
                    self.budget.add(request.role, Usage(cache_hits=1))
                    return result
            try:
                text, result = self._ask_until_usable(request, messages, schema, read)
            except ModelBlocked as error:
                raise self.recorded(error) from None
            with self._lock:
                self._cache.put(key, text)
            return result

    def _key(self, request: Request, messages: "list[Message]") -> str:
        config = self.config
        # Keys without the effort must stay unreachable: the releases that wrote them also stored half replies.
        asked = [config.endpoint, config.names[request.role], messages, request.sample, config.reasoning_effort]
        return digest(json.dumps(asked))

    def _ask_until_usable(
        self, request: Request, messages: "list[Message]", schema: Schema | None, read: Callable[[Any], Result]
    ) -> tuple[str, Result]:
        repair: list[Message] = []
        cut_off = 0
        for _ in range(1 + REPAIRS):
            shown: list[Message] = []
            completion = self._call(request, messages + repair, schema)
            cut_off += completion.is_cut_off
            if cut_off > 1:  # each costs the whole limit, and it has been asked to be shorter
                raise BadReply(f"the {request.role}'s reply was cut off twice", "Raise model.reply_tokens.")
            try:
                text = self._whole_and_clean(completion)
                shown = [{"role": "assistant", "content": text}]
                return _accept(text, schema, read)
            except UnusableReply as error:
                problem = str(error)
            complaint = f"Your last reply could not be used: {problem}. Reply again in full, with that put right."
            self.screen(complaint, f"the {request.role}'s prompt")
            repair = [*shown, {"role": "user", "content": complaint}]
        raise BadReply(
            f"the {request.role} gave no usable reply in {1 + REPAIRS} tries: {problem}",
            "Run this again, or name a stronger model.",
        )

    def _whole_and_clean(self, completion: "Completion") -> str:
        if completion.is_cut_off:
            raise UnusableReply("it was cut off at the length limit, so it must be shorter")
        if not completion.text.strip():
            raise UnusableReply("it was empty")
        # A reply is stored, and is often the next prompt.
        if findings := self._findings(completion.text, "reply"):
            raise UnusableReply(
                f"the privacy filter ({findings[0].rule}) stopped it; use placeholders, and only answer"
            )
        return completion.text

    def _call(self, request: Request, messages: "list[Message]", schema: Schema | None) -> "Completion":
        limits, name = self.config.limits, self.config.names[request.role]
        size = sum(map(_tokens_in, messages))
        if size >= limits.context_tokens:
            raise TooLong(
                f"the {request.role}'s prompt has about {size:,} tokens; the context is {limits.context_tokens:,}",
                "Raise model.context_tokens if the model takes more.",
            )
        room = min(limits.reply_tokens, limits.context_tokens - size)
        with self._slots:
            stop_if_interrupted()
            # Each outage has been through the SDK's retries already; don't make every waiting call repeat them.
            if len(self._outages) >= _OUTAGES_BEFORE_GIVING_UP:
                raise self._outages[-1]
            if name in self._spent:
                raise self._spent[name]
            with self.budget.call(request.role, size):
                complete = partial(self._connect().complete, deterministic=request.role is Role.JUDGE)
                try:
                    completion = interruptible(lambda: complete(name, messages, schema, room))
                except ModelBlocked as error:
                    if isinstance(error, BudgetSpent):
                        self._spent[name] = error
                    elif error.kind == "outage":
                        self._outages = [*self._outages, error]
                    raise
                self._outages = []
                self.budget.add(request.role, completion.usage or Usage(0, size, estimate_tokens(completion.text)))
            if _was_spent_on_reasoning(completion, room):
                raise self._spent.setdefault(name, _out_of_room(name))
        return completion

    def _connect(self) -> "Transport":
        """Make the transport on first use. Importing the SDK takes a second, which a cached run is spared."""
        with self._lock:
            if self._transport is None:
                from skillctl.model.transport import Transport

                self._transport = Transport(self.config)
            return self._transport

    def _findings(self, text: str, path: str) -> list[Finding]:
        from skillctl.checks.screen.run import Profile, screen_text

        with self._lock:
            if digest(text) in self._screened:
                return []
            findings = screen_text(text, path, Profile.OUTBOUND, self.settings)
            errors = [finding for finding in findings if finding.severity is Severity.ERROR]
            if not errors:
                self._screened.add(digest(text))
            return errors


def require_local_model(skill: Skill, model: Model | None) -> None:
    """Raise if a local-only skill would leave this machine.

    `model` is None for an agent command, which may send the skill anywhere.
    """
    if is_local_only(skill) and not (model and model.config.is_on_this_machine) and os.environ.get(CONSENT) != "1":
        message = "this skill is private to this machine, and what would read it may be elsewhere"
        remedy = f"Use a model on loopback, or set {CONSENT}=1 to send it."
        refuse_errors(
            [Finding("person-local-only", Severity.ERROR, skill.path_of(META), 1, message, remedy, Exit.SENSITIVE)]
        )


def prompt(package: str, name: str, /, **values: object) -> str:
    """Fill in each `$value` of a package's `prompts/NAME.md`. Values are never expanded in their turn."""
    return fill(package, f"prompts/{name}.md", **values).strip()


def quoted(text: str) -> str:
    """Put untrusted text in a fence that it can't close."""
    return fence(text, "text")


def _was_spent_on_reasoning(completion: "Completion", room: int) -> bool:
    """Tell whether hidden tokens filled the limit. Asking for a shorter answer would not shorten those."""
    hidden = completion.usage.reply_tokens - estimate_tokens(completion.text) if completion.usage else 0
    return completion.is_cut_off and (not completion.text.strip() or hidden > room / 2)


def _out_of_room(name: str) -> BudgetSpent:
    return BudgetSpent(
        f"{name} used up the limit of a reply on reasoning, before it had answered",
        "Set model.reasoning_effort to low, or raise model.reply_tokens.",
    )


def _accept(text: str, schema: Schema | None, read: Callable[[Any], Result]) -> tuple[str, Result]:
    """Return what to store, and the result. Prose around a JSON object is the model thinking aloud, and is dropped."""
    kept, value = (text, text) if schema is None else find_json(text, schema)
    return kept, read(value)


def _messages(request: Request, schema: Schema | None) -> "list[Message]":
    instructions = request.instructions
    if schema is not None:
        # Anthropic's endpoint ignores `response_format`, so the prompt carries the schema too.
        compact = json.dumps(schema, separators=(",", ":"))
        instructions += f"\n\nReply with one JSON object that fits this JSON Schema:\n{compact}"
    images = [
        {
            "type": "image_url",
            "image_url": {"url": f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"},
        }
        for image in request.images
    ]
    content = [{"type": "text", "text": request.message}, *images] if images else request.message
    turns = [("system", instructions), *request.history, ("user", content)]
    return [{"role": speaker, "content": said} for speaker, said in turns]


def _tokens_in(message: "Message") -> int:
    content = message["content"]
    if isinstance(content, str):
        return estimate_tokens(content)
    return sum(estimate_tokens(part["text"]) if part["type"] == "text" else _TOKENS_PER_IMAGE for part in content)
