"""What a skill's fix would change across a repository. Nothing is written here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from skillctl.base import layout, limits
from skillctl.base.errors import SkillctlError
from skillctl.base.patterns import path_matcher
from skillctl.base.progress import Progress, silent
from skillctl.evals.scripts import run_fix
from skillctl.evidence.patches import make_patch
from skillctl.outside.project import Project
from skillctl.skills.skill import Skill

# One run of the script gets one batch, and has to end within its time limit.
_BATCH_FILES = 200
_BATCH_BYTES = limits.MEGABYTE


@dataclass(frozen=True)
class Edit:
    path: str
    before: bytes
    after: bytes
    notes: tuple[str, ...] = ()
    """Why the rules left something in this file alone."""

    @property
    def diff(self) -> str:
        return make_patch(self.path, self.before.decode(errors="replace"), self.after.decode(errors="replace"))


def files_in_scope(project: Project, name: str, paths: Sequence[str] = ("",)) -> list[str]:
    """The regular files at or below `paths` that the settings let the skill touch. Folders honour .gitignore."""
    scope = project.settings.section("apply").get(name, {})
    is_wanted = path_matcher(scope.get("paths", ["*"]), f"apply.{name}")
    is_excepted = path_matcher(scope.get("except", []), f"apply.{name}")
    folders = [path or "." for path in paths if project.tree.is_folder(path)]
    found = {*paths, *(project.git.project_files(*folders) if folders else ())}
    return sorted(
        path for path in found if _is_fixable(project, name, path) and is_wanted(path) and not is_excepted(path)
    )


def sweep(project: Project, skill: Skill, paths: Sequence[str], progress: Progress = silent) -> Iterator[Edit]:
    """The files that the fix changes or has a note on."""
    for batch in _batches(project, progress(paths, "Fixing", len(paths))):
        run = run_fix(skill, batch)
        if run.failure:
            raise SkillctlError(f"{skill.name}: {run.failure}", f"Run `skillctl eval {skill.name}` to look into it.")
        for path, before in batch.items():
            if run.files[path] != before or run.notes.get(path):
                yield Edit(path, before, run.files[path], tuple(run.notes.get(path, ())))


def _batches(project: Project, paths: Iterable[str]) -> Iterator[dict[str, bytes]]:
    batch: dict[str, bytes] = {}
    for path in paths:
        if b"\0" not in (data := project.tree.read(path)):
            batch[path] = data
        if len(batch) == _BATCH_FILES or sum(map(len, batch.values())) > _BATCH_BYTES:
            yield batch
            batch = {}
    if batch:
        yield batch


def _is_fixable(project: Project, name: str, path: str) -> bool:
    """Evidence and the skill's own examples show the mistake on purpose."""
    ours = (layout.RECEIPTS, layout.HOLDOUTS, layout.LIBRARY, *layout.PRIVATE, project.settings.skill_folder(name))
    if not layout.stays_inside(path) or any(layout.is_under(path, folder) for folder in ours):
        return False
    if layout.is_under(path, project.settings.skills_dir):
        package = path.removeprefix(f"{project.settings.skills_dir}/").partition("/")[0]
        if (project.root / project.settings.skill_folder(package) / "meta.json").exists():
            return False
    file = project.root / path
    return file.is_file() and file.resolve() == file and file.stat().st_size <= limits.FILE_BYTES
