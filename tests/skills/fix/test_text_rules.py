import json
import re

import pytest

from skillctl._core.errors import BadInput
from skillctl.skills.fix.describe import FILTERS, KINDS, describe
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.text import filters, guards, matching
from skillctl.skills.fix.text.storage import dump_rules, language_guide, load_rules
from tests.fixes import apply_text_rules


def load(*entries):
    rules = [{"id": f"r{index}", **entry} for index, entry in enumerate(entries)]
    return load_rules(json.dumps({"format": 1, "rules": rules}, indent=2).encode(), "rules.json")


def edit(text, match, replace, path="docs/guide/first-steps.md", **fields):
    return apply_text_rules(load({"match": match, "replace": replace, **fields}), path, text).text


@pytest.mark.parametrize(
    ("text", "match", "replace", "expected"),
    [
        ("cat concat cats cat", "cat", "dog", "dog concat cats dog"),
        ("i --save a --save-dev b --save", " --save", "", "i a --save-dev b"),
        ("-m a -m-x --dry-run --dry-run-all", "--dry-run", "-n", "-m a -m-x -n --dry-run-all"),
        ("-name a -name-only", "-name", "-n", "-n a -name-only"),
        ("--old-a --old-b", "--old-", "--new-", "--new-a --new-b"),
        ("a well-known-name", "well-known", "famous", "a famous-name"),
        ("请用cat命令", "cat", "bat", "请用bat命令"),
        ("f(g(1, 2), ')')", "f(«a:item», «b:item»)", "h(«b», «a»)", "h(')', g(1, 2))"),
        ("f(\n 1)", "f(«a:text»)", "g(«a»)", "f(\n 1)"),
        ("f(\n 1)", "f(«a:block»)", "g(«a»)", "g(\n 1)"),
        ("f(f(1))", "f(«a:text»)", "g(«a»)", "g(g(1))"),
        ("a.b[a.b.n] c.d[d.n]", "«x:operand»[«x».n]", "end(«x»)", "end(a.b) c.d[d.n]"),
        ("""t("it's", "b")""", 't("«s:string»")', "u", """t("it's", "b")"""),
        ("a:\n  b: 1\n\n  c: 2\nd:\n", "«^»a:«:nested»\n", "", "d:\n"),
        ("a:\n- 1\nd:\n", "«^»a:«:nested»\n", "", "d:\n"),
        ("« x", "««", "<", "< x"),
        ("X", "X", "«path[-1]|stem|title» «path[:-1]|dotted» «path[1:-1]|up»", "First Steps docs.guide .."),
        ("<parseHTTPReply>", "<«a:word»>", "«a|snake|upper» «a|kebab»", "PARSE_HTTP_REPLY parse-http-reply"),
    ],
)
def test_patterns_and_templates(text, match, replace, expected):
    assert edit(text, match, replace) == expected


PAGE = "---\nk: x\nnav:\n  k: x\n---\nsay x\n```\nrun x\n```\n"


@pytest.mark.parametrize(
    ("fields", "lines"),
    [
        ({"when": [{"region": "frontmatter"}]}, [1, 3]),
        ({"when": [{"region": "prose"}]}, [5]),
        ({"when": [{"region": "code"}]}, [7]),
        ({"when": [{"under": "nav:"}]}, [3]),
        ({"when": [{"before": "«^»k: "}]}, [1]),
        ({"when": [{"after": "\n```"}]}, [5, 7]),
        ({"unless": [{"line": "k"}]}, [5, 7]),
        ({"when": [{"match": "x"}], "unless": [{"match": "k"}, {"match": "\n"}]}, [1, 3, 5, 7]),
        ({"unless": [{"block": "say"}]}, [1, 3]),
        ({"unless": [{"file": "nav"}]}, []),
        ({"when": [{"path": "*.rst|*/guide/*"}]}, [1, 3, 5, 7]),
        ({"when": [{"path": "guide/*"}]}, []),
        ({"only": "last", "unless": [{"file": "y\n"}]}, [7]),
    ],
)
def test_guards(fields, lines):
    result = edit(PAGE, "x", "y", **fields).split("\n")
    assert [number for number, line in enumerate(result) if line.endswith(" y")] == lines


def test_the_guide_is_complete_and_its_examples_work():
    guide = language_guide()
    assert all(f"`{name}`" in guide for name in (*matching.KINDS, *filters.FILTER_NAMES))
    assert all(f'{{"{place}"' in guide for place in guards.PLACES)
    whole, *entries = map(json.loads, re.findall(r"```json\n(.*?)```", guide, re.DOTALL))
    rules = load(*whole["rules"], *entries)
    assert load_rules(dump_rules(rules), "rules.json") == rules
    before = "---\nlabels: [b, A]\n---\nMaintained by ops: east\ncurl -O url\n"
    after = '---\nowner: "ops: east"\nlabels: [a, b]\n---\nMaintained by ops: east\ncurl --fail -O url\n'
    assert apply_text_rules(rules, "Dockerfile", before).text == after


@pytest.mark.parametrize(
    ("entry", "note"),
    [
        ({"match": "a", "replace": "a a"}, "keep changing"),
        ({"match": "a", "replace": "«v»", "values": {"v": {"find": "# «v:line»"}}}, "found no"),
        ({"match": "a", "replace": "«path[5]»"}, "has no"),
    ],
)
def test_an_unsure_rule_leaves_the_whole_file_alone(entry, note):
    outcome = apply_text_rules(load({"match": "b", "replace": "c"}, entry), "f", "a b")
    assert (outcome.text, outcome.fired) == ("a b", ())
    assert note in outcome.problem


def test_a_pattern_that_explodes_runs_out_of_time(monkeypatch):
    monkeypatch.setattr("skillctl.skills.fix.text.clock.SECONDS_PER_FILE", 0.05)
    outcome = apply_text_rules(load({"match": "«:line» " * 12 + "«^»!", "replace": ""}), "f", "! " * 300)
    assert outcome.problem == "the rules ran out of time"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"match": "«a:regex»", "replace": ""}, "use one of number"),
        ({"match": "«a»", "replace": ""}, "needs a kind"),
        ({"match": "«a", "replace": ""}, "can't read"),
        ({"match": "a", "replace": "«path|eval»"}, "a filter can't be 'eval'"),
        ({"match": "a", "replace": "«b:word»"}, "can't have a hole"),
        ({"match": "a", "replace": "", "unles": []}, "unknown key"),
        ({"match": "a", "replace": "", "values": {"v": {"find": "x"}}}, "needs a hole named"),
        ({"id": "r0", "match": "a", "replace": ""}, "differ from every other"),
    ],
)
def test_a_bad_rule_is_named_with_its_line(entry, message):
    with pytest.raises(BadInput, match=message) as caught:
        load({"match": "a", "replace": "b"}, entry)
    assert caught.value.finding.line >= 9


def test_a_description_keeps_a_rules_text_inside_code_spans():
    [rule] = load({"match": "`a`\n# <b>", "replace": "c", "when": [{"path": "*.md"}], "receipts": ["one"]})
    assert describe(FixRule(rule)) == "Replace each `` `a`⏎# <b> `` with `c`. Do so only where the path matches `*.md`."


def test_every_kind_and_filter_has_plain_words():
    assert set(KINDS) == set(matching.KINDS)
    assert set(FILTERS) == set(filters.FILTER_NAMES)
