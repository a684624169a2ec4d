"""No two pages that an agent reads together give opposite orders."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from skillctl._core.findings import Severity
from skillctl.checks.lint.context import LintContext
from skillctl.checks.lint.orders import USE, Order, Places, Topic, find_orders, is_meant, opposes, orders_at
from skillctl.checks.lint.rule import LintRule, Problem
from skillctl.checks.lint.voices import Voice, quote

CONTRADICTION = LintRule(
    "contradiction",
    Severity.WARNING,
    "Two skills, or a skill and an instruction file, give opposite orders",
    "An agent that reads both will follow either. Keep one order, or say when each applies.",
)
RULES = (CONTRADICTION,)

_Said = tuple[Voice, Order]


def check(context: LintContext, chosen: Sequence[Voice], others: Sequence[Voice]) -> Iterator[Problem]:
    """Report each of a chosen page's orders that another page opposes. A change hears only of what it brings."""
    among, reported = set(chosen), set()
    for pair in _rivals(context, chosen, others):
        fresh = [said for said in pair if said[0] in among]
        if not fresh or not _conflict(*pair) or not (fresh := [said for said in fresh if _is_new(context, *said)]):
            continue
        # It is the skill that should yield to the repository's instructions.
        voice, order = here = max(fresh, key=lambda said: (said[0].skill is not None, said[0].path))
        other, opposite = pair[pair[0] is here]
        if (
            (voice, order.start) not in reported
            and is_meant(order, voice.document)
            and is_meant(opposite, other.document)
        ):
            reported.add((voice, order.start))
            place = f"{context.shown(other.path)}:{other.document.line(opposite.start)}"
            message = f"{quote(order.sentence)} contradicts {place}: {quote(opposite.sentence)}"
            identity = f"{order.verb} {' '.join(order.object)}"
            yield CONTRADICTION.at(voice.path, voice.document.line(order.start), message, identity=identity)


def _rivals(context: LintContext, chosen: Sequence[Voice], others: Sequence[Voice]) -> Iterator[tuple[_Said, _Said]]:
    """Pair demands with bans of the same verb and object. Only sentences on a disputed topic are parsed."""
    files = [voice for voice in (*chosen, *others) if voice.skill is None]
    banned_always = frozenset(verb for voice in files for verb, _ in find_orders(voice.text, frozenset())[1])
    if all(voice.skill and not _brings_an_order(context, voice, banned_always) for voice in chosen):
        return  # true of most commits, which then need not read the library
    found = {voice: find_orders(voice.text, banned_always) for voice in (*chosen, *others) if voice.skill}
    banned = banned_always | {verb for _, bans in found.values() for verb, _ in bans}
    found |= {voice: find_orders(voice.text, banned) for voice in files}
    demanded, forbidden = (set().union(*(sides[side] for sides in found.values())) for side in (0, 1))
    disputed = demanded & forbidden & set().union(*(side for voice in chosen for side in found[voice]))
    bans: dict[tuple[str, tuple[str, ...]], dict[_Said, None]] = defaultdict(dict)
    confirmed = set()
    for voice, (_, places) in found.items():
        for topic, order in _orders(voice, places, disputed):
            if order.forbids:
                confirmed.add(topic)
                bans[order.verb, order.object][voice, order] = None
    for voice, (places, _) in found.items():
        for order in dict.fromkeys(order for _, order in _orders(voice, places, confirmed) if not order.forbids):
            yield from (((voice, order), ban) for ban in bans.get((order.verb, order.object), ()))


def _orders(voice: Voice, places: Places, topics: Collection[Topic]) -> Iterator[tuple[Topic, Order]]:
    for topic in filter(topics.__contains__, places):
        yield from ((topic, order) for offset in places[topic] for order in orders_at(voice.text, offset))


def _brings_an_order(context: LintContext, voice: Voice, verbs: frozenset[str]) -> bool:
    sides = find_orders(voice.text, verbs)
    return any(_is_new(context, voice, order) for places in sides for _, order in _orders(voice, places, places))


def _conflict(first: _Said, second: _Said) -> bool:
    (demander, demand), (banner, ban) = first, second
    if not demander.is_read_with(banner) or not opposes(demand, ban):
        return False
    if demander.home == banner.home and (demander.skill is None or banner.skill is None):
        return True
    # A skill speaks of its own task, so a step of one and a ban in another often both hold.
    is_one_case = demand.circumstances == ban.circumstances
    if demand.is_absolute:
        return is_one_case or not ban.is_aside
    return demand.verb == USE and (is_one_case or (ban.is_absolute and not ban.is_aside))


def _is_new(context: LintContext, voice: Voice, order: Order) -> bool:
    return context.before is None or not voice.said_before(context.before, order.sentence)
