import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl.skills.evidence.patches import PatchError, apply_patch, make_patch
from skillctl.skills.evidence.receipts import storable_patch

BEFORE = "one\n\ntwo  \nthree\n"
AFTER = "one\n\ntwo  \n3\n"
PATCH = "--- a/f\n+++ b/f\n@@ -1,4 +1,4 @@\n one\n \n two  \n-three\n+3\n"

LINES = st.sampled_from(["a", "b", "", " ", "a ", "-- x", "++ y", "@@", "\\", "\f", "\u2028", "diff a"])


@st.composite
def texts(draw, endings=("\n",)):
    lines = draw(st.lists(st.tuples(LINES, st.sampled_from(endings)), max_size=12))
    return "".join(line + ending for line, ending in lines) + draw(LINES)


@pytest.mark.parametrize(
    "patch",
    [
        PATCH,
        PATCH.rstrip("\n"),
        PATCH + "\n\n",
        "\ufeff" + PATCH,
        PATCH.replace("\n", "\r\n"),
        "\n".join(line.rstrip() for line in PATCH.split("\n")),
        PATCH.replace("@@ -1,4 +1,4 @@", "@@"),
        PATCH.replace("-1,4 +1,4", "-40,2 +40,9"),
        "@@\n-three\n+3",
    ],
)
def test_a_typed_patch_gives_what_a_clean_one_does(patch):
    assert apply_patch(BEFORE, patch) == AFTER


def test_the_file_keeps_its_bom_and_line_endings():
    saved = "\ufeff" + BEFORE.replace("\n", "\r\n")
    assert apply_patch(saved, PATCH) == "\ufeff" + AFTER.replace("\n", "\r\n")


def test_a_snapshot_that_lost_its_last_newline_stays_without_one():
    assert apply_patch(BEFORE.rstrip("\n"), PATCH) == AFTER.rstrip("\n")


@pytest.mark.parametrize(
    ("content", "patch", "cause"),
    [
        (BEFORE, "@@\n-four\n+4\n", "doesn't apply"),
        ("x\ny\nx\n", "@@\n-x\n+z\n", "both line 1 and line 3"),
        (BEFORE, "-three\n+3\n", "no hunk"),
        (BEFORE, "@@\none\n+3\n", "starts with none"),
        (BEFORE, PATCH + PATCH, "more than one file"),
    ],
)
def test_a_bad_patch_names_its_cause(content, patch, cause):
    with pytest.raises(PatchError, match=cause):
        apply_patch(content, patch)


def test_equal_bare_hunks_are_placed_by_their_order():
    assert apply_patch("x\ny\nx\n", "@@\n-x\n+1\n@@\n-x\n+2\n") == "1\ny\n2\n"


@given(texts(("\n", "\r\n")), texts(("\n", "\r\n")), st.sampled_from(["", "\ufeff"]))
def test_our_patches_round_trip(before, after, bom):
    if before != after:
        for make in (make_patch, storable_patch):
            assert apply_patch(bom + before, make("f", bom + before, bom + after)) == bom + after


@given(texts(), texts(), st.integers(0, 3))
def test_gits_patches_apply(tmp_path, before, after, context):
    (tmp_path / "a").write_bytes(before.encode())
    (tmp_path / "b").write_bytes(after.encode())
    diff = subprocess.run(["git", "diff", "--no-index", f"-U{context}", "a", "b"], cwd=tmp_path, capture_output=True)
    if before != after:
        assert apply_patch(before, diff.stdout.decode()) == after


@given(texts(), st.text(alphabet="@-+ \\\n\rab1,", max_size=60))
def test_any_text_is_applied_or_refused(content, patch):
    try:
        assert isinstance(apply_patch(content, patch), str)
    except PatchError as error:
        assert 0 <= error.offset <= patch.count("\n")
