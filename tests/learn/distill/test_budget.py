import re

from hypothesis import given
from hypothesis import strategies as st

from skillctl.learn.distill.text_rules.budget import SearchBudget
from skillctl.learn.distill.text_rules.sources import _between


def search(allowances, call):
    """Do the same work of ten steps under each allowance. Returns what finished, the steps, and how often it ran."""
    budget, finished, runs = SearchBudget(60), [], []

    def work(word):
        runs.append(word)
        for _ in range(10):
            budget.tick()
        return word.upper()

    for allowance in allowances:
        with budget.allowing(allowance):
            finished.append(call(budget, work))
    return finished, budget.steps, len(runs)


@given(st.lists(st.integers(0, 15), max_size=6))
def test_memoized_work_ends_a_search_where_repeating_it_would(allowances):
    memoized = search(allowances, lambda budget, work: budget.memoized(work, "a"))
    assert memoized[:2] == search(allowances, lambda _, work: work("a"))[:2]


def test_finished_work_is_not_done_again():
    finished, _, runs = search([5, 20, 20, 10], lambda budget, work: budget.memoized(work, "a"))
    assert (finished, runs) == (["A", "A", "A"], 2)


@given(*[st.text("ab", max_size=2)] * 2, st.lists(st.sampled_from(["a", "b", "\n", "-" * 59]), max_size=8).map("".join))
def test_the_joint_of_two_items_is_the_first_and_shortest(first, second, text):
    found = re.search(f"{first}(.{{1,60}}?){second}", text, re.DOTALL)
    assert _between(first, second, text) == (found[1] if found else "")
