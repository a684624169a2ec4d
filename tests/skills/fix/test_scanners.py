"""The ways to find a syntax rule's matches, held to each other."""

from dataclasses import replace

import pytest

from skillctl.skills.fix import parsing
from skillctl.skills.fix.scanner import scan
from skillctl.skills.fix.tree_scanner import scan_trees
from tests.fixes import syntax_rule

FILES = [
    ("src/A.java", "class A {\n  @Override\n  public void f() { /* é */ g(g(1, 2), 3); g(); h(); }\n}\n"),
    ("src/A.java", "class A { void f() { g(4); } }\n"),
    ("test/B.java", "class B { void f() { g(5); } }\n"),
    ("src/C.java", "class C { void f() {\n  // ast-grep-ignore\n  g(6);\n} }\n"),
    ("src/d.py", "g(7)\n"),
]
CALL = ("g($$$A)", "k($$$A)")
MODIFIERS = {"kind": "modifiers", "pattern": "$OLD", "regex": "public"}
PRIVATE = {"NEW": {"replace": {"source": "$OLD", "replace": "public", "by": "private"}}}
RULES = {
    "a list": (syntax_rule("java", *CALL), [3, 1, 1, 0, 0]),
    "a constraint": (syntax_rule("java", "g($A)", "k($A)", constraints={"A": {"regex": "5"}}), [0, 0, 1, 0, 0]),
    "a transform of several lines": (syntax_rule("java", MODIFIERS, "$NEW", transform=PRIVATE), [1, 0, 0, 0, 0]),
    "some files": (syntax_rule("java", *CALL, files=["src/**"]), [3, 1, 0, 0, 0]),
    "all but some files": (syntax_rule("java", *CALL, ignores=["src/**"]), [0, 0, 1, 0, 0]),
    "a fix that reaches further": (
        syntax_rule("java", "g();", {"template": "k();", "expandEnd": {"kind": "expression_statement"}}),
        [1, 0, 0, 0, 0],
    ),
}


def without_empty_lists(found):
    return [[replace(m, lists={name: own for name, own in m.lists.items() if own}) for m in file] for file in found]


@pytest.mark.parametrize("name", RULES)
def test_this_process_finds_what_the_program_does(name):
    rule, counts = RULES[name]
    found = scan([rule.source], FILES)
    assert list(map(len, found)) == counts
    assert without_empty_lists(scan_trees([rule.source], FILES)) == without_empty_lists(found)


def test_the_first_trees_of_a_forecast_outlast_later_ones(monkeypatch):
    monkeypatch.setattr(parsing, "_CHARACTERS_KEPT", 10)
    monkeypatch.setattr(parsing, "_kept", parsing._KeptTrees())
    texts = ["g(101)\n", "g(102)\n"]
    trees = [parsing.parse_to_keep("python", text) for text in texts]
    parsing.parse.cache_clear()
    assert [parsing.parse("python", tree.text) is tree for tree in trees] == [True, False]
