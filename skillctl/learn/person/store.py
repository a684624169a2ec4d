"""What is kept about a person under `.local/people/NAME/`: the dossier, and redacted traces a line each."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from skillctl._core import layout, records
from skillctl._core.atomic import private_path, write_file
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.repository import Project
from skillctl.skills.person_policy import Preset


@dataclass(frozen=True)
class Person:
    id: str
    names: tuple[str, ...]
    consent: str
    consented_on: str


@dataclass(frozen=True)
class Dossier:
    preset: Preset
    salt: str
    """Makes ids opaque: without it, nobody can test a guess at a message against an id in the package."""
    retain_until: str
    people: tuple[Person, ...] = ()
    role: str = ""
    profile: str = ""


@dataclass(frozen=True)
class Trace:
    id: str
    person: str
    kind: str
    """The source's format."""
    text: str
    day: str = ""
    change: str = ""
    url: str = ""


def dir_of(name: str) -> str:
    return f"{layout.LOCAL}/people/{name}"


def load_dossier(project: Project, name: str) -> Dossier | None:
    path = f"{dir_of(name)}/person.json"
    if not project.tree.list(path):
        return None
    data = records.load(project.tree.read(path), path, "person").data
    people = tuple(Person(**{**person, "names": tuple(person["names"])}) for person in data["people"])
    return Dossier(Preset(data["preset"]), data["salt"], data["retain_until"], people, data["role"], data["profile"])


def require_dossier(project: Project, name: str) -> Dossier:
    dossier = load_dossier(project, name)
    if dossier is None:
        raise SkillctlError(f"nothing is collected for {name} here", f"Run `skillctl person collect {name}` first.")
    return dossier


def save_dossier(project: Project, name: str, dossier: Dossier) -> None:
    directory = private_path(project.root, dir_of(name))
    directory.mkdir(parents=True, exist_ok=True, mode=0o700)
    write_file(directory / "person.json", records.dump_json({"format": 1, **asdict(dossier)}))


def read_traces(project: Project, name: str) -> Iterator[Trace]:
    """Read the traces.

    In the order of collection. Holding each line to its schema would take longer than all the rest.
    """
    for file in _batches(project, name):
        with file.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    fields = json.loads(line)
                    if fields.pop("format", 1) != 1:
                        raise BadInput(str(file), number, "this trace is from a newer release", "Upgrade skillctl.")
                    yield Trace(**fields)
                except (ValueError, TypeError, AttributeError):
                    raise BadInput(str(file), number, "this trace is damaged", "Delete the line.") from None


def dump_trace(trace: Trace) -> bytes:
    fields = {key: value for key, value in vars(trace).items() if value}
    return json.dumps({"format": 1, **fields}, ensure_ascii=False).encode(errors="replace") + b"\n"


def add_batch(project: Project, name: str, lines: IO[bytes]) -> None:
    """Write a run's traces to a file of their own, which appears whole or not at all."""
    number = max((int(file.stem.removeprefix("traces-")) for file in _batches(project, name)), default=0) + 1
    draft = private_path(project.root, f"{dir_of(name)}/.traces.new")
    lines.seek(0)
    with draft.open("wb") as stream:
        shutil.copyfileobj(lines, stream)
    draft.replace(draft.with_name(f"traces-{number:05}.jsonl"))


def _batches(project: Project, name: str) -> list[Path]:
    return sorted(layout.inside(project.root, dir_of(name)).glob(f"traces-{'[0-9]' * 5}.jsonl"))
