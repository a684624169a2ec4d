"""Small JSON files of what takes long to work out. One that is lost or damaged only costs time."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from skillctl._core import layout
from skillctl._core.atomic import private_path, write_file


def read_cache(root: Path, name: str) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        found = json.loads(layout.inside(root, f"{layout.CACHE}/{name}.json").read_bytes())
        if isinstance(found, dict):
            return found
    return {}


def write_cache(root: Path, name: str, values: Mapping[str, Any]) -> None:
    with suppress(OSError):  # as in a read-only checkout
        write_file(private_path(root, f"{layout.CACHE}/{name}.json"), json.dumps(values).encode())
