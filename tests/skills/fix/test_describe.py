import pytest

from skillctl.learn.distill.syntax_rules.drafts import keyword_rule
from skillctl.skills.fix.describe import describe
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.text.matching import KINDS
from skillctl.skills.fix.text.syntax import Guard, TextRule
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


def test_a_hole_that_only_joins_two_spellings_says_all_that_it_may_hold():
    assert describe(FixRule(TextRule("r", "1 /«:text» 0", "raise Error"))) == (
        "Replace each `1 /‹text› 0` with `raise Error`. "
        "Here `‹text›` is nothing, or any text on the line with balanced brackets."
    )


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "nested"])
def test_a_hole_without_a_name_shows_its_kind(kind):
    pattern = f"a«:{kind}»b"
    for rule in (TextRule("r", pattern, "c"), TextRule("r", "a", "c", unless=(Guard("line", pattern),))):
        said = describe(FixRule(rule))
        assert f"`a‹{kind}›b`" in said
        assert (f"`‹{kind}›` is " in said) == (kind not in ("number", "word", "space"))
