from pathlib import Path

import pytest
import yaml

from skillctl.skills.fix.compare import is_same_code
from skillctl.skills.fix.describe import describe
from skillctl.skills.fix.engine import fix_text
from skillctl.skills.fix.replay import Example
from tests.fixes import learned_from as learn

FIXES = sorted(Path(__file__).with_name("fixes").glob("*.yaml"))


def examples(*pairs, hint="", suffix=".py"):
    return [Example(f"r{n}", f"f{n}{suffix}", before, after, hint) for n, (before, after) in enumerate(pairs)]


@pytest.mark.parametrize("file", FIXES, ids=lambda file: file.stem)
def test_a_fix_carries_over_to_files_it_never_saw(file):
    """A new regression case is a new file under fixes/. A file without `after` must stay unchanged."""
    fix = yaml.safe_load(file.read_bytes())
    learned = learn(
        [
            Example(e["path"], e["path"], e["before"], e.get("after", e["before"]), e.get("hint", fix["hint"]))
            for e in fix["learn"]
        ]
    )
    rules = learned.rules
    assert learned.unexplained == ()
    for case in fix["learn"] + fix["check"]:
        result = fix_text(rules, case["path"], case["before"]).text
        assert is_same_code(case["path"], result, case.get("after", case["before"])), (result, [*map(describe, rules)])


def test_an_unrelated_edit_is_named_and_not_learned():
    learned = learn(
        examples(
            ("import urllib2\n\nx = 1\n", "import urllib3\n\nx = 1\n"),
            ("import urllib2\n\nlimit = 5\n", "import urllib3\n\nlimit = cap * 2\n"),
        )
    )
    assert [rule.receipts for rule in learned.rules] == [("r0", "r1")]
    assert learned.unexplained == ("r1",)


def test_text_that_takes_understanding_gives_no_rule():
    learned = learn(
        examples(
            ("def a():\n    pass\n", '"""Reads the ledger and sums each open account."""\ndef a():\n    pass\n'),
            ("def b():\n    pass\n", '"""Sends one reminder for every overdue invoice."""\ndef b():\n    pass\n'),
        )
    )
    assert (learned.rules, learned.unexplained) == ([], ("r0", "r1"))


def test_a_change_of_line_endings_alone_is_unexplained():
    assert learn(examples(("a\r\n", "a\n"))).unexplained == ("r0",)


def test_many_receipts_give_one_rule():
    body = "".join(f"value_{n} = compute({n})\n" for n in range(200))
    pairs = [(f"{body}warn(m{n})\n", f"{body}warning(m{n})\n") for n in range(60)]
    learned = learn(examples(*pairs))
    assert ([len(rule.receipts) for rule in learned.rules], learned.unexplained) == ([60], ())


def test_a_number_inside_a_longer_one_is_not_taken_for_a_copy():
    learned = learn(examples(("minutes = 2\n", "seconds = 120\n"), ("minutes = 5\n", "seconds = 300\n")))
    assert fix_text(learned.rules, "f.py", "minutes = 9\n").fired == ()


def test_a_copy_of_a_receipt_does_not_make_its_value_a_constant():
    pair = ("---\nid: 1\n---\n# Packing Crates\n", "---\nlabel: Packing Crates\nid: 1\n---\n# Packing Crates\n")
    learned = learn(examples(pair, pair, suffix=".md"))
    assert "label: Ramps\n" in fix_text(learned.rules, "f.md", "---\nid: 2\n---\n# Ramps\n").text


def test_removing_a_trailing_space_spares_the_space_before_a_value():
    learned = learn(examples(("push: \n  a: 1\n", "push:\n  a: 1\n"), ("b: 2\npush: \n", "b: 2\npush:\n")))
    assert fix_text(learned.rules, "f.py", "push: \npush: true\n").text == "push:\npush: true\n"


def test_a_rule_that_needs_no_guard_is_found_after_the_search_for_guards_gave_up(monkeypatch):
    monkeypatch.setattr("skillctl.learn.distill.text_rules.search.STEPS_TO_GUARD", -1)
    learned = learn(examples(('send("GET", a)\n', "send(Get, a)\n"), ('x = "GET"\n', "x = Get\n")))
    assert learned.unexplained == ()
