"""Where a host looks for this user's own skills."""

import os
from pathlib import Path

from skillctl.skills.hosts.registry import Host


def moved_folders(host: Host) -> dict[str, Path]:
    """The new place of the user folder that the host's environment variable has moved, if it is set."""
    if host.moved_by is None:
        return {}
    variable, usual = host.moved_by
    place = os.environ.get(variable)
    return {f"{usual}/skills": Path(place, "skills").absolute()} if place else {}


def user_folders(host: Host) -> list[Path]:
    moved = moved_folders(host)
    return [moved.get(folder) or Path.home() / folder for folder in host.user_folders]
