"""Turns a trial into a hypothesis, by adding the guards that keep its draft to the right places."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from skillctl.learn.distill.text_rules.cases import Case
from skillctl.learn.distill.text_rules.conditions.condition import Condition
from skillctl.learn.distill.text_rules.conditions.offer import conditions
from skillctl.learn.distill.text_rules.trials import DraftTrial, MatchSite, find_sites
from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.text.clock import OutOfTime
from skillctl.skills.fix.text.guards import holds
from skillctl.skills.fix.text.syntax import TextRule

MOST_GUARDS = 6
# What the guards that a rule needs may cost, apart from those on its path. Past this they only fit the examples.
MOST_GUARD_COST = 2.8
ONLY_COST = 0.6


@dataclass(frozen=True)
class Hypothesis:
    """A rule that makes only edits which the examples make."""

    rule: TextRule
    cost: float


def add_guards(trial: DraftTrial, cases: Sequence[Case]) -> Hypothesis | None:
    """Return the draft with the cheapest guards that keep its wanted sites and lose the others, in fixed files too."""
    sites = list(trial.sites)
    for case in cases:
        if not case.solved:
            sites += find_sites(trial.draft.rule, case, case.fixed_document)
    wanted, unwanted = trial.wanted, [site for site in sites if not site.wanted]
    stops = {
        condition: {site for site in unwanted if not _passes(condition, site)}
        for condition in dict.fromkeys(conditions(trial.draft, wanted, unwanted))
        if all(_passes(condition, site) for site in wanted)
    }
    chosen = [condition for condition in stops if condition.cautious]
    only, cost, content_cost = _cautious_only(trial), trial.draft.cost, 0.0
    for _ in range(MOST_GUARDS + 1):
        left = _surviving(sites, chosen, only, stops) - set(wanted)
        if not left:
            return Hypothesis(_guarded(trial.draft.rule, chosen, only), cost)
        options: list[tuple[int, float, Condition | str]] = [
            (len(left & stopped), condition.cost, condition) for condition, stopped in stops.items()
        ]
        for choice in ("first", "last") if only == "all" else ():
            kept = _surviving(sites, chosen, choice, stops)
            options += [(len(left - kept), ONLY_COST, choice)] if kept.issuperset(wanted) else []
        stopped_count, price, best = max(options, key=lambda o: o[0] / (o[1] + 0.5), default=(0, 0.0, ""))
        cost += price
        if isinstance(best, str):
            only = best
        else:
            chosen.append(best)
            content_cost += 0 if best.guard.place == "path" else price
        if not stopped_count or content_cost > MOST_GUARD_COST:
            break
    return None


def _passes(condition: Condition, site: MatchSite) -> bool:
    try:
        return holds(condition.guard, site.document, site.match) != condition.negated
    except OutOfTime:
        raise
    except CannotFix:
        return False


def _cautious_only(trial: DraftTrial) -> str:
    """Choose which matches to edit. A constant line at the margin is wanted once, however often its anchor occurs."""
    rule = trial.draft.rule
    is_constant = rule.replace.startswith("«match»\n") and "«" not in rule.replace.replace("«match»", "")
    has_open_anchor = rule.match.startswith("«^»") and "«:" in rule.match.removesuffix("«:nested»")
    return (
        "first" if is_constant and has_open_anchor and len(trial.wanted) == len(trial.sites) == trial.files else "all"
    )


def _surviving(
    sites: Sequence[MatchSite], chosen: Sequence[Condition], only: str, stops: Mapping[Condition, set[MatchSite]]
) -> set[MatchSite]:
    """Return the sites that would be edited, with the guards applied in the engine's order."""
    unmet = {site for condition in chosen if not condition.negated for site in stops[condition]}
    excepted = {site for condition in chosen if condition.negated for site in stops[condition]}
    left: list[MatchSite] = []
    for _, in_file in groupby(sites, key=lambda site: id(site.document)):
        met = [site for site in in_file if site not in unmet]
        left += {"all": met, "first": met[:1], "last": met[-1:]}[only]
    return set(left) - excepted


def _guarded(rule: TextRule, chosen: Sequence[Condition], only: str) -> TextRule:
    when = tuple(condition.guard for condition in chosen if not condition.negated)
    unless = tuple(condition.guard for condition in chosen if condition.negated)
    return replace(rule, when=when, unless=unless, only=only)
