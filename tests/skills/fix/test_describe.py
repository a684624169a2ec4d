import pytest

from skillctl.learn.distill.syntax_rules.drafts import keyword_rule
from skillctl.skills.fix.describe import describe
from tests.fixes import syntax_rule


@pytest.mark.parametrize(
    ("rule", "constraint", "words"),
    [
        (
            {"not": keyword_rule("argument_list", ["timeout"])},
            None,
            "unless it has an argument that is named `timeout`",
        ),
        (
            {"not": {"has": {"kind": "return_statement", "stopBy": "end"}}},
            None,
            "unless it contains a return statement",
        ),
        ({"precedes": {"pattern": "h()"}}, None, "where it comes before `h()`"),
        ({}, {"regex": r"^(os\.a|b)$"}, "where `$A` is `os.a` or `b`"),
        ({}, {"regex": "^['\"]utf-8['\"]$"}, "where `$A` is `'utf-8'`"),
        ({}, {"regex": r"^\d+$"}, r"where `$A` matches `^\d+$`"),
        ({}, {"not": {"any": [{"kind": "string"}, {"kind": "integer"}]}}, "unless `$A` is a string or an integer"),
    ],
)
def test_conditions_are_in_a_programmers_words(rule, constraint, words):
    more = {"constraints": {"A": constraint}} if constraint else {}

    said = describe(syntax_rule("python", {"pattern": "f($A)", **rule}, "g($A)", **more))

    assert said == f"Replace `f($A)` with `g($A)`, {words}."
