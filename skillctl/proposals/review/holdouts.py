"""A skill's holdouts on both sides of a change: which were loosened, and how they fare."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from typing import Literal

from skillctl._core import records
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Tree
from skillctl._core.findings import Exit, Finding, Severity
from skillctl._core.records import Record
from skillctl.evals.file_cases import run_file_case
from skillctl.evals.results import Outcome
from skillctl.proposals.review.loosenings import holdout_item, how_to_loosen
from skillctl.proposals.review.trees import ComparedTrees, SkillPair
from skillctl.skills.evidence.cases import FileCase, is_file_case, parse_file_case
from skillctl.skills.evidence.store import holdout_files, parse_records
from skillctl.skills.skill import Skill

Edit = Literal["kept", "added", "strengthened", "weakened", "deleted"]


@dataclass(frozen=True)
class HoldoutReview:
    id: str
    path: str
    edit: Edit
    how: str = ""
    """In what way it was weakened."""
    needs_model: bool = False
    before: Outcome | None = None
    """The base's case on the base's skill. None: not run."""
    after: Outcome | None = None
    """The base's case on the changed skill."""
    own: Outcome | None = None
    """The change's version of the case on the changed skill."""

    @property
    def is_loosened(self) -> bool:
        return self.edit in ("weakened", "deleted")

    @property
    def is_notable(self) -> bool:
        """Whether it was edited, or did anything but pass."""
        return self.edit != "kept" or not {self.before, self.after, self.own} <= {Outcome.PASS, None}


def review_holdouts(trees: ComparedTrees, pair: SkillPair) -> list[HoldoutReview]:
    base, old = _readable(trees.base, pair.old_name), _readable(trees.before, pair.old_name)
    new = {_id(record): record for record in parse_records(holdout_files(trees.after, pair.name))}
    base_cases, new_cases = _file_cases(base), _file_cases(new)
    has_script = any(skill and skill.fix_command for skill in (pair.before, pair.after))
    ran_before = _run(pair.before if has_script else None, base_cases.values())
    ran_after = _run(pair.after if has_script else None, dict.fromkeys([*base_cases.values(), *new_cases.values()]))

    holdouts = []
    for name, record in sorted((base | old | new).items()):
        edit, how = _edit(old.get(name), new.get(name))
        base_case, new_case = base_cases.get(name), new_cases.get(name)
        outcomes = ran_before.get(base_case), ran_after.get(base_case), ran_after.get(new_case)
        holdouts.append(HoldoutReview(name, record.path, edit, how, not is_file_case(record), *outcomes))
    return holdouts


def holdout_findings(pair: SkillPair, holdouts: Sequence[HoldoutReview]) -> Iterator[tuple[str, Finding]]:
    """Yield what stops the change, each with the item that would excuse it."""
    for holdout in holdouts:
        item = holdout_item(pair.old_name, holdout.id)
        rule, code, remedy = "base-holdout", Exit.NOT_PROVEN, how_to_loosen(item)
        if holdout.after is Outcome.FAIL:
            message = f"{pair.name} fails the base branch's holdout {holdout.id}"
        elif holdout.after is Outcome.SKIPPED:  # or hanging on an excused case would excuse all that follow it
            message = f"the base branch's holdout {holdout.id} was not run, since another case ran out of time"
            remedy = f"Run `skillctl eval {pair.name}` to see which."
        elif holdout.after is Outcome.BLOCKED:
            message = f"the base branch's holdout {holdout.id} could not run, since there is no sandbox"
            rule, code, remedy = "holdout-blocked", Exit.BLOCKED, "Run `skillctl doctor` to see what is missing."
        else:
            continue
        yield item, Finding(rule, Severity.ERROR, holdout.path, 1, message, remedy, code)


def _id(record: Record) -> str:
    return str(record.data.get("id", record.path))


def _readable(tree: Tree, name: str) -> dict[str, Record]:
    """Read the holdouts that parse.

    A broken holdout on the base branch must not stop the change that repairs it.
    """
    found = {}
    with suppress(BadInput):
        for path, data in holdout_files(tree, name).items():
            with suppress(BadInput):
                record = records.parse(data, path)
                if is_file_case(record):
                    parse_file_case(record)
                found[_id(record)] = record
    return found


def _file_cases(holdouts: Mapping[str, Record]) -> dict[str, FileCase]:
    return {name: parse_file_case(record) for name, record in holdouts.items() if is_file_case(record)}


def _run(skill: Skill | None, cases: Collection[FileCase]) -> dict[FileCase | None, Outcome]:
    if skill is None:
        return {}
    hung = Event()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(pool.map(lambda case: (case, run_file_case(skill, case, hung).outcome), cases))


def _edit(old: Record | None, new: Record | None) -> tuple[Edit, str]:
    if old is None or new is None:
        return "deleted" if old else "added" if new else "kept", ""
    before, after = _demands(old), _demands(new)
    if lost := dict.fromkeys(how for demand, how in before.items() if demand not in after):
        return "weakened", ", ".join(lost)
    return "strengthened" if len(after) > len(before) else "kept", ""


def _demands(record: Record) -> dict[object, str]:
    """List what a case demands.

    All that a case asks, each with the words for its loss. Whether a new demand is as hard, nobody can tell.
    """
    if is_file_case(record):
        case = parse_file_case(record)
        demands: dict[object, str] = {
            ("input", case.path, case.before): "another input",
            ("expected", case.expected): "another expected result",
        }
        return demands | ({("verify", case.verify): "its verify command dropped or changed"} if case.verify else {})
    demands = {}
    for key, value in record.data.items():
        if key not in ("format", "id", "note", "source"):
            parts = value if isinstance(value, list) else [value]
            demands |= {(key, " ".join(str(part).split())): f"{key} dropped or changed" for part in parts}
    return demands
