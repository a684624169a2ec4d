"""Screening and checking a change under the base branch's settings."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from skillctl._core import layout
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Tree
from skillctl._core.findings import Exit, Finding, Severity
from skillctl._core.settings import Settings, load_settings
from skillctl.checks.lint.baseline import Baseline, load_baseline
from skillctl.checks.lint.run import check_tree
from skillctl.checks.screen.run import screen_file
from skillctl.proposals.review.loosenings import Loosening, how_to_loosen, loosened_settings, setting_item
from skillctl.proposals.review.permissions import ValueChange, format_value
from skillctl.proposals.review.trees import ComparedTrees

BASELINE_KEY = "check-baseline"
# The review has its own words for these.
_REPORTED_SEPARATELY = ("near-copy", "listing-budget")


@dataclass(frozen=True)
class CheckConfig:
    """What one tree judges by."""

    settings: Settings
    baseline: Baseline


def load_config(tree: Tree) -> CheckConfig:
    return CheckConfig(load_settings(tree), load_baseline(tree))


def load_base_config(tree: Tree) -> CheckConfig:
    """Load the base branch's settings and baseline.

    Broken files on the base branch must not stop the change that repairs them; the defaults then judge.
    """
    try:
        return load_config(tree)
    except BadInput:
        return CheckConfig(Settings(), {})


def loosened(base: CheckConfig, own: CheckConfig, loosenings: Sequence[Loosening]) -> CheckConfig:
    takes_baseline = any(loosening.item == setting_item(BASELINE_KEY) for loosening in loosenings)
    settings = loosened_settings(base.settings, own.settings, loosenings)
    return CheckConfig(settings, own.baseline if takes_baseline else base.baseline)


def changed_settings(before: CheckConfig, after: CheckConfig) -> list[ValueChange]:
    old, new = (dict(_flattened(config.settings.values)) for config in (before, after))
    keys = sorted({*old, *new} - {"format", "screen.waivers"})
    changes = [ValueChange(key, old.get(key), new.get(key)) for key in keys if old.get(key) != new.get(key)]
    if before.baseline != after.baseline:
        sizes = (f"{sum(config.baseline.values())} excused" for config in (before, after))
        changes.append(ValueChange(BASELINE_KEY, *sizes))
    return changes


def screen_changes(
    tree: Tree, paths: Collection[str], directories: Collection[str], settings: Settings
) -> list[Finding]:
    """Screen those of `paths` that are in the skill `directories`, or elsewhere under `.agents/`."""
    prefixes = tuple(f"{directory}/" for directory in directories)
    present = {path for directory in (layout.AGENTS, *directories) for path in tree.list(directory)}
    return [
        finding
        for path in paths
        if path in present
        for finding in screen_file(path, tree.read(path), settings, in_skill=path.startswith(prefixes))
    ]


def paths_to_withhold(findings: Collection[Finding]) -> set[str]:
    """List the files with a secret or a transcript, from which a summary must quote nothing."""
    refused = (Exit.SENSITIVE, Exit.PRIVATE)
    return {finding.path for finding in findings if finding.severity is Severity.ERROR and finding.code in refused}


def check_changes(trees: ComparedTrees, gate_config: CheckConfig, own: CheckConfig) -> list[Finding]:
    """Return what `check` finds under `gate_config` that it didn't find before the change."""
    directories = dict.fromkeys((gate_config.settings.skills_dir, own.settings.skills_dir))
    findings: dict[Finding, None] = {}
    for directory in directories:  # naming another skills directory hides neither of them
        config = replace(gate_config, settings=replace(gate_config.settings, skills_dir=directory))
        found = _check(trees.after, config, trees, trees.before)
        known = {finding.fingerprint for finding in _check(trees.before, config, trees)} if found else set()
        findings |= dict.fromkeys(finding for finding in found if finding.fingerprint not in known)
    return list(_with_how_to_loosen(list(findings), trees, gate_config, own))


def _check(tree: Tree, config: CheckConfig, trees: ComparedTrees, before: Tree | None = None) -> list[Finding]:
    checkout = trees.checkout if before else None
    report = check_tree(
        tree, config.settings, changed=trees.changed, before=before, baseline=config.baseline, checkout=checkout
    )
    return [f for f in report.findings if f.severity is Severity.ERROR or f.rule not in _REPORTED_SEPARATELY]


def _with_how_to_loosen(
    findings: list[Finding], trees: ComparedTrees, gate_config: CheckConfig, own: CheckConfig
) -> Iterator[Finding]:
    keys = [change.key for change in changed_settings(gate_config, own)]
    errors = _errors(findings)
    let_through = errors - _errors(_check(trees.after, own, trees, trees.before)) if errors and keys else set()
    for finding in findings:
        if finding.fingerprint not in let_through:
            yield finding
            continue
        likely = [f"check.rules.{finding.rule}", "check.ignore", BASELINE_KEY, "check.keys", "hosts"]
        item = setting_item(next((key for key in likely if key in keys), keys[0]))
        yield replace(finding, remedy=f"Only this change's own settings let it through. {how_to_loosen(item)}")


def _errors(findings: list[Finding]) -> set[str]:
    return {finding.fingerprint for finding in findings if finding.severity is Severity.ERROR}


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", format_value(value)
