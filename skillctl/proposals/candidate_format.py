"""A candidate as it is stored: the skill's files, and `.candidate.json` beside them so that both change as one."""

from dataclasses import asdict, dataclass

from skillctl._core import records
from skillctl._core.filetree import File, Tree, read_dir
from skillctl.skills.skill import Skill

RECORD = ".candidate.json"


@dataclass(frozen=True)
class Base:
    """The adopted skill that a candidate started from."""

    version: int
    digest: str


@dataclass(frozen=True)
class Candidate:
    name: str
    skill: Skill | None
    """None when the candidate retires the skill."""
    version: int
    base: Base | None
    made_by: str
    note: str
    report: str = ""
    """Markdown for the pull request's body."""


def read_candidate(tree: Tree, directory: str, name: str) -> Candidate | None:
    """Read a candidate. A directory made by hand, with no record, is the first version of a new skill."""
    files = read_dir(tree, directory)
    if not files:
        return None
    record = files.pop(RECORD, None)
    skill = Skill(name, files, directory) if files else None
    if record is None:
        return Candidate(name, skill, 1, None, "hand", "Written by hand")
    data = records.load(record.data, f"{directory}/{RECORD}", "candidate").data
    base = Base(**data["base"]) if data["base"] else None
    return Candidate(name, skill, data["version"], base, data["made_by"], data["note"], data.get("report", ""))


def candidate_files(candidate: Candidate) -> dict[str, File]:
    record = {
        "format": 1,
        "version": candidate.version,
        "base": asdict(candidate.base) if candidate.base else None,
        "made_by": candidate.made_by,
        "note": candidate.note,
        "report": candidate.report,
    }
    return {**(candidate.skill.files if candidate.skill else {}), RECORD: File(records.dump_json(record))}
