"""A model can tell which skill a task is for, and every host gets the same one."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from skillctl._core import layout
from skillctl._core.findings import Severity
from skillctl._core.text import plain
from skillctl.checks.lint.context import LintContext
from skillctl.checks.lint.descriptions import competing, is_vague, sets_apart, terms_of
from skillctl.checks.lint.frontmatter import read_frontmatter
from skillctl.checks.lint.listing import entry_of
from skillctl.checks.lint.pages import read_page
from skillctl.checks.lint.rule import LintRule, Problem
from skillctl.checks.lint.rules import frontmatter
from skillctl.checks.lint.target import LintTarget
from skillctl.checks.lint.voices import Voice, quote
from skillctl.skills.similarity import THRESHOLD, similarity

OVERLAP = LintRule(
    "overlap",
    Severity.WARNING,
    "Descriptions compete for the same tasks, one names no task, or two copies have diverged",
    "A model will pick either. Say in each description what sets it apart, or merge the skills.",
)
RULES = (OVERLAP,)

_NEARLY_THE_SAME = 0.85
_RECONCILE = "Which one an agent gets depends on its host. Keep one, and make the other a symlink to it."
# What copies for different hosts differ in on purpose.
_HOST_WORDS = re.compile(r"(?i)claude(?:[ .]code|\.ai/code)?|codex|cursor|copilot|gemini|opencode|agents?|\.github")


def check(skill: LintTarget) -> Iterator[Problem]:
    entry = entry_of(skill.frontmatter)
    says_nothing = not entry.manual and is_vague(entry.name, f"{entry.description} {entry.when_to_use}")
    if says_nothing and not any(frontmatter.check(skill)):  # where YAML lost the words, that is the fault
        message = f"the description {quote(entry.description)} is too vague to trigger: it fits any task, or none"
        remedy = "Say what the skill does and when to use it, in the words that a request would have."
        yield OVERLAP.at(skill.path(), skill.frontmatter.line("description"), message, remedy=remedy, identity="vague")


def check_descriptions(
    context: LintContext, chosen: Sequence[Voice], others: Sequence[Voice], copies: Collection[str]
) -> Iterator[Problem]:
    """Report descriptions that compete. Of the `copies` that `near-copy` reports, those with a body are left out."""
    changed = [voice for voice in chosen if voice.skill and _has_new_description(context, voice.skill)]
    if not changed:
        return
    among = set(changed)
    groups: dict[str, list[tuple[Voice, LintTarget]]] = defaultdict(list)
    for voice in (*others, *sorted(chosen, key=among.__contains__)):
        is_a_copy = voice.skill and voice.path in copies and len(voice.text) > 2 * voice.skill.frontmatter.end
        if voice.skill and not is_a_copy and not entry_of(voice.skill.frontmatter).manual:
            groups[voice.skill.skills_dir if voice.home is None else f"/{voice.home}"].append((voice, voice.skill))
    for group in groups.values():
        skills, reported = [skill for _, skill in group], set()
        terms = [terms_of(_description(skill)) for skill in skills]
        wanted = {index for index, (voice, _) in enumerate(group) if voice in among}
        for earlier, later, likeness in competing(terms, wanted):
            first, second = skills[earlier], skills[later]
            if second.dir_name not in reported and _compete(first, second, likeness):
                reported.add(second.dir_name)
                place = f"{context.shown(first.path())}:{first.frontmatter.line('description')}"
                message = f"{quote(_description(second))} competes with {place}: {quote(_description(first))}"
                yield OVERLAP.at(second.path(), second.frontmatter.line("description"), message, identity="competes")


def check_copies(context: LintContext, chosen: Sequence[Voice], others: Sequence[Voice]) -> Iterator[Problem]:
    """Report a skill or an instruction file that is kept twice, where the two have come to differ."""
    among = set(chosen)
    namesakes = defaultdict(list)
    for voice in (*others, *chosen):
        if voice.skill is None:
            namesakes[voice.home, "/"].append(voice)
        elif not voice.skill.skills_dir.endswith(layout.CANDIDATES):
            namesakes[voice.home or context.home, voice.skill.dir_name].append(voice)
    for voices in namesakes.values():
        for index, copy in enumerate(voices):
            originals = (voice for voice in voices[:index] if copy in among and _are_copies(voice, copy))
            yield from islice((problem for voice in originals for problem in _differences(context, voice, copy)), 1)


def _description(skill: LintTarget) -> str:
    return skill.frontmatter.text("description")


def _has_new_description(context: LintContext, skill: LintTarget) -> bool:
    if context.before is None:
        return True
    earlier = read_frontmatter(read_page(context.before, skill.path()).decode(errors="replace"))
    return earlier.text("description") != _description(skill)


def _compete(first: LintTarget, second: LintTarget, likeness: float) -> bool:
    """Whether two like descriptions leave a model in doubt. Siblings differ in a word that their names have too."""
    pairs = ((first, second), (second, first))
    # One that refers to the other has drawn the line between them.
    if first.dir_name == second.dir_name or any("-" in a.dir_name and a.dir_name in _description(b) for a, b in pairs):
        return False
    marked = [sets_apart(a.dir_name, _description(a), b.dir_name, _description(b)) for a, b in pairs]
    return not all(marked) and (likeness >= _NEARLY_THE_SAME or not any(marked))


def _are_copies(first: Voice, second: Voice) -> bool:
    if first.skill and second.skill:
        one, two = first.skill, second.skill
        is_a_pointer = f"{one.skills_dir}/{one.dir_name}" in second.text and len(second.text) < len(first.text) / 2
        is_a_pointer |= f"{two.skills_dir}/{two.dir_name}" in first.text and len(first.text) < len(second.text) / 2
        # `name-collision` has namesakes in one directory, and plugins each have their own names.
        if is_a_pointer or one.skills_dir == two.skills_dir or (first.home is None and second.home is None):
            return False
        if first.home == second.home:
            return True
    return similarity(first.text, second.text) >= THRESHOLD


def _differences(context: LintContext, first: Voice, second: Voice) -> Iterator[Problem]:
    files = [(first.path, second.path)]
    if first.skill and second.skill:
        shared = sorted(first.skill.files.keys() & second.skill.files.keys() - {layout.INSTALL_RECORD})
        files += [(first.skill.path(file), second.skill.path(file)) for file in shared if file != second.skill.entry]
    for there, here in files:
        texts = (
            plain(read_page(context.tree, context.resolved(path)).decode(errors="replace")) for path in (there, here)
        )
        theirs, ours = (_lines(text, has_frontmatter=posixpath.basename(here) == layout.SKILL_MD) for text in texts)
        if theirs.keys() != ours.keys():
            own, other, place = _first_own(ours, theirs), _first_own(theirs, ours), context.shown(there)
            says = f"says {quote(own[1])}" if own else "lacks a line"
            contrast = f"where {place}:{other[0]} says {quote(other[1])}" if other else f"and {place} does not"
            message = f"this copy has diverged: it {says} {contrast}"
            yield OVERLAP.at(here, own[0] if own else 1, message, remedy=_RECONCILE, identity="diverged")


def _lines(text: str, *, has_frontmatter: bool) -> dict[str, tuple[int, str]]:
    """Return the lines that count, with their numbers. Of a frontmatter, hosts share only the description."""
    head = read_frontmatter(text if has_frontmatter else "")
    numbered = list(enumerate(text[head.end :].split("\n"), text.count("\n", 0, head.end) + 1))
    numbered.append((head.line("description"), head.text("description")))
    lines = ((" ".join(_HOST_WORDS.sub("", line).split()), (number, line)) for number, line in reversed(numbered))
    return {words: place for words, place in lines if words}


def _first_own(lines: dict[str, tuple[int, str]], others: dict[str, tuple[int, str]]) -> tuple[int, str] | None:
    return min((place for words, place in lines.items() if words not in others), default=None)
