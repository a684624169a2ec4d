from dataclasses import replace

from hypothesis import example as always_try
from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl.skills.fix.describe import describe
from skillctl.skills.fix.engine import fix_text
from skillctl.skills.fix.replay import Example
from skillctl.skills.fix.text.matching import KINDS
from skillctl.skills.fix.text.syntax import ANCHORS, Guard, TextRule
from tests.fixes import apply_text_rules
from tests.fixes import learned_from as learn

EDITS = [
    ("old_call({0})", "new_call({0})"),
    ("fetch({0}, {1})", "fetch({1}).using({0})"),
    ("legacy: {0}", None),
    ("runner: {0}", "runner: {0}\nretries: 3"),
]
VALUES = st.sampled_from(["a", "row_count", "x.y", "f(1, 2)", "'«s»'", "42", "größe"])
FILLER = st.lists(st.sampled_from(["", "begin()", "  note = [1]", "# 说明", "end"]), max_size=3)
NOISE = st.lists(st.sampled_from([*"ab(){}[],:'\"«»#% \t", "\n", "\n", "\n  ", "---\n", "key", "12"]), max_size=25)


@st.composite
def sweeps(draw):
    """One edit made in several files, and a counter-example."""
    old, new = draw(st.sampled_from(EDITS))
    made = [Example("counter", "src/other.txt", "keep(1)\n", "keep(1)\n")]
    for number in range(draw(st.integers(2, 3))):
        above, below, values = draw(FILLER), ["end", *draw(FILLER), ""], (draw(VALUES), draw(VALUES))
        before = "\n".join([*above, old.format(*values), *below])
        after = "\n".join([*above, *([new.format(*values)] if new else []), *below])
        made.append(Example(f"r{number}", f"src/f{number}.txt", before, after))
    return made


@st.composite
def arbitrary_edits(draw):
    old, new = "".join(draw(NOISE)[:5]), "".join(draw(NOISE)[:5])
    made = []
    for number in range(draw(st.integers(1, 3))):
        head, tail = "".join(draw(NOISE)), "".join(draw(NOISE))
        made.append(Example(f"r{number}", f"f{number}.md", head + old + tail, head + new + tail))
    return made


def as_windows_saves_it(text):
    return "\ufeff" + text.replace("\n", "\r\n")


@settings(max_examples=15)
@given(sweeps())
def test_a_sweep_is_explained_whatever_its_order_and_line_endings(examples):
    learned = learn(examples)
    saved = [replace(e, before=as_windows_saves_it(e.before), after=as_windows_saves_it(e.after)) for e in examples]
    assert learned.unexplained == ()
    assert learn(saved[::-1]) == learned
    assert [fix_text(learned.rules, e.path, e.before).text for e in saved] == [e.after for e in saved]


@settings(max_examples=80)
@given(arbitrary_edits(), NOISE)
def test_rules_reproduce_what_they_claim_and_are_idempotent(examples, other):
    learned = learn(examples)
    rules = learned.rules
    assert all(rule.receipts and "\n" not in describe(rule) for rule in rules)
    for example in examples:
        is_reproduced = fix_text(rules, example.path, example.before).text == example.after
        assert is_reproduced == (example.id not in learned.unexplained)
        assert fix_text(rules, example.path, example.after).text == example.after
        once = fix_text(rules, example.path, example.before + "".join(other)).text
        assert fix_text(rules, example.path, once).text == once


PATTERN_PARTS = ["a", " ", "\n", "(", '"', *(f"«:{kind}»" for kind in KINDS), *(f"«{name}»" for name in ANCHORS)]
PATTERNS = st.lists(st.sampled_from(PATTERN_PARTS), min_size=1, max_size=3).map("".join)


@settings(max_examples=300)
@given(PATTERNS, st.sampled_from(["match", "before", "after", "block"]), PATTERNS, st.text('a1 .()"\n', max_size=6))
@always_try("«:operand»«$»", "after", "a", "a ")
def test_any_valid_rule_settles_or_leaves_the_file_alone(match, place, guard, text):
    rules = [TextRule("any", match, "b", unless=(Guard(place, guard),))]
    once = apply_text_rules(rules, "f", text).text
    assert apply_text_rules(rules, "f", once).text == once
