"""Tries a draft on every example: where it would edit, and how much of each fix that would make."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from skillctl.learn.distill.text_rules.cases import Case
from skillctl.learn.distill.text_rules.drafts import TextDraft
from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.text.clock import OutOfTime
from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.matching import TextMatch, find
from skillctl.skills.fix.text.syntax import TextRule
from skillctl.skills.fix.text.templates import render

MOST_MATCHES = 1000
LEAST_FINISHED = 0.4


@dataclass(frozen=True, eq=False)
class MatchSite:
    """A place where a draft would write something. It is `wanted` if the real fix does so too."""

    case: Case
    document: TextDocument
    match: TextMatch
    written: str
    wanted: bool


@dataclass(frozen=True)
class DraftTrial:
    """A draft with all its sites. `progress` counts the tokens of the fixes that its wanted sites explain."""

    draft: TextDraft
    sites: tuple[MatchSite, ...]
    progress: int

    @property
    def wanted(self) -> list[MatchSite]:
        return [site for site in self.sites if site.wanted]

    @property
    def files(self) -> int:
        return len({site.case.id for site in self.wanted})

    @property
    def is_precise(self) -> bool:
        """Whether its unwanted sites are few, or lie in files that guards on the path could spare."""
        unwanted = [site for site in self.sites if not site.wanted and not site.case.solved]
        return len(unwanted) <= len(self.wanted)


def try_draft(draft: TextDraft, cases: Sequence[Case]) -> DraftTrial | None:
    """Run a draft on every case. None if it helps nowhere, matches nearly everywhere, or half does most lines."""
    sites: list[MatchSite] = []
    progress = finished = 0
    for case in cases:
        found = find_sites(draft.rule, case, case.document)
        if len(found) == MOST_MATCHES:
            return None
        sites += found
        edits = [(site.match.start, site.match.end, site.written) for site in found if site.wanted]
        if edits:
            gained, done = case.progress(edits)
            progress, finished = progress + gained, finished + done
    trial = DraftTrial(draft, tuple(sites), progress)
    wanted = len(trial.wanted)
    is_hopeless = len(sites) > 20 + 10 * wanted or finished < LEAST_FINISHED * wanted
    return trial if progress > 0 and not is_hopeless else None


def find_sites(rule: TextRule, case: Case, document: TextDocument) -> list[MatchSite]:
    """Return the rule's sites in the case's own document, or in its goal, where none is wanted."""
    sites: list[MatchSite] = []
    edited_until = 0
    for match in islice(find(rule.match, document, (0, len(document.text)), {}), MOST_MATCHES):
        if match.start < edited_until:
            continue
        try:
            written = render(rule.replace, document, match, rule.values)
        except OutOfTime:
            raise
        except CannotFix:
            sites.append(MatchSite(case, document, match, "", wanted=False))
            continue
        if written != document.text[match.start : match.end]:
            wanted = document is case.document and case.wants(match.start, match.end, written)
            sites.append(MatchSite(case, document, match, written, wanted))
            edited_until = match.end if wanted else edited_until
    return sites
