import ast
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl._core.errors import BadInput
from skillctl.skills.fix.compare import is_same_code
from skillctl.skills.fix.engine import fix_text, fix_texts
from skillctl.skills.fix.parsing import parse
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.syntax_rules import load_syntax_rules
from skillctl.skills.fix.text.syntax import TextRule
from tests.fixes import syntax_rule

NO_TIMEOUT = {"not": {"has": {"kind": "argument_list", "has": {"regex": "^timeout="}}}}
TIMEOUT = syntax_rule("python", {"pattern": "get($$$A)", **NO_TIMEOUT}, "get($$$A, timeout=10)")
ITEMS = syntax_rule("python", "iteritems($D)", "$D.items()", metadata={"imports": {"remove": ["iteritems"]}})
CONST = syntax_rule("typescript", "var $A = $B;", "const $A = $B;")
SUPPRESS = syntax_rule(
    "python",
    "try:\n    $$$BODY\nexcept $E:\n    pass",
    "with suppress($E):\n    $$$BODY\n",
    metadata={"imports": {"add": ["from contextlib import suppress"]}},
)


def text_rule(match, replacement, **proof):
    return FixRule(TextRule("r", match, replacement), **proof)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("get()", "get(timeout=10)"),
        ("get(url,)", "get(url, timeout=10,)"),
        ("get(get(a))", "get(get(a, timeout=10), timeout=10)"),
        ("get('é:-)')  # timeout", "get('é:-)', timeout=10)  # timeout"),
        ("get(\n    url,\n    h,\n)", "get(\n    url,\n    h,\n    timeout=10,\n)"),
        ("get(\n    url\n)", "get(\n    url,\n    timeout=10\n)"),
        ("get(\n    url,  # why\n)", "get(\n    url,  # why\n    timeout=10,\n)"),
        ("get(  # why\n    url)", "get(  # why\n    url, timeout=10)"),
        ("get(a,\n    b)", "get(a,\n    b, timeout=10)"),
        ('f"{get(a)}"', 'f"{get(a, timeout=10)}"'),
        ("'get(a)'  # get(a)", "'get(a)'  # get(a)"),
        ("\ufeffget(a)\r\nx\r\n", "\ufeffget(a, timeout=10)\r\nx\r\n"),
        ("x\nget(a)\r\ny\n", "x\nget(a, timeout=10)\r\ny\n"),
        ("get('caf\udce9')", "get('caf\udce9', timeout=10)"),
    ],
)
def test_an_edit_keeps_the_layout(before, after):
    result = fix_text([TIMEOUT], "a.py", before)
    assert (result.text, result.problem) == (after, "")


def test_a_statement_is_deleted_with_its_line():
    before, after = "if (a) {\n  debugger;\n}\n\ndebugger;\n\ngo();\n", "if (a) {\n}\n\ngo();\n"
    assert fix_text([syntax_rule("javascript", "debugger;", "")], "a.js", before).text == after


def test_line_breaks_around_an_edit_stay():
    rules = [
        syntax_rule("c", '#include "../a.h"', '#include "a.h"'),
        syntax_rule("c", {"pattern": "f($A, $B)"}, "g($A, &$B)", id="address"),
    ]
    before = '#include "../a.h"\n#include "b.h"\nint x = f(a,\n          b);\n'
    assert fix_text(rules, "a.c", before).text == '#include "a.h"\n#include "b.h"\nint x = g(a,\n          &b);\n'


def test_a_block_moves_with_its_imports_but_not_the_lines_of_its_strings():
    before = 'import os\n\nif a:\n  try:\n    f("""\n    x""")\n    g()\n  except OSError:\n    pass\n'
    after = "import os\nfrom contextlib import suppress\n\n"
    after += 'if a:\n  with suppress(OSError):\n      f("""\n    x""")\n      g()\n'
    assert fix_text([SUPPRESS], "a.py", before).text == after


def test_imports_change_only_where_the_rule_edits():
    files = [("a.py", "from six import iteritems\nimport os\niteritems(d)\n"), ("b.py", "from six import iteritems\n")]
    assert [result.text for result in fix_texts([ITEMS], files)] == ["import os\nd.items()\n", files[1][1]]


@pytest.mark.parametrize(
    ("rule", "path", "text"),
    [
        (SUPPRESS, "a.py", "try:\n    f()\nexcept E:\n    pass\n    more()\n"),
        (
            syntax_rule("javascript", "function $F() { $$$B }", "const $F = () => { $$$B }"),
            "a.js",
            "async function f() { g() }",
        ),
        (text_rule("old", "new"), "a.py", "x = 'old'  # old\n"),
        (syntax_rule("javascript", "console.log($A)", "log.info($A)"), "log.js", "x = { info(m) { console.log(m) } }"),
        (syntax_rule("python", "len($A) == 0", "$A.empty()"), "a.py", "def empty(self):\n    return len(self) == 0\n"),
        (text_rule("old", "new"), "a.yml", "# old\n"),
    ],
)
def test_what_only_resembles_a_match_is_passed_over(rule, path, text):
    result = fix_text([rule], path, text)
    assert (result.text, result.problem) == (text, "")


def test_strings_are_edited_if_the_evidence_edits_them():
    rule = text_rule("old", "new", edits_in=frozenset({"strings"}))
    assert fix_text([rule], "a.py", "x = 'old'  # old\n").text == "x = 'new'  # old\n"


@pytest.mark.parametrize(
    ("rule", "path", "text", "problem"),
    [
        (ITEMS, "a.py", "iteritems(a or b)\n", "parentheses"),
        (syntax_rule("python", "empty($A)", "$A == 0"), "a.py", "-empty(a)\n", "parentheses"),
        (syntax_rule("python", "f($A, $B)", "g()"), "a.py", "f(a,  # why\n  b)\n", "drop a comment"),
        (syntax_rule("python", "f($A)", "f(f($A))"), "a.py", "f(1)\n", "keep changing"),
        (syntax_rule("python", "f($$$A)", "g($$$A, 1)"), "a.py", "f(a=1)\n", "syntax error"),
        (replace(syntax_rule("python", "f()", "log.f()"), unbound=frozenset()), "a.py", "f()", "neither imported"),
        (syntax_rule("python", "$D.has_key($K)", "$K in $D"), "a.py", "d.has_key(k) == False\n", "parentheses"),
        (syntax_rule("javascript", "debugger;", ""), "a.js", "if (a)\n  debugger;\ngo();\n", "no braces"),
        (text_rule("«^»«indent»log();\n", ""), "a.c", "void f() {\n if (a)\n  log();\n go();\n}\n", "no braces"),
        (syntax_rule("javascript", "a();", "b();\nc();"), "a.js", "if (x) a();\n", "braces"),
        (syntax_rule("javascript", "copy($A)", "{ ...$A }"), "a.js", "f = (a) => copy(a);\n", "a block"),
        (syntax_rule("javascript", "square($A)", "$A ** 2"), "a.js", "x = square(-a);\n", "unary"),
        (CONST, "a.ts", "if (x) var a = 1;\n", "without braces"),
        (CONST, "a.ts", "var a = 1;\nvar a = 2;\n", "twice"),
        (CONST, "a.ts", "for (var i = 0; i < 3; i++) {}\n", "assigned"),
        (TIMEOUT, "a.py", "get(a b\nclass\n", "can't be parsed"),
        (text_rule("f(«a:text»)", "g(«a», 1)"), "a.go", "package a\n\nvar x = f(1,)\n", "syntax error"),
        (text_rule("[old]", "[new"), "pyproject.toml", "[old]\na = 1\n", "syntax error"),
        (text_rule("b:", "a:"), "a.yml", "a: 1\nb: 2\n", "twice"),
        (text_rule("1", "one"), "a.json", '{"a": 1}', "syntax error"),
        (text_rule("<a>", "<b>"), "a.xml", "<a></a>", "syntax error"),
        (text_rule("title: x", "title: [y"), "a.md", "---\ntitle: x\n---\n", "syntax error"),
        (
            text_rule('/config"', '/gh"', edits_in=frozenset({"strings"})),
            "a.go",
            'package a\n\nimport "x/config"\n\nvar c = config.New()\n',
            "config",
        ),
    ],
)
def test_a_file_that_an_edit_would_damage_is_left_alone(rule, path, text, problem):
    result = fix_text([rule], path, text)
    assert result.text == text
    assert problem in result.problem


def test_a_rule_keeps_to_its_files_and_skips_those_that_were_rejected():
    rule = replace(syntax_rule("python", "f()", "g()", files=["src/**"]), spared=("src/b.py",))
    results = fix_texts([rule], [(path, "f()") for path in ("src/a.py", "src/a.py", "src/b.py", "a.py", "src/a.js")])
    assert [result.text for result in results] == ["g()", "g()", "f()", "f()", "f()"]


def test_layout_is_set_aside_only_where_it_has_no_meaning():
    assert is_same_code("a.py", "import b\nimport a\nf(1, 2)\n", "import a\nimport b\nf(\n  1,\n  2,\n)\n")
    assert not is_same_code("a.py", "if a:\n  b\n  c\n", "if a:\n  b\nc\n")
    assert not is_same_code("a.py", "x = (1,)\n", "x = (1)\n")
    assert not is_same_code("a.py", "x = 'a b'\n", "x = 'ab'\n")
    assert not is_same_code("a.yml", "a:\n  b: 1\n", "a:\nb: 1\n")


RULE = "id: a\nlanguage: Python\nrule:\n  pattern: f()\nfix: g()\n"


@pytest.mark.parametrize(
    "saved", [RULE.replace("\n", "\r\n"), f"\ufeff{RULE}", f"---\n{RULE}---\n", f"# Why\n---\n{RULE}"]
)
def test_rules_are_read_however_they_were_saved(saved):
    assert load_syntax_rules(saved.encode(), "rules.yml") == load_syntax_rules(RULE.encode(), "rules.yml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{RULE}---\n{RULE}", "rules.yml:7: two rules"),
        (RULE.replace("fix: g()\n", ""), "`fix` is missing"),
        (RULE.replace("Python", "Cobol"), "no grammar"),
        (f"{RULE}metadata:\n  imports: [os]\n", "takes `add` and `remove`"),
        (f"{RULE}---\nid: [\n", "rules.yml:8"),
    ],
)
def test_a_bad_rule_is_refused_with_its_place(text, message):
    with pytest.raises(BadInput, match=message):
        load_syntax_rules(text.encode(), "rules.yml")


GAPS = st.sampled_from(["", " ", "\n    ", "  # note\n    "])
ATOMS = st.sampled_from(["a", "a.b", "1", "'get(x)'", "'é'", "a or b", "-a", "*rest", "k=1", "**kw", "x for x in y"])
CALLS = st.recursive(
    ATOMS,
    lambda inner: st.builds(
        lambda name, gap, items, comma, end: f"{name}({gap}{f',{gap}'.join(items)}{comma * bool(items)}{end})",
        st.sampled_from(["get", "iteritems", "swap"]),
        GAPS,
        st.lists(inner, max_size=3),
        st.sampled_from(["", ","]),
        GAPS,
    ),
    max_leaves=5,
)
RULES = [
    TIMEOUT,
    syntax_rule("python", "iteritems($D)", "$D.items()", id="items"),
    syntax_rule("python", "swap($A, $B)", "swapped($B, $A)", id="swap"),
    FixRule(TextRule("text", "swap(«a:block»)", "other(«a», 0)")),
]


def compiles(text):
    try:
        compile(text, "a.py", "exec")
    except SyntaxError:
        return False
    return True


@settings(max_examples=25)
@given(st.lists(CALLS, min_size=10, max_size=20), st.lists(st.sampled_from(RULES), min_size=1, unique=True))
def test_no_edit_adds_a_syntax_error_or_drops_a_comment_and_a_second_run_changes_nothing(calls, rules):
    texts = [text for call in calls if compiles(text := f"r = {call}\n")]
    once = [result.text for result in fix_texts(rules, [(f"{n}.py", text) for n, text in enumerate(texts)])]
    assert all(ast.parse(text) and compiles(text) for text in once)
    assert [text.count("# note") for text in once] == [text.count("# note") for text in texts]
    assert [result.text for result in fix_texts(rules, [(f"{n}.py", text) for n, text in enumerate(once)])] == once


SOURCES = {
    "go": ("a.go", 'package a\n\nfunc f() {\n\tg(x, "y")\n}\n'),
    "java": ("A.java", 'class A {\n  void f() { g(x, "y"); }\n}\n'),
    "rust": ("a.rs", 'fn f() {\n    g(x, "y");\n}\n'),
    "typescript": ("a.ts", 'function f() {\n  g(x, "y");\n}\n'),
    "json": ("a.json", '{"g": ["x", {"y": 1}]}\n'),
}
SCRAPS = st.lists(st.sampled_from([*'(){}[],;"', "x", "g", "y", " "]), min_size=1, max_size=3).map("".join)


@settings(max_examples=300)
@given(st.sampled_from(sorted(SOURCES)), SCRAPS, SCRAPS)
def test_no_text_rule_breaks_a_file_in_any_language(language, match, replacement):
    path, text = SOURCES[language]
    rules = [text_rule(match, replacement, edits_in=frozenset({"strings"}))]
    once = fix_text(rules, path, text).text
    assert not parse(language, once).errors
    assert fix_text(rules, path, once).text == once


@pytest.mark.parametrize(
    ("path", "file", "writes"),
    [
        ("a.go", "package a\n\nfunc f() {\n\t%s\n}\n", ["c.size = 1", "x, c.size = 1, 2", "c.size++", "c.size--"]),
        ("a.rs", "fn f() {\n    %s;\n}\n", ["c.size = 1", "c.size += 1"]),
        ("a.php", "<?php\n%s;\n", ["$c->size = 1", "$c->size += 1", "++$c->size"]),
        ("a.py", "%s\n", ["c.size = 1", "c.size += 1"]),
    ],
)
def test_a_file_is_left_alone_if_a_call_would_be_assigned_to(path, file, writes):
    rule, size = text_rule("size", "len()"), "$c->size" if path == "a.php" else "c.size"
    assert all("syntax error" in fix_text([rule], path, file % write).problem for write in writes)
    reads = file % f"{size}[{size}] = {size}"
    assert fix_text([rule], path, reads).text == reads.replace("size", "len()")
