"""`person collect`: one person's own words, redacted, from any number of sources."""

import hmac
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from skillctl._core.errors import BadInput, Refused, SkillctlError, WrongUsage
from skillctl._core.findings import Finding, Severity
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl.checks.screen.redaction import redact
from skillctl.learn.advice.privacy import Roster, ai_transcript, is_from_an_ai, redact_personal, without_contacts
from skillctl.learn.person import store
from skillctl.learn.person.consent import ConsentTerms, record_consent, refusal
from skillctl.learn.person.messages import UNNAMED, Message, ReadContext, normalize_name
from skillctl.learn.person.sources import Services, TraceSource, find_sources
from skillctl.learn.person.store import Dossier, Person, Trace
from skillctl.skills.person_policy import ADDRESS, Preset

_AUTHORS_SHOWN = 20
_PRIVATE_FORMATS = ("slack", "feishu", "whatsapp")
_AI_AUTHORS = frozenset({"assistant", "chatgpt", "助手", "ai助手"})
_FROM_AN_AI = "AI transcript or hidden reasoning"


@dataclass
class CollectResult:
    kept: Counter[str] = field(default_factory=Counter)
    """New traces, by format."""
    skipped: Counter[str] = field(default_factory=Counter)
    redacted: Counter[str] = field(default_factory=Counter)
    left_out: list[Finding] = field(default_factory=list)
    """Whole files that were refused or unreadable."""
    notes: list[str] = field(default_factory=list)


@dataclass
class _FirstPass:
    """What a first pass learns. Names must be known before the first message is redacted."""

    sources: list[tuple[TraceSource, str]] = field(default_factory=list)
    authors: Counter[tuple[str, ...]] = field(default_factory=Counter)
    context: ReadContext = field(default_factory=lambda: ReadContext(wants=lambda _: False))
    left_out: list[SkillctlError] = field(default_factory=list)


def collect(
    project: Project,
    name: str,
    paths: Sequence[Path],
    terms: ConsentTerms,
    services: Services,
    urls: Sequence[str] = (),
    progress: Progress = silent,
) -> CollectResult:
    with project.locked():
        dossier, person = record_consent(name, store.load_dossier(project, name), terms)
        if UNNAMED in map(normalize_name, terms.authors):  # for this run only: the next nameless voice may be another's
            person = replace(person, names=(*person.names, UNNAMED))
        first_pass = _first_pass(_addressed(paths, urls, dossier.preset), services, progress)
        _require_public(dossier, first_pass)
        if not any(_is_by(person, names) for names in first_pass.authors):
            raise _nobody_found(terms, first_pass)
        known = {int(trace.id[2:], 16) for trace in store.read_traces(project, name)}
        with tempfile.TemporaryFile() as batch:
            collected = _write_traces(first_pass, dossier, person, known, batch, progress)
            if collected.skipped[_FROM_AN_AI] and not collected.kept and not collected.skipped["already collected"]:
                raise ai_transcript(str(paths[0]))
            store.save_dossier(project, name, dossier)
            if collected.kept:
                store.add_batch(project, name, batch)
    return collected


def _addressed(paths: Sequence[Path], urls: Sequence[str], preset: Preset) -> list[tuple[Path, str]]:
    if not urls and preset is Preset.PUBLIC_FIGURE:
        remedy = "Give --url once for each PATH, in the same order."
        raise refusal("person-sources", str(paths[0]), "a public figure's source needs its public address", remedy)
    if urls and (len(urls) != len(paths) or not all(map(ADDRESS.fullmatch, urls))):
        raise WrongUsage("each PATH takes one --url, an http or https address", "Give them in the same order.")
    return list(zip(paths, [redact(url).text for url in urls] or [""] * len(paths), strict=True))


def _first_pass(paths: Sequence[tuple[Path, str]], services: Services, progress: Progress) -> _FirstPass:
    first_pass = _FirstPass()
    for path, url in paths:
        path.stat()  # a mistyped path stops the run
        for source in find_sources(path, services):
            try:
                if isinstance(source, SkillctlError):
                    raise source
                messages = progress(_messages(source, first_pass.context), f"Reading {source.path.name}")
                authors = Counter(message.names for message in messages)
                if len(authors) == 2 and any(normalize_name(names[0]) in _AI_AUTHORS for names in authors if names):
                    raise ai_transcript(str(source.path))
            except (BadInput, Refused) as error:
                first_pass.left_out.append(error)
            else:
                first_pass.sources.append((source, url))
                first_pass.authors += authors
    return first_pass


def _messages(source: TraceSource, context: ReadContext) -> Iterator[Message]:
    try:
        yield from source.read(context)
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError):
        if source.path.suffix.lower() != ".zip":
            raise
        raise BadInput(str(source.path), 1, "the zip file is damaged or encrypted", "Unpack it first.") from None


def _require_public(dossier: Dossier, first_pass: _FirstPass) -> None:
    for source, _ in first_pass.sources if dossier.preset is Preset.PUBLIC_FIGURE else ():
        if source.format in _PRIVATE_FORMATS:
            remedy = "Use what the person published, or the colleague preset with their consent."
            raise refusal("person-sources", str(source.path), "a private chat is no public source", remedy)


def _is_by(person: Person, names: Sequence[str]) -> bool:
    return not names or any(normalize_name(name) in person.names for name in names)


def _nobody_found(terms: ConsentTerms, first_pass: _FirstPass) -> SkillctlError:
    faults = [finding for error in first_pass.left_out for finding in error.findings]
    if any(isinstance(error, Refused) for error in first_pass.left_out):
        return Refused(faults)
    if faults and not first_pass.authors:
        return first_pass.left_out[0] if len(faults) == 1 else Refused(faults)
    totals: Counter[str] = Counter()
    for names, count in first_pass.authors.items():
        totals[without_contacts(names[0])] += count
    shown = [f"{name} ({count:,})" for name, count in totals.most_common(_AUTHORS_SHOWN)]
    more = f", and {len(totals) - len(shown):,} more" if len(totals) > len(shown) else ""
    remedy = "Give --author as the source spells it; repeat it for each of the person's names."
    if list(totals) == [UNNAMED]:
        remedy = f"The source doesn't say who speaks. If every word is this person's, add --author {UNNAMED}."
    error = SkillctlError(
        f"no messages by {' or '.join(terms.authors)}. Authors found: {', '.join(shown) or 'none'}{more}",
        remedy if shown else "",
    )
    error.findings = faults
    return error


def _write_traces(
    first_pass: _FirstPass, dossier: Dossier, person: Person, known: set[int], batch: IO[bytes], progress: Progress
) -> CollectResult:
    own = {normalize_name(name) for names in first_pass.authors if _is_by(person, names) for name in names}
    everyone = {name for names in first_pass.authors for name in names} | first_pass.context.other_names
    roster = Roster.of(everyone, own | set(person.names))
    context = ReadContext(wants=lambda names: _is_by(person, tuple(names)))
    left_out = [replace(found, severity=Severity.WARNING) for error in first_pass.left_out for found in error.findings]
    collected = CollectResult(skipped=context.skipped, left_out=left_out, notes=context.notes)
    for source, url in first_pass.sources:
        for message in progress(_messages(source, context), f"Redacting {source.path.name}"):
            if not _is_by(person, message.names):
                collected.skipped["by someone else"] += 1
                continue
            identity = f"{person.id}\0{message.stamp}\0{message.text}".encode(errors="replace")
            key = hmac.digest(dossier.salt.encode(), identity, "sha256")[:6].hex()
            if reason := _reason_to_skip(message, is_known=int(key, 16) in known):
                collected.skipped[reason] += 1
                continue
            known.add(int(key, 16))
            text = _cleaned(message.text, roster, collected, is_prose=True)
            change = _cleaned(message.change, roster, collected, is_prose=False)
            batch.write(store.dump_trace(Trace(f"s-{key}", person.id, source.format, text, message.day, change, url)))
            collected.kept[source.format] += 1
    return collected


def _reason_to_skip(message: Message, *, is_known: bool) -> str:
    if not message.text:
        return "no text of their own"
    if is_known:
        return "already collected"
    return _FROM_AN_AI if is_from_an_ai(f"{message.text}\n{message.change}") else ""


def _cleaned(text: str, roster: Roster, collected: CollectResult, *, is_prose: bool) -> str:
    if not text:
        return ""
    redacted = redact_personal(text, roster, is_prose=is_prose)
    collected.redacted.update(redacted.counts)
    return redacted.text
