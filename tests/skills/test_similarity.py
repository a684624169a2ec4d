from hypothesis import given
from hypothesis import strategies as st

from skillctl.skills.similarity import near_copies, similarity
from tests.checks.lint.skills import RUNBOOK


@given(st.sets(st.integers(0, 70), max_size=4), st.integers(3, 20))
def test_a_copy_is_found_through_edits_and_rewrapping(changed, width):
    words = ["other" if index in changed else word for index, word in enumerate(RUNBOOK.split())]
    copy = "\n".join(" ".join(words[start : start + width]) for start in range(0, len(words), width))
    texts = {"original": RUNBOOK, "unrelated": " ".join(sorted(words)), "copy": copy}
    [near] = near_copies(texts)
    assert near_copies(texts, of={"copy"}) == [near]
    assert (near.copy, near.original, near.similarity) == ("copy", "original", similarity(RUNBOOK, copy))


def test_a_chinese_copy_is_found():
    text = "发布之前先冻结分支。收集上一个标签以来合并的全部标题，再改写成客户能够理解的句子。"
    assert [near.copy for near in near_copies({"a": text, "b": text.replace("客户", "用户")})] == ["b"]
