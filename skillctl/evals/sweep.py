"""What a skill's fix would change across a repository. Nothing is written here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillctl.base import layout, limits
from skillctl.base.errors import SkillctlError
from skillctl.base.progress import Progress, silent
from skillctl.evals.scripts import run_fix
from skillctl.evidence.patches import make_patch
from skillctl.outside.project import Project
from skillctl.skills.skill import Skill

_BATCH = 200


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
    from pathspec import GitIgnoreSpec

    scope = project.settings.section("apply").get(name, {})
    wanted = GitIgnoreSpec.from_lines(scope.get("paths", ["*"]))
    excepted = GitIgnoreSpec.from_lines(scope.get("except", []))
    folders = [path or "." for path in paths if project.tree.is_folder(path)]
    found = {*paths, *(project.git.project_files(*folders) if folders else ())}
    return sorted(
        path
        for path in found
        if _is_fixable(project, path) and wanted.match_file(path) and not excepted.match_file(path)
    )


def sweep(project: Project, skill: Skill, paths: Sequence[str], progress: Progress = silent) -> Iterator[Edit]:
    """The files that the fix changes or has a note on."""
    starts = range(0, len(paths), _BATCH)
    for start in progress(starts, "Fixing", len(starts)):
        contents = ((path, project.tree.read(path)) for path in paths[start : start + _BATCH])
        batch = {path: data for path, data in contents if b"\0" not in data}
        if not batch:
            continue
        run = run_fix(skill, batch)
        if run.failure:
            raise SkillctlError(f"{skill.name}: {run.failure}", f"Run `skillctl eval {skill.name}` to look into it.")
        for path, before in batch.items():
            if run.files[path] != before or run.notes.get(path):
                yield Edit(path, before, run.files[path], tuple(run.notes.get(path, ())))


def _is_fixable(project: Project, path: str) -> bool:
    """Evidence and the skill's own examples show the mistake on purpose."""
    ours = (layout.RECEIPTS, layout.HOLDOUTS, layout.LIBRARY, *layout.PRIVATE)
    if not layout.stays_inside(path) or any(layout.is_under(path, folder) for folder in ours):
        return False
    if layout.is_under(path, project.settings.skills_dir):
        package = path.removeprefix(f"{project.settings.skills_dir}/").partition("/")[0]
        if (project.root / project.settings.skill_folder(package) / "meta.json").exists():
            return False
    file = project.root / path
    return file.is_file() and file.resolve() == file and file.stat().st_size <= limits.FILE_BYTES
