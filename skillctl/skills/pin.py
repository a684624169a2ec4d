"""Where an imported skill came from. The record lies in the skill, so it is versioned and proposed with it."""

from dataclasses import asdict, dataclass, replace
from typing import Literal

from skillctl._core import records
from skillctl._core.filetree import File, digest_files
from skillctl.skills.fix.files import PROOF
from skillctl.skills.meta import dump_meta
from skillctl.skills.package import DERIVED
from skillctl.skills.skill import META, Skill

PIN = ".skillctl-upstream.json"

RefKind = Literal["branch", "tag", "commit"]


@dataclass(frozen=True)
class Pin:
    url: str
    ref: str
    kind: RefKind
    path: str
    commit: str
    digest: str
    """Of the shared files, as upstream had them."""

    def __str__(self) -> str:
        at = "" if self.kind == "commit" else f"{self.ref}, "
        return f"{self.url} ({at}{self.commit[:8]})"


def read_pin(skill: Skill) -> Pin | None:
    if PIN not in skill.files:
        return None
    data = records.load(skill.files[PIN].data, skill.path_of(PIN), "upstream").data
    return Pin(**{key: value for key, value in data.items() if key != "format"})


def with_pin(skill: Skill, pin: Pin) -> Skill:
    return skill.with_files({PIN: records.dump_json({"format": 1, **asdict(pin)})})


def shared_files(skill: Skill) -> dict[str, File]:
    """Return what two repositories' copies have in common: not the pin, the version, the proof or derived files."""
    own = (PIN, PROOF, *(DERIVED if skill.is_package else ()))
    files = {path: file for path, file in skill.files.items() if path not in own}
    return files | ({META: File(dump_meta(replace(skill.meta, version=1)))} if skill.is_package else {})


def shared_digest(skill: Skill) -> str:
    return digest_files(shared_files(skill))
