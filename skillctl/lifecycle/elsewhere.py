"""Skills that hosts load from another usual folder than the skills folder. They have no versions or proposals."""

from skillctl.base import layout
from skillctl.outside.project import Project
from skillctl.skills.skill import skill_names


def skills_elsewhere(project: Project, only: str | None = None) -> str:
    """Where such skills are, or the one named, and which setting takes them in. Empty if there is none."""
    ours = project.settings.skills_dir
    for folder in layout.USUAL_SKILLS_DIRS:
        names = [] if folder == ours else skill_names(project.tree, folder)
        for name in names:
            if only in (None, name) and not project.tree.is_folder(f"{ours}/{name}"):
                return (
                    f"{folder} holds skills such as {name}, which are left out because the skills folder is {ours}. "
                    f"Move them there, or set `skills_dir: {folder}` in {layout.SETTINGS}."
                )
    return ""
