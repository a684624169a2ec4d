"""The callback through which long work reports progress without printing."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Wraps an iterable, as tqdm does."""

    def __call__(self, items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]: ...


def silent(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """Report no progress."""
    return items
