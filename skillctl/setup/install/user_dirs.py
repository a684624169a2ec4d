"""Where a host looks for this user's own skills."""

import os
from pathlib import Path

from skillctl.skills.hosts.registry import Host


def moved_dirs(host: Host) -> dict[str, Path]:
    """Return where the host's environment variable has moved its user directory, if it is set."""
    if host.moved_by is None:
        return {}
    variable, usual = host.moved_by
    place = os.environ.get(variable)
    return {f"{usual}/skills": Path(place, "skills").absolute()} if place else {}


def user_dirs(host: Host) -> list[Path]:
    """Return the directories that the host searches for this user's skills."""
    moved = moved_dirs(host)
    return [moved.get(directory) or Path.home() / directory for directory in host.user_dirs]
