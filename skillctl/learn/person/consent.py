"""Who agreed to what, and until when. Settled before any source is opened."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from skillctl._core import records
from skillctl._core.documents.read import read_document
from skillctl._core.errors import Refused, WrongUsage
from skillctl._core.findings import Exit, Finding, Severity
from skillctl.checks.screen.redaction import redact
from skillctl.learn.advice.privacy import Roster, redact_personal, require_no_ai_transcript
from skillctl.learn.person.messages import UNNAMED, normalize_name
from skillctl.learn.person.store import Dossier, Person
from skillctl.skills.person_policy import Preset

_USUAL_RETENTION = timedelta(days=365)
_NO_CONSENT = re.compile(r"\W*(no|none|n/?a|false|todo|tbd|pending|unknown|not yet|无|没有|待定)?\W*", re.IGNORECASE)
_PROFILE_CHARACTERS = 4000


@dataclass(frozen=True)
class ConsentTerms:
    authors: Sequence[str]
    """The names and addresses of one person."""
    consent: str = ""
    preset: Preset | None = None
    retain_until: date | None = None
    profile: Path | None = None


def record_consent(name: str, known: Dossier | None, terms: ConsentTerms) -> tuple[Dossier, Person]:
    """Add a person to the dossier. Consent that is on record holds for further material."""
    today = date.today()
    preset = terms.preset or (known.preset if known else Preset.COLLEAGUE)
    dossier = known or Dossier(preset, secrets.token_hex(16), (today + _USUAL_RETENTION).isoformat())
    if dossier.preset is not preset:
        raise WrongUsage(f"{name} was collected as {dossier.preset}", "Use another name, or `person forget` it first.")
    if terms.retain_until and terms.retain_until < today:
        raise WrongUsage("--retain-until is in the past", "Give the date up to which the material may be kept.")
    dossier, aliases = _with_profile(dossier, terms.profile)
    names = {normalize_name(part) for author in (*terms.authors, *aliases) for part in re.split("[<>]", author)} - {
        "",
        UNNAMED,
    }
    if not names:
        raise WrongUsage("--author names nobody", "Give the person's name, address or handle.")

    same = [person for person in dossier.people if names & set(person.names)]
    if len(same) > 1:
        raise WrongUsage("these names belong to different people", "Collect each person in a run of their own.")
    person = same[0] if same else Person(f"person-{len(dossier.people) + 1}", (), "", "")
    person = replace(person, names=tuple(sorted({*person.names, *names})))
    is_given = not _NO_CONSENT.fullmatch(terms.consent)
    if is_given:
        person = replace(person, consent=redact(terms.consent.strip()).text, consented_on=today.isoformat())
    extends = terms.retain_until and terms.retain_until.isoformat() > dossier.retain_until
    if preset is not Preset.PUBLIC_FIGURE and not is_given and (extends or terms.consent or not person.consent):
        remedy = 'Ask them, then record what they agreed to: --consent "Agreed by mail on 3 May to ...".'
        raise refusal("person-consent", name, "no consent is given for this person", remedy)

    people = tuple({**{one.id: one for one in dossier.people}, person.id: person}.values())
    dossier = replace(dossier, people=people, retain_until=str(terms.retain_until or dossier.retain_until))
    require_unexpired(name, dossier)
    return dossier, person


def require_unexpired(name: str, dossier: Dossier) -> None:
    if dossier.preset is Preset.COLLEAGUE and dossier.retain_until < date.today().isoformat():
        remedy = f"Collect again with renewed --consent and --retain-until, or run `skillctl person forget {name}`."
        raise refusal("person-retention", name, f"the agreed retention ended on {dossier.retain_until}", remedy)


def refusal(rule: str, path: str, message: str, remedy: str) -> Refused:
    return Refused([Finding(rule, Severity.ERROR, path, 1, message, remedy, Exit.SENSITIVE)])


def _with_profile(dossier: Dossier, file: Path | None) -> tuple[Dossier, list[str]]:
    """Add a profile to the dossier.

    A profile is background for the model, and never a source of rules. As a record it may give a role and names.
    """
    if file is None:
        return dossier, []
    fields = records.load(file.read_bytes(), str(file), "profile").data if file.suffix in records.SUFFIXES else {}
    about = "\n".join(f"{key}: {value}" for key, value in fields.items() if key not in ("format", "aliases"))
    text = about if fields else read_document(file).text
    require_no_ai_transcript(text, str(file))
    parts = (fields.get("role", dossier.role), text)
    role, profile = (redact_personal(part, Roster.of((), ()), is_prose=False).text for part in parts)
    return replace(dossier, role=role, profile=profile[:_PROFILE_CHARACTERS]), fields.get("aliases", [])
