from hypothesis import given
from hypothesis import strategies as st

from skillctl.history.split import Sides, balanced, held_back

paths = st.lists(st.from_regex(r"[a-z]{1,6}\.py", fullmatch=True), unique=True, min_size=3, max_size=12)


@given(paths)
def test_three_files_always_give_two_receipts_and_a_holdout(paths):
    held = held_back(paths, Sides())
    assert held.count(False) >= 2 and any(held)


@given(paths, st.randoms())
def test_order_does_not_matter(paths, random):
    shuffled = random.sample(paths, len(paths))
    sides = dict(zip(paths, held_back(paths, Sides()), strict=True))
    assert held_back(shuffled, Sides()) == [sides[path] for path in shuffled]


@given(paths)
def test_once_both_sides_are_filled_the_path_alone_decides(paths):
    filled = Sides(receipts=2, holdouts=1)
    assert held_back(paths, filled) == [held_back([path], filled)[0] for path in paths]


@given(paths)
def test_files_that_come_one_at_a_time_fill_both_sides(paths):
    known, sides = Sides(), []
    for path in paths[:3]:
        sides += held_back([path], known)
        known = Sides(sides.count(False), sides.count(True))
    assert known == Sides(receipts=2, holdouts=1)


def test_a_large_sweep_is_sampled_from_both_sides():
    paths = [f"file{number}.py" for number in range(60)]
    chosen = [paths[position] for position in balanced(paths, 12)]
    assert sorted(held_back(chosen, Sides())) == [False] * 8 + [True] * 4
