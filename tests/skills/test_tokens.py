import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl.skills.tokens import count_tokens

# Each with its length in cl100k_base.
SAMPLES = [
    ("Run the tests before you push, and never deploy on a Friday without the approval of a reviewer.\n", 20),
    ("def load(path):\n    with open(path, encoding='utf-8') as stream:\n        return json.load(stream)\n", 24),
    ("部署之前先运行全部测试，没有得到批准不要修改生产环境的数据库。\n", 29),
]


@pytest.mark.parametrize(("text", "real"), SAMPLES)
def test_the_estimate_is_near_a_real_tokenizer(text, real):
    assert 0.9 * real <= count_tokens(text) <= 1.35 * real


@given(st.text(st.characters(exclude_categories=())))
def test_only_empty_text_is_free(text):
    assert (count_tokens(text) > 0) == bool(text)
