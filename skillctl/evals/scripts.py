"""Running a skill's fix, as shipped, on copies of files. `eval`, `apply` and `propose` all go through here."""

import json
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from skillctl.base.errors import BadInput, SkillctlError
from skillctl.base.trees import DiskTree, File, Kind, read_all
from skillctl.base.writes import fill_folder
from skillctl.outside import sandbox
from skillctl.rules.language import Rule, load_rules
from skillctl.rules.shipped import is_known_runtime
from skillctl.skills.skill import Skill

RUNTIME = "scripts/fix.py"
RULES = "scripts/rules.json"
LEARNED_FIX = f"python {RUNTIME}"
_PYTHONS = ("python", "python3")


@dataclass(frozen=True)
class FixRun:
    files: Mapping[str, bytes]
    """The given files afterwards."""
    failure: str = ""
    fired: Mapping[str, list[str]] = field(default_factory=dict)
    """By path, the learned rules that changed the file."""
    notes: Mapping[str, list[str]] = field(default_factory=dict)
    """By path, why learned rules left something alone."""
    hung: bool = False


def learned_rules(skill: Skill) -> tuple[Rule, ...]:
    """The skill's rules, if one of skillctl's own runtimes is what runs them."""
    if not has_own_runtime(skill) or RULES not in skill.files:
        return ()
    return load_rules(skill.files[RULES].data, skill.path_of(RULES))


def run_fix(skill: Skill, files: Mapping[str, bytes], verify: str = "") -> FixRun:
    """Fix `files` in a fresh folder that holds nothing else, then run `verify` there."""
    if not skill.fix_command:
        raise SkillctlError(f"{skill.name} has no fix to run", "A skill names one under `fix` in its manifest.json.")
    with _scratch(skill, files) as (home, workspace):
        names = [f"./{path}" if path.startswith("-") else path for path in files]
        reports = []
        if has_own_runtime(skill):
            ended = sandbox.run_trusted([sys.executable, "-I", str(home / RUNTIME), "--report", *names], workspace)
            reports = [json.loads(line) for line in ended.output.split("\n")[:-1] if line.startswith('{"')]
        else:
            ended = sandbox.run_confined([*_command(skill, home), *names], workspace, [home])
        if ended.failure:
            return FixRun(files, f"the script {ended.failure}".replace(f"{home}/", ""), hung=ended.code is None)

        tree = DiskTree(workspace)
        try:
            kinds = tree.list()
            if lost := [path for path in files if kinds.get(path, Kind.LINK) is Kind.LINK]:
                return FixRun(files, f"the script removed {lost[0]}")
            after = read_all(tree, files, "")
        except BadInput as error:
            return FixRun(files, f"the script wrote too much: {error}")
        verified = sandbox.run_confined(["sh", "-c", verify], workspace) if verify else ended
        return FixRun(
            after,
            f"the verify command {verified.failure}" if verified.failure else "",
            {report["path"].removeprefix("./"): report["fired"] for report in reports},
            {report["path"].removeprefix("./"): report["notes"] for report in reports},
            hung=verified.code is None,
        )


def has_own_runtime(skill: Skill) -> bool:
    command = skill.fix_command
    runs_only_that = command in ((RUNTIME,), *((python, RUNTIME) for python in _PYTHONS))
    return runs_only_that and RUNTIME in skill.files and is_known_runtime(skill.files[RUNTIME].data)


def _command(skill: Skill, home: Path) -> list[str]:
    """The fix runs from the workspace, so words that name the skill's own files become absolute."""
    words = [str(home / word) if word.removeprefix("./") in skill.files else word for word in skill.fix_command]
    if words[0] in _PYTHONS:
        return [sys.executable, *words[1:]]
    return [sys.executable, *words] if words[0].endswith(".py") else words


@contextmanager
def _scratch(skill: Skill, files: Mapping[str, bytes]) -> Iterator[tuple[Path, Path]]:
    # Left out: links, which could point anywhere, and the standard `evals/` folder, which holds answers.
    shipped = {
        path: file for path, file in skill.files.items() if file.kind is not Kind.LINK and not path.startswith("evals/")
    }
    with tempfile.TemporaryDirectory(prefix="skillctl-", ignore_cleanup_errors=True) as folder:
        home, workspace = Path(folder).resolve() / "skill", Path(folder).resolve() / "work"
        fill_folder(home, shipped)
        fill_folder(workspace, {path: File(data) for path, data in files.items()})
        yield home, workspace
