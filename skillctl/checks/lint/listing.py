"""What skills cost before any is used: hosts list every name and description in the model's context."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from skillctl._core.settings import Settings
from skillctl.checks.lint.frontmatter import Frontmatter, read_frontmatter
from skillctl.skills.hosts.registry import CLAUDE_CODE, Host, targeted_hosts
from skillctl.skills.tokens import count_tokens

CONTEXT_TOKENS = 200_000
_CHARACTERS_PER_TOKEN = 4


class ListingEntry(NamedTuple):
    name: str
    description: str
    when_to_use: str = ""
    manual: bool = False
    """Only a person can invoke it, so hosts that know this leave it out."""

    def shown_by(self, host: Host) -> str:
        """Return the description before the host cuts it."""
        return f"{self.description} {self.when_to_use}".strip() if host is CLAUDE_CODE else self.description

    def is_listed_by(self, host: Host) -> bool:
        return bool(self.description) and not (self.manual and "disable-model-invocation" in host.keys)


@dataclass(frozen=True)
class ListingCost:
    host: Host
    skills: int
    characters: int
    budget: int

    @property
    def is_over(self) -> bool:
        return self.characters > self.budget or self.skills > (self.host.listing_skills or self.skills)


def listing_entry(text: str) -> ListingEntry:
    return entry_of(read_frontmatter(text))


def entry_of(frontmatter: Frontmatter) -> ListingEntry:
    manual = frontmatter.text("disable-model-invocation").lower() == "true"
    return ListingEntry(
        frontmatter.text("name"), frontmatter.text("description"), frontmatter.text("when_to_use"), manual
    )


def listing_tokens(entries: Iterable[ListingEntry]) -> int:
    return count_tokens("".join(f"{entry.name}: {entry.description}\n" for entry in entries if entry.description))


def listing_costs(entries: Collection[ListingEntry], settings: Settings) -> list[ListingCost]:
    """Return the listing's cost for each targeted host with a known budget, without the host's own framing."""
    context = settings.section("check").get("context_tokens", CONTEXT_TOKENS) * _CHARACTERS_PER_TOKEN
    costs = []
    for host in targeted_hosts(settings):
        budget = round(host.listing_share * context) if host.listing_share else host.listing_characters
        if budget:
            listed = [entry for entry in entries if entry.is_listed_by(host)]
            characters = sum(len(entry.name) + len(entry.shown_by(host)[: host.listed_characters]) for entry in listed)
            costs.append(ListingCost(host, len(listed), characters, budget))
    return costs
