"""The `skillctl doctor` command."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillctl._core.findings import Exit
from skillctl.cli._shared import options, output

if TYPE_CHECKING:
    from skillctl.setup.doctor.visibility import HostVisibility

_MOST_NAMED = 8


@click.command("doctor")
@click.option("--offline", is_flag=True, help="Don't call GitHub or the model.")
@options.output_format()
def command(offline: bool) -> Exit:
    """Show which hosts see which skills, and what works here.

    Tries the sandbox, the GitHub token and the model, each once. Exits 1 if a host that the settings name misses a
    skill, and 3 if a token or a model is set up but fails.

    \b
    Examples:
      skillctl doctor
      skillctl doctor --offline --format json
    """
    from skillctl._core.repository import find_project
    from skillctl._core.settings import Settings
    from skillctl.setup.doctor.environment import ServiceState, diagnose
    from skillctl.setup.doctor.visibility import host_visibilities
    from skillctl.skills.hosts.registry import targeted_hosts

    project = find_project()
    settings = project.settings if project else Settings()
    hosts = host_visibilities(project, list(targeted_hosts(settings)), Path.cwd())
    services = diagnose(project, offline=offline)
    lines = ["Hosts", *(line for visibility in hosts for line in _host_lines(visibility)), "", "Set-up"]
    for service in services:
        lines.append(f"  {service.name:12} {service.state}: {service.message}")
        if service.remedy:
            lines.append(f"  {'':12} {service.remedy}")
    data = {"hosts": list(map(_host_json, hosts)), "services": list(map(asdict, services))}
    output.result(data, "\n".join(lines))
    is_missed = any(visibility.missed for visibility in hosts)
    if is_missed:
        output.next_step("`skillctl install [NAME]` adds missing symlinks, and `skillctl check` explains broken skills")
    if any(service.state is ServiceState.BROKEN for service in services):
        return Exit.BLOCKED
    return Exit.FAILED if is_missed and settings.hosts else Exit.OK


def _host_lines(visibility: "HostVisibility") -> Iterator[str]:
    by_scope = defaultdict(list)
    for skill in visibility.loaded:
        by_scope[skill.scope].append(skill.name)
    facts = [f"sees {_some(names)} ({scope})" for scope, names in by_scope.items()] or ["sees no skill"]
    facts += [f"hides {_some(names)} on purpose: {reason}" for reason, names in _by_reason(visibility.hidden)]
    facts += [f"misses {_some(names)}: {reason}" for reason, names in _by_reason(visibility.missed)]
    facts += [
        f"finds different skills named {name}: {_some(list(map(str, paths)))}"
        for name, paths in visibility.name_conflicts.items()
    ]
    if visibility.cost and visibility.cost.is_over:
        cost = visibility.cost
        facts.append(
            f"is over its listing budget of {cost.budget:,}: {cost.skills:,} skills, {cost.characters:,} characters"
        )
    for position, fact in enumerate(facts):
        yield f"  {'' if position else visibility.host.title:12} {fact}"


def _by_reason(reasons: dict[str, str]) -> Iterable[tuple[str, list[str]]]:
    names = defaultdict(list)
    for name, reason in reasons.items():
        names[reason].append(name)
    return names.items()


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _host_json(visibility: "HostVisibility") -> dict[str, object]:
    return {
        "host": visibility.host.id,
        "skills": [{"name": skill.name, "scope": skill.scope, "path": str(skill.path)} for skill in visibility.loaded],
        "hidden": [{"name": name, "reason": reason} for name, reason in visibility.hidden.items()],
        "missed": [{"name": name, "reason": reason} for name, reason in visibility.missed.items()],
        "collisions": [
            {"name": name, "paths": list(map(str, paths))} for name, paths in visibility.name_conflicts.items()
        ],
        "listing": visibility.cost and {"characters": visibility.cost.characters, "budget": visibility.cost.budget},
    }
