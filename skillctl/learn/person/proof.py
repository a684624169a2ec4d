"""Reviews that are kept back from learning, and the test of whether the skill raises what the person raised."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillctl._core import escape, layout
from skillctl._core.atomic import private_path, replace_dir
from skillctl._core.filetree import File, read_dir
from skillctl._core.repository import Project
from skillctl._core.text import counted, digest
from skillctl.checks.screen.run import screen_files
from skillctl.evals.comparison import Comparison, compare_skill
from skillctl.evals.harness import Harness
from skillctl.learn.advice.review_case import review_case
from skillctl.learn.person.advice import advice_in
from skillctl.learn.person.store import Trace
from skillctl.skills.evidence.prompts import PromptCase, dump_prompt_case
from skillctl.skills.package import regenerate
from skillctl.skills.skill import PERSONA, Skill

_ONE_IN = 4
_MAX_CASES = 24


@dataclass(frozen=True)
class PersonProof:
    work: Comparison
    both: Comparison

    @property
    def scores(self) -> dict[str, int]:
        return {
            "no skill": sum(case.baseline_passed for case in self.both.cases),
            "work track": sum(case.passed for case in self.work.cases),
            "both tracks": sum(case.passed for case in self.both.cases),
        }

    @property
    def summary(self) -> str:
        scores = ", ".join(f"{side} {passed}" for side, passed in self.scores.items())
        cases = counted(len(self.both.cases), "kept-back review")
        return f"Of {cases}, the person's point was raised with: {scores}. Both tracks: {self.both.summary}."

    def as_markdown(self) -> str:
        rows = [(side, f"{passed} of {len(self.both.cases)}") for side, passed in self.scores.items()]
        return (
            "**Local result.** The cases are private, so the gate can't run them again.\n\n"
            f"{escape.table(('With', 'Raised the point'), rows)}\n\n"
            f"Both tracks: {escape.escape(self.both.summary)}."
        )

    def as_json(self) -> dict[str, object]:
        scores = {side.replace(" ", "_"): passed for side, passed in self.scores.items()}
        return {**scores, "total": len(self.both.cases), "comparison": self.both.as_json()}


def holdout_dir(name: str) -> str:
    return f"{layout.LOCAL}/holdouts/{name}"


def split_holdouts(project: Project, name: str, traces: Sequence[Trace]) -> tuple[list[Trace], list[PromptCase]]:
    """Split the traces into training and cases.

    What to learn from, and the cases. A change's hash picks its side, and earlier traces fill the places first.
    """
    cases: dict[str, PromptCase] = {}
    for trace in traces:
        is_drawn = trace.change and int(digest(trace.change), 16) % _ONE_IN == 0
        if is_drawn and len(cases) < _MAX_CASES and trace.change not in cases and any(advice_in(trace)):
            case = review_case(trace.id, trace.change, trace.text)
            if not screen_files({f"{holdout_dir(name)}/case.yaml": dump_prompt_case(case)}, project.settings):
                cases[trace.change] = case
    return [trace for trace in traces if trace.change not in cases], list(cases.values())


def save_cases(project: Project, name: str, cases: Sequence[PromptCase]) -> None:
    """Write the cases, and keep those that the user put into the same directory."""
    directory = holdout_dir(name)
    files = {path: file for path, file in read_dir(project.tree, directory).items() if not path.startswith("s-")}
    files |= {f"{case.id}.yaml": File(dump_prompt_case(case)) for case in cases}
    if files:
        replace_dir(private_path(project.root, directory), files)


def prove(harness: Harness, cases: Sequence[PromptCase], skill: Skill) -> PersonProof:
    """Compare each track with no skill.

    The answers without a skill are cached, so both comparisons share one baseline.
    """
    work_alone = regenerate(skill.with_files({PERSONA: ""}))
    return PersonProof(compare_skill(harness, cases, work_alone), compare_skill(harness, cases, skill))
