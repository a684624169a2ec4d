from string import ascii_uppercase

from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl.learn.mine.edits import LineEdit, apply_edits, edits_between, exact_key, shape_of
from skillctl.learn.mine.log import HistoryScope, read_commits
from skillctl.learn.mine.needs_fix import FixSignature
from skillctl.learn.mine.patterns import common_pattern

texts = st.lists(
    st.sampled_from(["a", "b c", "\n", "\r\n", "\f", "@@ ", "-- a/", "\\", "diff --git ", "\x01", "é"])
).map("".join)
names = st.text(ascii_uppercase, min_size=1, max_size=8)


@given(texts, texts)
def test_all_edits_together_make_the_new_file(before, after):
    assert apply_edits(before, edits_between(before, after)) == after


@settings(max_examples=4)
@given(st.lists(texts, min_size=30, max_size=30), st.lists(texts, min_size=30, max_size=30))
def test_the_edits_read_from_git_make_the_new_files(repo, befores, afters):
    paths = [f"file {number}" for number in range(30)]
    repo.commit("Before", dict(zip(paths, befores, strict=True)))
    commit = repo.commit("After", dict(zip(paths, afters, strict=True)))
    commits = list(read_commits(repo.project.git, HistoryScope(None, (), lambda _: False), []))
    edits = {diff.path: diff.edits for read in commits if read.id == commit for diff in read.files}
    assert [apply_edits(before, edits.get(path, [])) for path, before in zip(paths, befores, strict=True)] == afters


@given(names, names)
def test_what_an_edit_keeps_does_not_matter(one, other):
    keys = {exact_key(shape_of(LineEdit(0, f"get({name})\n", f"get({name}, timeout=10)\n"))) for name in (one, other)}
    assert len(keys) == 1


def test_a_form_keeps_what_is_common_and_its_order():
    form = common_pattern([f"super({name}, self).{name.lower()}()\n" for name in ("Cart", "Order", "User")])
    assert form.fits("    super(Stock, self).close()\n")
    assert not form.fits("    super().__init__(self, stock)\n")


def test_a_form_of_two_lines_is_found_anywhere_in_a_file():
    form = common_pattern([f"for {name} in {name}s:\n    yield {name}\n" for name in ("cart", "order", "user")])
    loop = "for x in y:\n  yield x"
    assert [place.strip() for place in form.matches(f"{loop}\nyield 1\n\n{loop}")] == [loop, loop]


def test_no_line_is_like_a_fix_that_only_inserts_marks():
    assert FixSignature(frozenset(), frozenset("}"), frozenset(), 1, inserts_lines=True).similarity("a {}\n") == 0
