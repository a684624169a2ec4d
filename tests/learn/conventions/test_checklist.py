import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.progress import silent
from skillctl.learn.conventions import checklist
from skillctl.learn.conventions.comments import Comment
from skillctl.learn.conventions.grouping import group_points
from skillctl.learn.conventions.paraphrases import with_paraphrases
from skillctl.learn.conventions.phrases import Words
from skillctl.learn.conventions.points import points_in

EARLY = "Return early instead of nesting conditions."
NESTING = ["A guard clause would read better.", "Could we exit early when it is empty?", "This is too deeply nested."]


def points(*texts):
    return [point for n, text in enumerate(texts) for point in points_in(Comment(str(n), text, "someone", str(n), n))]


def listed(found):
    return [
        (group.item.text if group.item else group.wording.order, sorted(int(one.comment.id) for one in group.points))
        for group in with_paraphrases(group_points(found, silent), found, silent)
    ]


def test_paraphrases_without_a_common_word_are_one_convention_and_one_offs_go():
    assert listed(points(*NESTING, "Please add a docstring.", "Why is this a list?")) == [(EARLY, [0, 1, 2])]


@pytest.mark.parametrize(
    "said",
    [
        "There is no need for an early return.",
        "I wouldn't mind, but let's not use a guard clause.",
        "I added an early return.",
        "Should I use an early return?",
        "The early return is fine.",
        "Why do we need an early return?",
        "I don't think that it would be clearer with a guard clause.",
        "~~Could we exit early?~~",
        "The early return skips the flush.",
        "See https://example.org/early-return for what could happen.",
    ],
)
def test_what_does_not_ask_for_an_item_supports_nothing(said):
    assert listed(points(NESTING[0], said)) == []


def test_an_inflection_matches_but_another_word_of_the_same_stem_does_not():
    assert listed(points("Consider renaming the flag.", "This should be renamed."))
    assert not listed(points("This should be local to the loop.", "Could the cache be local?"))


def test_the_teams_own_words_go_before_the_checklists():
    own = ["Use the existing `money()` helper.", "Please use the `money()` helper for amounts."]
    assert listed(points(*own, "We already have a function for that.")) == [
        ("Use the `money()` helper for amounts.", [0, 1])
    ]


def test_each_helper_that_a_team_names_is_a_convention_of_its_own():
    said = [f"{opening} the `{name}` helper." for name in ("to_cents", "utc_now") for opening in ("Use", "Please use")]
    assert sorted(listed(points(*said))) == [
        ("Use the `to_cents` helper.", [0, 1]),
        ("Use the `utc_now` helper.", [2, 3]),
    ]


def test_a_few_comments_that_share_words_by_chance_join_the_many_on_their_item():
    alike = ["Use an early return for the missing invoice.", "An early return for a missing invoice would help."]
    assert listed(points(*NESTING, *alike)) == [(EARLY, [0, 1, 2, 3, 4])]


def test_a_narrow_item_that_does_not_recur_counts_for_a_wider_one():
    edge, plain = "Can you add a test for the edge case?", ["This needs a regression test.", "The parser is untested."]
    assert [comments for _, comments in listed(points(edge, *plain))] == [[0, 1, 2]]
    assert [comments for _, comments in listed(points(edge, *plain, "Please cover invalid dates."))] == [[0, 3], [1, 2]]


def test_two_cases_that_came_up_once_each_count_for_what_they_are_cases_of():
    reserve, temporary = "Could we preallocate the slice?", "Please avoid the temporary list."
    assert listed(points(reserve, temporary)) == [
        ("Avoid needless copies and allocations. Borrow, move or reuse the value.", [0, 1])
    ]


def test_a_broad_item_goes_when_a_case_of_it_is_listed():
    broad = ["Consider renaming the flag.", "This should be renamed."]
    narrow = ["A vague name.", "The name is too generic.", "That name is cryptic."]
    assert [comments for _, comments in listed(points(*broad, *narrow))] == [[2, 3, 4]]


@pytest.mark.parametrize(
    ("said", "path", "counts"),
    [
        ("Can we assert that it is empty?", "src/InvoiceTest.java", True),
        ("Can we assert that it is empty?", "invoice_test.go", True),
        ("The test is thin. Can we assert that it is empty?", "check.go", True),
        ("Can we assert that it is empty?", "src/latest.go", False),
        ("The test is thin. It runs twice. Can we assert that it is empty?", "check.go", False),
    ],
)
def test_the_path_or_a_neighbouring_sentence_says_what_a_request_is_about(said, path, counts):
    last = list(points_in(Comment("1", said, "someone", "1", 1, path)))[-1]
    assert any(item.text.startswith("Make a test assert") for item in checklist.items_asked_for(last)) is counts


def test_an_item_needs_three_pull_requests_or_two_plain_requests():
    remarks = ["This is too deeply nested.", "Bail early maybe?", "That is heavily nested."]
    assert (listed(points(*remarks[::2])), listed(points(*remarks))) == ([], [(EARLY, [0, 1, 2])])
    assert listed(points(*NESTING[:2])) == [(EARLY, [0, 1])]
    one_review = (Comment(str(n), text, "someone", "one", n) for n, text in enumerate(NESTING))
    assert listed([point for comment in one_review for point in points_in(comment)]) == []


def test_every_cue_is_found_by_its_own_first_choices():
    cues, indexes = checklist._checklist()
    for at, cue in enumerate(cues):
        words = Words(" ".join(slot.split("|")[0] for slot in cue.phrase.slots))
        assert not any(map(words.distinct.isdisjoint, cue.phrase.needs)), cue.phrase
        assert all(any(at in index.get(word, ()) for word in words.distinct) for index in indexes), cue.phrase


@given(st.lists(st.sampled_from([*NESTING, "Avoid magic numbers.", "Make it a constant."]), max_size=7), st.randoms())
def test_the_order_of_reading_changes_nothing_and_no_comment_counts_twice(texts, random):
    found = points(*texts)
    conventions = listed(found)
    assert listed(random.sample(found, len(found))) == conventions
    counted = [comment for _, comments in conventions for comment in comments]
    assert len(counted) == len(set(counted))
