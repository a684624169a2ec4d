"""Grading one answer: assertions by machine, then rubrics by a model that says only pass or fail."""

from collections.abc import Sequence

from skillctl._core.errors import SkillctlError
from skillctl.model.client import Model, Request, prompt, quoted
from skillctl.model.config import Role
from skillctl.model.failures import ModelBlocked
from skillctl.model.replies import Schema, list_of, object_of, one_of
from skillctl.skills.evidence.prompts import Assertion, PromptCase, Rubric

_REGEX_SECONDS = 2
_FAILURE_TEXTS = {
    "contains": "lacks the text",
    "not_contains": "holds the text",
    "equals": "is not exactly",
    "regex": "doesn't match",
    "not_regex": "matches",
}
_CONTROL = PromptCase("control", "On which day does the shop close?", (Rubric("The answer says Monday."),))
_KNOWN_ANSWERS = {"The shop closes on Monday.": True, "The shop closes on Friday.": False}


class ControlFailed(ModelBlocked):
    """The harness got a question with a known answer wrong, so its scores would mean nothing."""

    kind = "control"


def broken_assertions(assertions: Sequence[Assertion], answer: str) -> list[str]:
    broken = (assertion for assertion in assertions if not _holds(assertion, answer))
    return [f"the answer {_FAILURE_TEXTS[assertion.kind]} {assertion.value!r}" for assertion in broken]


def rubrics_met(model: Model, case: PromptCase, answer: str) -> list[bool]:
    """Judge an answer by each rubric, without telling the judge which side gave it."""
    return model.json(
        _request(case, answer), _schema(case), lambda reply: [grade == "pass" for grade in reply["grades"]]
    )


def check_judge(model: Model) -> None:
    grades = model.map(lambda answer: rubrics_met(model, _CONTROL, answer), _KNOWN_ANSWERS)
    for (answer, is_right), grade in zip(_KNOWN_ANSWERS.items(), grades, strict=True):
        if grade != [is_right]:
            model.forget(_request(_CONTROL, answer), _schema(_CONTROL))
            mistake = "failed a known right answer" if is_right else "passed a known wrong answer"
            raise model.recorded(
                ControlFailed(
                    f"the judge, {model.config.names[Role.JUDGE]}, {mistake}, so nothing was scored",
                    "Name a stronger model in SKILLCTL_MODEL_JUDGE or model.roles.judge.",
                )
            )


def _request(case: PromptCase, answer: str) -> Request:
    criteria = "\n".join(f"{number}. {rubric.criterion}" for number, rubric in enumerate(case.rubrics, 1))
    files = "".join(f"\n\n{path}:\n{text}" for path, text in case.files.items())
    message = prompt(
        __package__,
        "judge-answer",
        request=quoted(case.prompt + files),
        answer=quoted(answer),
        rubrics=quoted(criteria),
    )
    return Request(Role.JUDGE, prompt(__package__, "judge"), message)


def _schema(case: PromptCase) -> Schema:
    return object_of(grades=list_of(one_of("pass", "fail"), len(case.rubrics), len(case.rubrics)))


def _holds(assertion: Assertion, answer: str) -> bool:
    if assertion.kind.endswith("regex"):
        found = _matches(assertion.value, answer)
    elif assertion.kind == "equals":
        found = answer.strip() == assertion.value.strip()
    else:
        found = _loose(assertion.value) in _loose(answer)
    return found != assertion.kind.startswith("not_")


def _loose(text: str) -> str:
    return " ".join(text.casefold().split())


def _matches(pattern: str, answer: str) -> bool:
    import regex  # unlike `re`, it can be given a time limit

    try:
        return regex.search(pattern, answer, regex.MULTILINE, timeout=_REGEX_SECONDS) is not None
    except (TimeoutError, regex.error):
        raise SkillctlError(f"the regex {pattern!r} can't be run within {_REGEX_SECONDS} s", "Simplify it.") from None
