from hypothesis import given
from hypothesis import strategies as st

from skillctl.learn.mine.split import SplitCounts, assign_holdouts, balanced

paths = st.lists(st.integers(0, 9999).map("{}.py".format), unique=True, min_size=3, max_size=12)


@given(paths)
def test_three_files_always_give_two_receipts_and_a_holdout(paths):
    held = assign_holdouts(paths, SplitCounts())
    assert held.count(False) >= 2 and any(held)


@given(paths, st.randoms())
def test_order_does_not_matter(paths, random):
    shuffled = random.sample(paths, len(paths))
    sides = dict(zip(paths, assign_holdouts(paths, SplitCounts()), strict=True))
    assert assign_holdouts(shuffled, SplitCounts()) == [sides[path] for path in shuffled]


@given(paths)
def test_once_both_sides_are_filled_the_path_alone_decides(paths):
    filled = SplitCounts(receipts=2, holdouts=1, kinds=frozenset({"py"}))
    assert assign_holdouts(paths, filled) == [assign_holdouts([path], filled)[0] for path in paths]


@given(paths)
def test_files_that_come_one_at_a_time_fill_both_sides(paths):
    known, sides = SplitCounts(), []
    for path in paths[:3]:
        sides += assign_holdouts([path], known)
        known = SplitCounts(sides.count(False), sides.count(True), frozenset({"py"}))
    assert (known.receipts, known.holdouts) == (2, 1)


@given(paths, paths)
def test_every_kind_of_file_is_learned_from(scripts, pages):
    paths = scripts + [f"{page}.md" for page in pages]
    learned = [path for path, is_held in zip(paths, assign_holdouts(paths, SplitCounts()), strict=True) if not is_held]
    assert {path[-2:] for path in learned} == {"py", "md"} and len(learned) < len(paths)


def test_a_large_sweep_is_sampled_from_both_sides():
    paths = [f"file{number}.py" for number in range(60)]
    chosen = [paths[position] for position in balanced(paths, 12)]
    assert sorted(assign_holdouts(chosen, SplitCounts())) == [False] * 8 + [True] * 4
