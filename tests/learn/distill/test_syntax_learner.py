import re

import pytest

from skillctl.learn.distill.syntax_rules.search import _skeleton
from skillctl.skills.fix.engine import Depth, fix_text, fix_texts
from skillctl.skills.fix.replay import Example
from skillctl.skills.fix.syntax_rules import SyntaxRule
from tests.fixes import learned_from

FILES = {
    ".py": "def f():\n    {}\n",
    ".js": "function f() {{\n  {};\n}}\n",
    ".go": "package a\n\nfunc f() {{\n\t{}\n}}\n",
    ".rs": "fn f() {{\n    {};\n}}\n",
    ".java": "class A {{\n  {}\n}}\n",
    ".cs": "class A {{\n  void F() {{ {}; }}\n}}\n",
    ".c": "void f() {{\n  {};\n}}\n",
    ".rb": "def f\n  {}\nend\n",
    ".php": "<?php\nfunction f() {{\n  {};\n}}\n",
    ".kt": "fun f() {{\n  {}\n}}\n",
}
# The suffix, the receipts and counter-examples, and what the rules must then do. One entry alone stays as it is.
FIXES = {
    "a name becomes the set of names seen": (
        ".py",
        [("http.get(a)", "http.get(a, timeout=1)"), ("http.post(b, json=c)", "http.post(b, json=c, timeout=1)")],
        [("http.get(x, y)", "http.get(x, y, timeout=1)"), ("http.Session()",), ("cart.get(k)",), ("http.get(**kw)",)],
    ),
    "a counter-example's keyword is an exception": (
        ".py",
        [("get(a)", "get(a, timeout=1)"), ("get(b, c)", "get(b, c, timeout=1)"), ("get(d, stream=True)",)],
        [("get(e, stream=False)",), ("get(e, auth=f)", "get(e, auth=f, timeout=1)")],
    ),
    "opposite operators get a rule each": (
        ".rs",
        [
            ("a.len() == 0", "a.is_empty()"),
            ("b.c.len() == 0", "b.c.is_empty()"),
            ("g(d).len() > 0", "!g(d).is_empty()"),
        ],
        [("z.len() == 0", "z.is_empty()"), ("z.len() > 0", "!z.is_empty()"), ("z.len() == 1",)],
    ),
    "a macro's arguments are one operand": (
        ".rs",
        [("attempt!(a.b(c))", "a.b(c)?"), ("attempt!(d(e, f))", "d(e, f)?")],
        [("attempt!(x.y())", "x.y()?")],
    ),
    "two statements become one": (
        ".js",
        [("log(a);\n  exit(1)", "fail(a)"), ("log(b + c);\n  exit(1)", "fail(b + c)")],
        [("log(z);\n  exit(1)", "fail(z)"), ("log(z);\n  go()",)],
    ),
    "a modifier goes from one kind of declaration": (
        ".java",
        [("static enum B { C }", "enum B { C }"), ("public static enum D {}", "public enum D {}")],
        [("private static enum E { F, G }", "private enum E { F, G }"), ("static class H {}",)],
    ),
    "calls that every receipt has stay in the rule": (
        ".py",
        [(f"f = open({x})\n    return f.read()", f"with open({x}) as f:\n        return f.read()") for x in "ab"],
        [
            ("g = open(z)\n    return g.read()", "with open(z) as g:\n        return g.read()"),
            ("t = c * 2\n    return t",),
        ],
    ),
    "keywords don't move to another function": (
        ".py",
        [("print(a)", "log.info(a)"), ("print(b, c)", "log.info(b, c)")],
        [("print(x, y, z)", "log.info(x, y, z)"), ("print(x, file=y)",)],
    ),
    "go": (".go", [("x.Old(a, 0)", "x.New(a)"), ("y.z.Old(b(), 0)", "y.z.New(b())")], [("q.Old(r, 0)", "q.New(r)")]),
    "c": (
        ".c",
        [("free(a)", "xfree(a)"), ("free(b->c)", "xfree(b->c)")],
        [("free(d[0])", "xfree(d[0])"), ("p = free",)],
    ),
    "c#": (
        ".cs",
        [("x = a.Count() > 0", "x = a.Any()"), ("G(b.c.Count() > 0)", "G(b.c.Any())")],
        [("H(z.Count() > 0)", "H(z.Any())")],
    ),
    "ruby": (
        ".rb",
        [("a.map(&:b).first", "a.pick(&:b)"), ("c.map(&:d).first", "c.pick(&:d)")],
        [("z.map(&:y).first", "z.pick(&:y)")],
    ),
    "php": (
        ".php",
        [("is_null($a)", "$a === null"), ("is_null($b->c)", "$b->c === null")],
        [("is_null($z)", "$z === null")],
    ),
    "kotlin": (
        ".kt",
        [("a.toLowerCase()", "a.lowercase()"), ("b.c.toLowerCase()", "b.c.lowercase()")],
        [("z().toLowerCase()", "z().lowercase()")],
    ),
}


@pytest.mark.parametrize("name", FIXES)
def test_a_fix_in_code_becomes_syntax_rules(name):
    suffix, evidence, checks = FIXES[name]
    file = FILES[suffix].format
    learned = learned_from([Example(f"r{n}", f"{n}{suffix}", file(e[0]), file(e[-1])) for n, e in enumerate(evidence)])
    assert (learned.unexplained, {type(rule.source) for rule in learned.rules}) == ((), {SyntaxRule})
    results = [fix_text(learned.rules, f"new{suffix}", file(check[0])).text for check in checks]
    assert results == [file(check[-1]) for check in checks]
    files = [(f"new{suffix}", file(code)) for entry in (*evidence, *checks) for code in entry]
    assert fix_texts(learned.rules, files, depth=Depth.FORECAST) == fix_texts(
        learned.rules, files, depth=Depth.FIRST_EDITS
    )


def test_an_import_comes_with_the_edit_that_needs_it():
    pairs = [(f"import os\n\nprint({x})\n", f"import logging\nimport os\n\nlogging.info({x})\n") for x in ("a", "b.c")]
    rules = learned_from([Example(f"r{n}", f"{n}.py", *pair) for n, pair in enumerate(pairs)]).rules
    assert fix_text(rules, "x.py", "import sys\n\nprint(z)\n").text == "import logging\nimport sys\n\nlogging.info(z)\n"
    assert fix_text(rules, "x.py", "import sys\n").fired == ()


def test_a_template_with_many_holes_is_compared_without_backtracking():
    skeleton = _skeleton(f"f({'; '.join(f'g($A{n})' for n in range(30))}, 1)")
    calls = ";".join(["g(h(x))"] * 60)
    assert re.fullmatch(skeleton, f"f({calls},1)")
    assert not re.fullmatch(skeleton, f"f({calls},2)")
