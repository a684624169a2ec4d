"""Where a host looks for this user's own skills."""

import os
from pathlib import Path

from skillctl.skills.hosts.registry import Host


def moved_folders(host: Host) -> dict[str, Path]:
    """Return where the host's environment variable has moved its user directory, if it is set."""
    if host.moved_by is None:
        return {}
    variable, usual = host.moved_by
    place = os.environ.get(variable)
    return {f"{usual}/skills": Path(place, "skills").absolute()} if place else {}


def user_folders(host: Host) -> list[Path]:
    """Return the directories that the host searches for this user's skills."""
    moved = moved_folders(host)
    return [moved.get(folder) or Path.home() / folder for folder in host.user_folders]
