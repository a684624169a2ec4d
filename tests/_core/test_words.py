from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.words import Words

WORDS = ["git ", "../", "a", "aa", "部署", "$(", "DROP"]


@given(st.lists(st.sampled_from([*WORDS, "GIT ", "drop", "部", ".", "\0", "\ud800", "\n"])).map("".join))
def test_the_words_found_are_those_in_the_text(text):
    assert sorted(Words(WORDS).found_in(text)) == sorted(word for word in WORDS if word in text)
    in_any_case = sorted(word for word in WORDS if word.lower() in text.lower())
    assert sorted(Words(WORDS, ignore_case=True).found_in(text)) == in_any_case
