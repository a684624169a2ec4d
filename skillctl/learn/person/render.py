"""Rules as the two tracks of a package, keeping what people changed in its last version."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from skillctl._core import escape as markdown
from skillctl._core.templates import fill
from skillctl._core.text import digest
from skillctl.learn.person.rules import WORK_SECTIONS, PersonRule, PersonSection
from skillctl.learn.person.store import Dossier, Trace
from skillctl.proposals.merge_edits import block_digests, merge_manual_edits, short_digest
from skillctl.skills.meta import Meta
from skillctl.skills.package import build_package, with_meta
from skillctl.skills.person_policy import LONGEST_QUOTATION, MOST_QUOTED_WORDS, Preset, count_words
from skillctl.skills.skill import PERSONA, WORK, Skill

SOURCES = "references/sources.md"
_CITED = 5
_USES = {
    Preset.COLLEAGUE: "Use when reviewing a change, or deciding how to do work in that area.",
    Preset.PUBLIC_FIGURE: "Use when asked to think a problem through with those mental models.",
    Preset.RELATIONSHIP: "Use only when asked to, to reflect on how to talk with them.",
}


def render(
    name: str, start: Skill | None, rules: Sequence[PersonRule], traces: Sequence[Trace], dossier: Dossier, method: str
) -> Skill:
    who = " ".join(dossier.role.split())[:200] or name.replace("-", " ")
    description = f"The standards and judgement of {who}, drawn from their own words. {_USES[dossier.preset]}"
    skill = start or build_package(Meta(name, description, origin={"kind": "person"}), "", "")
    last = {part: digests.split() for part, digests in skill.meta.origin.get("generated", {}).items()}

    overruled = _overruled(skill, last.get("rules", ()))
    rules = [rule for rule in rules if short_digest(rule.text) not in overruled]
    if dossier.preset is Preset.PUBLIC_FIGURE:
        rules = list(_within_quotation_limit(rules))
    texts = {
        WORK: _template(
            "work", title=markdown.escape(who[0].upper() + who[1:]), method=method, sections=_work(rules, dossier)
        ),
        PERSONA: _template(
            "persona",
            limits=_bullets(rules, PersonSection.LIMITS),
            sections=_sections(rules, (PersonSection.MANNER, PersonSection.INTERACTION)),
        ),
    }
    digests = {file: block_digests(text) for file, text in texts.items()}
    digests["description"] = [short_digest(description)]
    digests["rules"] = [
        *overruled.values(),
        *(f"{short_digest(rule.text)}:{short_digest(_line(rule))}" for rule in rules),
    ]

    cited = {source for rule in rules for source in (*rule.sources[:_CITED], *rule.against[:_CITED])}
    files = {file: merge_manual_edits(text, skill.text(file), last.get(file, ())) for file, text in texts.items()}
    used = [trace for trace in traces if trace.id in cited or trace.id in skill.meta.evidence]
    used = [trace for trace in used if any(trace.id in text for text in files.values())]
    return with_meta(
        skill.with_files({**files, SOURCES: _template("sources", name=name, table=_table(used))}),
        description=description
        if short_digest(skill.description) in last.get("description", ())
        else skill.description,
        origin={**_origin(dossier, traces), "generated": {part: " ".join(digests[part]) for part in sorted(digests)}},
        evidence={trace.id: digest(dossier.salt + trace.text) for trace in used},
    )


def _overruled(skill: Skill, last: Iterable[str]) -> dict[str, str]:
    """Find the rules whose line a person changed or removed. New citations must not bring one back."""
    lines = {short_digest(line) for file in (WORK, PERSONA) for line in skill.text(file).splitlines()}
    return {pair.partition(":")[0]: pair for pair in last if pair.partition(":")[2] not in lines}


def _within_quotation_limit(rules: Iterable[PersonRule]) -> Iterator[PersonRule]:
    room = MOST_QUOTED_WORDS
    for rule in rules:
        unquoted = rule.text.translate(str.maketrans('"“”「」', "'''''"))
        words = count_words(unquoted)
        if not rule.is_verbatim:
            yield replace(rule, text=unquoted)
        elif words <= min(LONGEST_QUOTATION, room):
            room -= words
            yield replace(rule, text=f"“{unquoted}”")


def _work(rules: Sequence[PersonRule], dossier: Dossier) -> str:
    sections = _sections(rules, WORK_SECTIONS)
    if dossier.preset is Preset.PUBLIC_FIGURE and not _bullets(rules, PersonSection.MENTAL_MODELS):
        return f"{sections}\n\n## {PersonSection.MENTAL_MODELS}\n\nThe sources show none."
    return sections


def _sections(rules: Sequence[PersonRule], sections: Iterable[PersonSection]) -> str:
    return "\n\n".join(f"## {section}\n\n{bullets}" for section in sections if (bullets := _bullets(rules, section)))


def _bullets(rules: Sequence[PersonRule], section: PersonSection) -> str:
    return "\n".join(_line(rule) for rule in rules if rule.section is section)


def _line(rule: PersonRule) -> str:
    notes = [f"sources: {_ids(rule.sources)}" if len(rule.sources) > 1 else f"*single source*: {rule.sources[0]}"]
    if rule.against:
        notes.append(f"*contradicted* by {_ids(rule.against)}")
    return markdown.disable_load_commands(f"- {_inline(rule.text)} ({'; '.join(notes)})")


def _inline(text: str) -> str:
    """Escape a text, but keep its code spans."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0 or "``" in text:
        return markdown.escape(text)
    return "".join(
        markdown.code(piece) if index % 2 else piece.replace(piece.strip(), markdown.escape(piece), 1)
        for index, piece in enumerate(pieces)
    )


def _ids(ids: Sequence[str]) -> str:
    return ", ".join(ids[:_CITED]) + (f" and {len(ids) - _CITED:,} more" if len(ids) > _CITED else "")


def _table(traces: Sequence[Trace]) -> str:
    rows = [(t.id, t.person, t.kind, t.day[:7] or "unknown", markdown.code(t.url) if t.url else "") for t in traces]
    return markdown.table(("Trace", "Person", "Kind", "Month", "Address"), sorted(rows))


def _origin(dossier: Dossier, traces: Sequence[Trace]) -> Mapping[str, object]:
    """Return the `origin` of meta.json. The people's names stay in the dossier."""
    days: dict[tuple[str, str], list[str]] = defaultdict(list)
    for trace in traces:
        days[trace.kind, trace.url].append(trace.day)
    scope = []
    for (kind, url), found in sorted(days.items()):
        dated = sorted(filter(None, found)) or [""]
        entry = {"kind": kind, "traces": len(found), "from": dated[0], "to": dated[-1], "url": url}
        scope.append({key: value for key, value in entry.items() if value})
    people = [{"id": one.id, "consent": one.consent, "consented_on": one.consented_on} for one in dossier.people]
    terms = {} if dossier.preset is Preset.PUBLIC_FIGURE else {"people": people}
    retention = {"retain_until": dossier.retain_until} if dossier.preset is Preset.COLLEAGUE else {}
    return {"kind": "person", "preset": dossier.preset.value, **terms, **retention, "scope": scope}


def _template(file: str, /, **values: object) -> str:
    return fill(__package__, f"templates/{file}.md", **values)
