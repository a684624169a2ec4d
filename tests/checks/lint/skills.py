"""Small skills, and what `check` says about them."""

from skillctl._core.filetree import placed
from skillctl.skills.meta import Meta
from skillctl.skills.package import build_package
from tests.support import run_skillctl

SKILLS = ".agents/skills"
SETTINGS = ".agents/skillctl.yaml"
RUNBOOK = """# Releasing

Freeze the branch and tell the channel that a release has begun. Collect the merged titles since the last tag, and
group them by the part of the product that they touch. Rewrite each one so that a customer understands it.

Leave out internal refactors, dependency bumps and reverted work. Put breaking changes first, each with the steps that
an operator has to take. Ask the owner of every area to read their group before the notes go out.
"""


def skill_md(name, body="Do the work.\n", header="", description=None):
    return f"---\nname: {name}\ndescription: {description or f'Use for {name}.'}\n{header}---\n\n{body}"


def skill(name, body="Do the work.\n", header="", description=None, files=None, under=SKILLS):
    content = {"SKILL.md": skill_md(name, body, header, description), **(files or {})}
    return {f"{under}/{name}/{path}": data for path, data in content.items()}


def package(name, work="## Steps\n\nRead the alert.\n", persona="## Manner\n\nBe brief.\n", under=SKILLS, **meta):
    built = build_package(Meta(name, meta.pop("description", f"Use for {name}."), **meta), work, persona)
    return {path: file.data for path, file in placed(built.files, f"{under}/{name}").items()}


def check(*args):
    return run_skillctl("check", *args, "--format", "json")


def found(*args):
    """Each finding as `severity rule`."""
    return [f"{finding['severity']} {finding['rule']}" for finding in check(*args).json["findings"]]


def only_finding(*args):
    [finding] = check(*args).json["findings"]
    return finding
