"""Proving a fix on file cases."""

import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from skillctl.base.diffs import unified_diff
from skillctl.base.text import counted, plain
from skillctl.evals.results import CaseResult, Evaluation, Outcome, Verdict
from skillctl.evals.scripts import learned_rules, run_fix
from skillctl.evidence.cases import FileCase
from skillctl.outside.sandbox import NoSandbox
from skillctl.skills.skill import Skill


def evaluate_files(skill: Skill, cases: Sequence[FileCase], training_inputs: Collection[str]) -> Evaluation:
    """`training_inputs` are the snapshots of the skill's receipts and counter-examples."""
    rules = learned_rules(skill)  # a broken rules.json is unreadable input, not a row of failed cases
    hung = Event()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = list(pool.map(lambda case: run_file_case(skill, case, hung), cases))
    results = tuple(result for result, _ in runs)
    failed = [result for result in results if result.outcome is Outcome.FAIL]
    blocked = [result for result in results if result.outcome is Outcome.BLOCKED]

    gaps = [f"{counted(len(failed), 'holdout')} failed"] if failed else []
    gaps += suite_gaps(cases, training_inputs)
    if not blocked and not hung.is_set():
        exercised = {rule for _, fired in runs for rule in fired}
        gaps += [f"no holdout exercises the rule {rule.id}" for rule in rules if rule.id not in exercised]
    verdict = Verdict.NOT_PROVEN if gaps else Verdict.BLOCKED if blocked else Verdict.PROVEN
    passed = sum(result.outcome is Outcome.PASS for result in results)
    summary = f"script passed {passed} of {len(results)}; use by an agent untested"
    if blocked:
        summary = f"{len(blocked)} of {len(results)} could not run; script passed {passed}"
    elif not skill.fix_command:
        summary = f"no script to run {counted(len(results), 'file case')} with"
    return Evaluation(skill.name, verdict, summary, results, tuple(gaps))


def run_file_case(skill: Skill, case: FileCase, hung: Event | None = None) -> tuple[CaseResult, list[str]]:
    """The result, and the learned rules that fired. Cases that share `hung` don't each wait out the time limit."""
    if hung and hung.is_set():
        return CaseResult(case.id, Outcome.SKIPPED, "not run, since another case ran out of time"), []
    if not skill.fix_command:
        return CaseResult(case.id, Outcome.FAIL, "the skill has no fix script"), []
    try:
        run = run_fix(skill, {case.path: case.before.encode()}, case.verify)
    except NoSandbox as error:
        return CaseResult(case.id, Outcome.BLOCKED, f"{error.message}\n{error.remedy}"), []
    if hung and run.hung:
        hung.set()
    detail = run.failure or difference(case, run.files[case.path].decode(errors="replace"))
    if detail:
        detail = "".join(f"left alone: {note}\n" for note in run.notes.get(case.path, ())) + detail
    return CaseResult(case.id, Outcome.FAIL if detail else Outcome.PASS, detail), run.fired.get(case.path, [])


def difference(case: FileCase, actual: str) -> str:
    """A diff from what was expected to what came out; empty if they are the same."""
    if actual != case.expected and plain(actual) == plain(case.expected):
        return "only the line endings or the BOM differ from what was expected"
    return unified_diff(case.expected, actual, f"expected {case.path}", "actual")


def suite_gaps(cases: Sequence[FileCase], training_inputs: Collection[str]) -> Iterator[str]:
    """Reasons why passing these cases would prove nothing."""
    if not any(case.must_stay_unchanged for case in cases):
        yield "no holdout must stay unchanged; add one with `expect: unchanged`"
    if all(case.must_stay_unchanged for case in cases):
        yield "no holdout needs the fix; add one that does"
    seen = {_gist(content) for content in training_inputs}
    yield from (f"the holdout {case.id} repeats a training input" for case in cases if _gist(case.before) in seen)


def _gist(content: str) -> str:
    return " ".join(plain(content).split())
