"""Tests a draft on every example, and adds the guards that keep it to the right places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from skillctl.rules.runtime.document import Document, OutOfTime
from skillctl.rules.runtime.guards import holds
from skillctl.rules.runtime.matching import find
from skillctl.rules.runtime.syntax import Rule, Unsure
from skillctl.rules.runtime.templates import render
from skillctl.rules.search.cases import Case
from skillctl.rules.search.conditions import Condition, Site, conditions
from skillctl.rules.search.drafts import Draft

MOST_MATCHES = 400
MOST_GUARDS = 4
MOST_GUARD_COST = 4.0
ONLY_COST = 0.6


@dataclass(frozen=True)
class Trial:
    """A draft and every site where it would change something."""

    draft: Draft
    sites: tuple[Site, ...]

    @property
    def good(self) -> list[Site]:
        return [site for site in self.sites if site.gain]

    @property
    def merit(self) -> tuple[int, int]:
        """How many files it helps, and by how much."""
        return len({site.case_id for site in self.good}), sum(site.gain for site in self.good)


@dataclass(frozen=True)
class Hypothesis:
    """A rule that makes only edits which the examples make."""

    rule: Rule
    cost: float
    trial: Trial


def try_draft(draft: Draft, cases: Sequence[Case]) -> Trial | None:
    """None if the draft helps nowhere, or matches almost everywhere."""
    sites: list[Site] = []
    for case in sorted(cases, key=lambda case: case.solved):
        found = _sites(draft.rule, case, case.document)
        if found is None:
            return None
        sites += found
    return Trial(draft, tuple(sites)) if any(site.gain for site in sites) else None


def add_guards(trial: Trial, cases: Sequence[Case]) -> Hypothesis | None:
    """The draft with the cheapest guards that keep its good sites and lose the others, in fixed files too."""
    sites = list(trial.sites)
    for case in cases:
        if not case.solved:
            sites += _sites(trial.draft.rule, case, replace(case.document, text=case.goal)) or []
    good, bad = trial.good, [site for site in sites if not site.gain]
    hint = " ".join(dict.fromkeys(case.hint for case in cases if any(site.case_id == case.id for site in good)))
    usable = [
        condition
        for condition in dict.fromkeys(conditions(trial.draft, good, bad, hint))
        if (bad or condition.cautious) and all(_passes(condition, site) for site in good)
    ]
    chosen = [condition for condition in usable if condition.cautious]
    stops = {condition: {id(site) for site in bad if not _passes(condition, site)} for condition in usable}
    only, cost = _cautious_only(trial), 0.0
    for _ in range(MOST_GUARDS + 1):
        left = _surviving(sites, chosen, only, stops)
        if not left & {id(site) for site in bad}:
            return Hypothesis(_guarded(trial.draft.rule, chosen, only), trial.draft.cost + cost, trial)
        options = [(len(left & stopped), condition.cost, condition) for condition, stopped in stops.items()]
        for choice in ("first", "last") if only == "all" else ():
            kept = _surviving(sites, chosen, choice, stops)
            if all(id(site) in kept for site in good):
                options.append((len(left - kept), ONLY_COST, choice))
        stopped, price, best = max(options, key=lambda option: option[0] / (option[1] + 0.5), default=(0, 0.0, ""))
        cost += price
        if not stopped or cost > MOST_GUARD_COST:
            break
        if isinstance(best, str):
            only = best
        else:
            chosen.append(best)
    return None


def _sites(rule: Rule, case: Case, document: Document) -> list[Site] | None:
    matches = list(islice(find(rule.match, document, (0, len(document.text)), {}), MOST_MATCHES))
    if len(matches) == MOST_MATCHES:
        return None
    sites: list[Site] = []
    fixed, edited_until = document is not case.document, 0
    for match in matches:
        if match.start < edited_until:
            continue
        try:
            written = render(rule.replace, document, match, rule.values)
        except OutOfTime:
            raise
        except Unsure:
            sites.append(Site(case.id, document, match, 0, fixed))
            continue
        if written != document.text[match.start : match.end]:
            gain = 0 if fixed else case.gain(match.start, match.end, written)
            sites.append(Site(case.id, document, match, gain, fixed))
            edited_until = match.end if gain else edited_until
    return sites


def _passes(condition: Condition, site: Site) -> bool:
    try:
        return holds(condition.guard, site.document, site.match) != condition.negated
    except OutOfTime:
        raise
    except Unsure:
        return False


def _cautious_only(trial: Trial) -> str:
    """A constant line at the margin, such as an import, is wanted once however often its anchor occurs."""
    rule = trial.draft.rule
    is_constant = trial.draft.frame.inserts and "«" not in rule.replace.replace("«match»", "")
    once_each = len(trial.sites) == len({site.case_id for site in trial.sites})
    return "first" if is_constant and once_each and rule.match.startswith("«^»") else "all"


def _surviving(
    sites: Sequence[Site], chosen: Sequence[Condition], only: str, stops: dict[Condition, set[int]]
) -> set[int]:
    """The identities of the sites that would be edited, in the order in which the engine applies guards."""
    unmet = set().union(*(stops[condition] for condition in chosen if not condition.negated))
    excepted = set().union(*(stops[condition] for condition in chosen if condition.negated))
    left: list[int] = []
    for _, in_file in groupby(sites, key=lambda site: id(site.document)):
        met = [id(site) for site in in_file if id(site) not in unmet]
        left += {"all": met, "first": met[:1], "last": met[-1:]}[only]
    return set(left) - excepted


def _guarded(rule: Rule, chosen: Sequence[Condition], only: str) -> Rule:
    when = tuple(condition.guard for condition in chosen if not condition.negated)
    unless = tuple(condition.guard for condition in chosen if condition.negated)
    return replace(rule, when=when, unless=unless, only=only)
