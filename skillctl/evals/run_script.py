"""Running a skill's own script, or a holdout's `verify` command, in the sandbox and on copies of files."""

import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skillctl._core import sandbox
from skillctl._core.atomic import fill_dir
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.filetree import DiskTree, File, Kind, read_all
from skillctl._core.processes import shell_command
from skillctl.skills.skill import Skill

_PYTHONS = ("python", "python3")


@dataclass(frozen=True)
class FixRun:
    files: Mapping[str, bytes]
    """The given files afterwards."""
    failure: str = ""
    hung: bool = False


def run_script(skill: Skill, files: Mapping[str, bytes], verify: str = "") -> FixRun:
    """Fix `files` in a fresh directory that holds nothing else, then run `verify` there."""
    if not skill.fix_command:
        raise SkillctlError(f"{skill.name} has no fix to run", "A skill names one under `fix` in its manifest.json.")
    with _workspace(files) as workspace:
        home = workspace.with_name("skill")
        # Left out: links, which could point anywhere, and the standard `evals/` directory, which holds answers.
        shipped = {path: file for path, file in skill.files.items() if not path.startswith("evals/")}
        fill_dir(home, {path: file for path, file in shipped.items() if file.kind is not Kind.LINK})
        names = [f"./{path}" if path.startswith("-") else path for path in files]
        ended = sandbox.run_sandboxed([*_command(skill, home), *names], workspace, [home])
        if ended.failure:
            return FixRun(files, f"the script {ended.failure}".replace(f"{home}/", ""), hung=ended.code is None)

        tree = DiskTree(workspace)
        try:
            kinds = tree.list()
            if lost := [path for path in files if kinds.get(path, Kind.LINK) is Kind.LINK]:
                return FixRun(files, f"the script removed {lost[0]}")
            return _verified(read_all(tree, files, ""), verify, workspace)
        except BadInput as error:
            return FixRun(files, f"the script wrote too much: {error}")


def run_verify(files: Mapping[str, bytes], verify: str) -> FixRun:
    """Run `verify`, if there is one, on files that are fixed already."""
    if not verify:
        return FixRun(files)
    with _workspace(files) as workspace:
        return _verified(files, verify, workspace)


def _verified(files: Mapping[str, bytes], verify: str, workspace: Path) -> FixRun:
    if not verify:
        return FixRun(files)
    ended = sandbox.run_sandboxed(shell_command(verify), workspace)
    return FixRun(files, f"the verify command {ended.failure}" if ended.failure else "", hung=ended.code is None)


def _command(skill: Skill, home: Path) -> list[str]:
    """Return the fix's command line.

    The fix runs from the workspace, so words that name the skill's own files become absolute.
    """
    words = [str(home / word) if word.removeprefix("./") in skill.files else word for word in skill.fix_command]
    if words[0] in _PYTHONS:
        return [sys.executable, *words[1:]]
    return [sys.executable, *words] if words[0].endswith(".py") else words


@contextmanager
def _workspace(files: Mapping[str, bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="skillctl-", ignore_cleanup_errors=True) as directory:
        workspace = Path(directory).resolve() / "work"
        fill_dir(workspace, {path: File(data) for path, data in files.items()})
        yield workspace
