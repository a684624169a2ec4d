import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl.setup.hooks.prefilter import is_met, needs_of
from skillctl.skills.fix.engine import fix_text
from skillctl.skills.fix.parsing import parse
from skillctl.skills.fix.prefilter import holds, may_match, required_literals
from tests.fixes import syntax_rule

CODE = "log(start);\nif (user && user.name) { stamp = + new Date(); }\n"


@pytest.mark.parametrize(
    "rule",
    [
        {"pattern": "$A && $A.$B"},
        {"kind": "unary_expression", "regex": r"^\+\s*new Date(\(\))?$"},
        {"kind": "expression_statement", "has": {"pattern": "log($A)"}},
        {"kind": "new_expression", "inside": {"pattern": "stamp = $A", "stopBy": "end"}},
        {"any": [{"pattern": "absent($A)"}, {"pattern": "$A && $B"}]},
        {"pattern": "new $A()", "not": {"inside": {"pattern": "absent($$$A)", "stopBy": "end"}}},
    ],
)
def test_files_that_match_are_scanned_and_others_are_not(rule):
    assert fix_text([syntax_rule("typescript", rule, "done")], "a.ts", CODE).fired
    assert not holds("const total = price * count;\n", required_literals(rule, "typescript"))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("items.size() == 0", True),
        ("items\n  . size ( )==0", True),
        ("items.size /* of all */ (// none\n) == 0", True),
        ("items.size(1) == 0", False),
        ("size = sizes()", False),
    ],
)
def test_a_call_is_looked_for_in_any_layout(code, expected):
    rule = syntax_rule("java", "$A.size() == 0", "$A.isEmpty()")
    assert holds(code, rule.source.literals) == expected
    assert is_met(needs_of(rule), "A.java", code)


@pytest.mark.parametrize(
    ("pattern", "code", "expected"),
    [
        ("$A($B)", "post(1)", True),
        ("$A($B)", "put(1)", False),
        ("f($$$A)", "f(1)", True),
        ({"context": "var x (object)", "selector": "argument_list"}, "class A(object): ...", True),
        ({"context": "var x (object)", "selector": "argument_list"}, "class A(Base): ...", False),
    ],
)
def test_constraints_and_contexts_say_what_a_file_must_hold(pattern, code, expected):
    rule = syntax_rule("python", {"pattern": pattern}, "done", constraints={"A": {"regex": "^(get|post)$"}})
    assert holds(code, rule.source.literals) == expected


@pytest.mark.parametrize(
    ("config", "code", "expected"),
    [
        ({"rule": {"pattern": "get($A)"}}, "get(a)\n", True),
        ({"rule": {"pattern": "get($A)"}}, "get(a, b)\n", False),
        ({"rule": {"pattern": "get($A)"}}, "x = get(a b\nclass\n", True),
        ({"rule": {"pattern": "get($A)"}, "constraints": {"A": {"regex": "^b$"}}}, "get(a)\n", False),
        ({"rule": {"pattern": "get($A)"}, "constraints": {"A": {"not": {"regex": "a"}}}}, "get(a)\n", True),
        ({"rule": {"pattern": "get($A)", "inside": {"kind": "list", "stopBy": "end"}}}, "get(a)\n", True),
        ({"rule": {"matches": "call"}, "utils": {"call": {"kind": "call"}}}, "a\n", True),
        ({"rule": {"kind": 3}, "constraints": []}, "a\n", True),
    ],
)
def test_a_tree_is_ruled_out_only_by_what_the_matched_node_must_look_like(config, code, expected):
    assert may_match(config, parse("python", code)) == expected


PIECES = ["ab", "c", "cd", "?", "*", "+", "{0,1}", "{2}", r"\b", r"\s", r"\x61", ".", "(ab)", "[ab]", "|", r"\(", " "]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.sampled_from(["{}", "^({})$"]),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join),
    st.text("abcd (", max_size=8),
)
def test_no_text_that_a_regex_matches_is_ruled_out(frame, inner, text):
    regex = frame.format(inner)
    try:
        matches = re.search(regex, text)
    except re.error:
        return
    assert not matches or holds(text, required_literals({"regex": regex}, "python"))
