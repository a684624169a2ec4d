import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core import diffs
from skillctl.skills.evidence.patches import PatchError, apply_patch, make_patch

LINES = st.lists(st.sampled_from([f"{letter}\n" for letter in "aaabbcdefghijk"]), max_size=30)


@given(LINES, LINES, st.integers(0, 3))
def test_a_short_text_gets_difflibs_own_diff(old, new, context):
    assert list(diffs.unified_hunks(old, new, context)) == list(difflib.unified_diff(old, new, n=context))[2:]


@pytest.mark.parametrize("indel_lines", [0, 100])
@given(LINES, LINES)
def test_a_text_that_rapidfuzz_aligns_round_trips(monkeypatch, indel_lines, old, new):
    monkeypatch.setattr(diffs, "_DIFFLIB_LINES", 3)
    monkeypatch.setattr(diffs, "_INDEL_LINES", indel_lines)
    before, after = "".join(old), "".join(new)
    assert before == after or apply_patch(before, make_patch("f", before, after)) == after


@pytest.mark.parametrize("line", ["line {}\n", "the same\n"])
@pytest.mark.parametrize("length", [5000, 25_000])
def test_a_long_text_shows_only_the_lines_that_changed(line, length):
    old = [line.format(number) for number in range(length)]
    new = [f"changed {number}\n" if number % 50 == 7 else text for number, text in enumerate(old)]
    assert sum(text.startswith("+") for text in diffs.unified_hunks(old, new)) == length // 50


def test_hunks_that_fit_everywhere_are_refused_and_not_tried_for_ever():
    with pytest.raises(PatchError, match="too many places"):
        apply_patch("x\n" * 5000, "@@\n" + " x\n" * 2000 + "+y\n")


def test_a_whole_diff_names_its_sides_and_a_missing_last_newline():
    assert diffs.unified_diff("a\n", "a\n", "ours", "theirs") == ""
    assert diffs.unified_diff("a\n", "a", "ours", "theirs") == (
        "--- ours\n+++ theirs\n@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n"
    )
