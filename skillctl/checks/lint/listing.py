"""What skills cost before any is used: hosts list their names, and most their descriptions, in the model's context."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from skillctl._core.settings import Settings
from skillctl.checks.lint.frontmatter import Frontmatter, read_frontmatter
from skillctl.skills.hosts.registry import CLAUDE_CODE, Host, targeted_hosts
from skillctl.skills.tokens import count_tokens


class ListingEntry(NamedTuple):
    name: str
    description: str
    when_to_use: str = ""
    manual: bool = False
    """Only a person can invoke it, so hosts that know this leave it out."""
    for_some_files: bool = False
    """It has `paths`, so hosts that know this list it only once such a file is in use."""

    def shown_by(self, host: Host) -> str:
        """Return the description before the host cuts it."""
        return f"{self.description} {self.when_to_use}".strip() if host is CLAUDE_CODE else self.description

    def is_listed_by(self, host: Host) -> bool:
        return bool(self.description) and not self.why_hidden_from(host)

    def why_hidden_from(self, host: Host) -> str | None:
        if self.manual and "disable-model-invocation" in host.keys:
            return "`disable-model-invocation` leaves it to a person"
        return (
            "`paths` holds it back until such a file is in use"
            if self.for_some_files and "paths" in host.keys
            else None
        )


@dataclass(frozen=True)
class ListingCost:
    host: Host
    skills: int
    characters: int
    budget: int
    most_skills: int | None = None

    @property
    def is_over(self) -> bool:
        return self.characters > self.budget or self.skills > (self.most_skills or self.skills)


def listing_entry(text: str) -> ListingEntry:
    return entry_of(read_frontmatter(text))


def entry_of(frontmatter: Frontmatter) -> ListingEntry:
    manual = frontmatter.text("disable-model-invocation").lower() == "true"
    paths = frontmatter.fields["paths"].value if "paths" in frontmatter.fields else None
    texts = (frontmatter.text("name"), frontmatter.text("description"), frontmatter.text("when_to_use"))
    return ListingEntry(*texts, manual, bool(paths) and paths not in ("**", ["**"]))


def listing_tokens(entries: Iterable[ListingEntry]) -> int:
    return count_tokens("".join(f"{entry.name}: {entry.description}\n" for entry in entries if entry.description))


def listing_costs(entries: Collection[ListingEntry], settings: Settings) -> list[ListingCost]:
    """Return the listing's cost for each targeted host with a known budget."""
    context = settings.section("check").get("context_tokens")
    costs = []
    for host in targeted_hosts(settings):
        if listing := host.listing:
            lines = [
                listing.entry.format(name=entry.name, description=entry.shown_by(host)[: host.listed_characters])
                for entry in entries
                if entry.is_listed_by(host)
            ]
            budget = listing.characters(context)
            costs.append(ListingCost(host, len(lines), sum(map(len, lines)), budget, listing.most_skills))
    return costs
