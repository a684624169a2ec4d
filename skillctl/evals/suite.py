"""Load the cases that a skill is evaluated on: its holdouts and its own `evals/evals.json`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from skillctl._core.filetree import Tree
from skillctl.evals.spec_cases import read_spec_cases
from skillctl.skills.evidence.cases import FileCase, is_file_case, parse_file_case
from skillctl.skills.evidence.prompts import PromptCase, TriggerCase, parse_prompt_case
from skillctl.skills.evidence.receipts import Evidence
from skillctl.skills.evidence.store import holdout_files, load_evidence, parse_records
from skillctl.skills.skill import Skill


@dataclass(frozen=True)
class Suite:
    files: tuple[FileCase, ...] = ()
    prompts: tuple[PromptCase, ...] = ()
    triggers: tuple[TriggerCase, ...] = ()
    evidence: Evidence = ()
    sent: Mapping[str, bytes] = field(default_factory=dict)
    """The holdouts' files, but for those that the skill's script runs on this machine."""
    left_out: tuple[str, ...] = ()
    """A note for each case of evals.json that can't be put to a model."""
    unsent: Mapping[str, bytes] = field(default_factory=dict)
    """The files of the holdouts that the script runs."""
    tests_agent: bool = False

    def for_an_agent(self) -> "Suite":
        """Return the suite with every case given to the executor too."""
        return replace(self, sent={**self.sent, **self.unsent}, unsent={}, tests_agent=True)

    def __bool__(self) -> bool:
        return bool(self.files or self.prompts or self.triggers)

    def needs_executor(self, skill: Skill) -> bool:
        return bool(self.prompts or self.triggers or self.has_edits_for_executor(skill))

    def has_edits_for_executor(self, skill: Skill) -> bool:
        return bool(self.files) and (not skill.fix_command or self.tests_agent)


def load_suite(skill: Skill, tree: Tree) -> Suite:
    holdouts = parse_records(holdout_files(tree, skill.name))
    files = tuple(parse_file_case(record) for record in holdouts if is_file_case(record))
    standard, left_out = read_spec_cases(skill)
    asked = [parse_prompt_case(record) for record in holdouts if not is_file_case(record)] + standard
    unsent = {record.path: record.source for record in holdouts if is_file_case(record) and skill.fix_command}
    return Suite(
        files=files,
        prompts=tuple(case for case in asked if isinstance(case, PromptCase)),
        triggers=tuple(case for case in asked if isinstance(case, TriggerCase)),
        evidence=tuple(load_evidence(tree, skill.name)) if files else (),
        sent={record.path: record.source for record in holdouts if record.path not in unsent},
        left_out=tuple(left_out),
        unsent=unsent,
    )
