"""What a run may spend, and what it has spent."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass
from threading import Lock

from skillctl._core.text import counted
from skillctl.model.config import Limits, Role
from skillctl.model.failures import BudgetSpent

BYTES_PER_TOKEN = 3
"""About right for Chinese, and low for English, which is the safe side."""
TYPICAL_REPLY_TOKENS = 400


def estimate_tokens(text: str) -> int:
    return len(text.encode()) // BYTES_PER_TOKEN + 1


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    provider_cached_tokens: int = 0
    """The part of the prompts that the provider had cached."""
    cache_hits: int = 0
    """Replies that came from skillctl's own cache, and cost nothing."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens


class Budget:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._spent: defaultdict[Role, Usage] = defaultdict(Usage)
        self._tokens_under_way = 0
        self._lock = Lock()

    @property
    def total(self) -> Usage:
        return sum(list(self._spent.values()), Usage())

    @contextmanager
    def call(self, role: Role, prompt_tokens: int) -> Iterator[None]:
        """Count a call before it is made, so that calls in parallel can't pass the cap together."""
        with self._lock:
            if self.total.calls >= self._limits.max_calls:
                raise _spent(counted(self._limits.max_calls, "call"), "max_calls")
            if self.total.tokens + self._tokens_under_way + prompt_tokens > self._limits.max_tokens:
                raise _spent(counted(self._limits.max_tokens, "token"), "max_tokens")
            self._spent[role] += Usage(calls=1)
            self._tokens_under_way += prompt_tokens
        try:
            yield
        finally:
            with self._lock:
                self._tokens_under_way -= prompt_tokens

    def add(self, role: Role, usage: Usage) -> None:
        with self._lock:
            self._spent[role] += usage

    def forecast(self, calls: int, tokens: int) -> str:
        """Describe a run's cost beforehand. Cached replies are free, so an estimate over the cap is no error."""
        cap = f"{counted(self._limits.max_calls, 'call')} and {counted(self._limits.max_tokens, 'token')}"
        estimate = (
            f"Estimate: about {counted(calls, 'model call')} and {counted(tokens, 'token')}, less what is cached."
        )
        if self.total.calls + calls > self._limits.max_calls or self.total.tokens + tokens > self._limits.max_tokens:
            return f"{estimate} That is over the cap of {cap}: the run stops there, and the next one carries on."
        return f"{estimate} The cap is {cap}."

    def summary(self) -> str:
        total = self.total
        return (
            f"Usage: {counted(total.calls, 'model call')}, {total.prompt_tokens:,} tokens in and "
            f"{total.reply_tokens:,} out; {counted(total.cache_hits, 'reply', 'replies')} from the cache."
        )

    def as_json(self) -> dict[str, object]:
        return {**asdict(self.total), "roles": {role.value: asdict(used) for role, used in sorted(self._spent.items())}}


def _spent(cap: str, key: str) -> BudgetSpent:
    return BudgetSpent(
        f"the budget of {cap} is spent",
        f"Run this again to carry on from the cache, or raise model.{key} or SKILLCTL_{key.upper()}.",
    )
