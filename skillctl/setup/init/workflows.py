"""The workflows that `init` writes."""

import json
import re

from skillctl._core import layout
from skillctl._core.documents.read import SUFFIXES
from skillctl._core.errors import SkillctlError
from skillctl._core.plugins import MANIFEST_NAMES
from skillctl._core.text import digest, plain
from skillctl.setup.init.source import InstallSource
from skillctl.setup.init.templates import render

DIRECTORY = ".github/workflows"
NAMES = ("skillctl-gate.yml", "skillctl-distill.yml", "skillctl-compress.yml")

FROM_VARIABLE = "${{ vars.SKILLCTL_SOURCE }}"
# In skillctl's own repository, the job with the key must not run the pull request's skillctl.
FROM_OWN_BASE = (
    "git+file://localhost${{ github.workspace }}"
    "@${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}"
)

_CHECKOUT = "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1"
_CACHE = "55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0"
_HEADER = "# Written by `skillctl init` ({}), which updates it for as long as nobody edits it.\n"


def pip_address(source: InstallSource) -> str:
    """Return the source as a pip requirement. An older pip takes none whose URL lacks a host."""
    return f"git+{source}".replace("file:///", "file://localhost/", 1)


def render_workflows(address: str, branch: str, skills_dir: str) -> dict[str, str]:
    """Render the workflows, by path. `address` is what pip installs."""
    for name in (branch, skills_dir):
        # Each lands in YAML, a filter pattern, an expression and a shell, and these characters are plain in all four.
        if not re.fullmatch(r"[\w./ -]+", name):
            raise SkillctlError(f"{name!r} can't be written into a workflow", "Rename it, or use --no-workflows.")
    # With the directory of each SKILL.md, which the gate looks up itself, these cover all that discovery can find.
    markers = (f"*{name}" for name in MANIFEST_NAMES)
    watched = dict.fromkeys((layout.AGENTS, skills_dir, "skills", "*/skills/*", ":(icase)*SKILL.md", *markers))
    values = {
        "branch": branch,
        "skills_dir": skills_dir,
        "watched": " ".join(f"'{path}'" for path in watched),
        "documents": "\n".join(f"- {json.dumps(f'**{suffix}')}" for suffix in SUFFIXES),
        "checkout": _CHECKOUT,
        "cache": _CACHE,
        "install": render("steps/install.yml", source=address, extras=""),
        "install_documents": render("steps/install.yml", source=address, extras="[documents]"),
        "sandbox": render("steps/sandbox.yml"),
        "writer": render("steps/writer.yml", checkout=_CHECKOUT),
        "writer_env": render("steps/writer-env.yml"),
        "model_env": render("steps/model-env.yml"),
    }
    return {f"{DIRECTORY}/{name}": _with_digest_header(render(f"workflows/{name}", **values)) for name in NAMES}


def is_unedited(text: str) -> bool:
    """Whether a workflow still matches the digest in its first line."""
    text = plain(text)
    return text == _with_digest_header(text.partition("\n")[2])


def _with_digest_header(body: str) -> str:
    return _HEADER.format(digest(body)[:12]) + body
