from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl.skills.sections import contracts

BEFORE = ["", "\n", "1. ", "\n 2) ", "\n## Step 3: ", "Done. Then ", "Then ", "\n4. **", "然后", "\n1、", "We ", "`"]
VERBS = ["Deploy it", "delete rows", "RESTART `db`", "deploying", "部署", "git push", "GIT PUSH", "gh release create"]
COMMANDS = ["gh repo delete", "gh pr merge", "docker push", "rm -rf", "DROP TABLE", "pnpm publish", "deploy.sh"]


@settings(max_examples=400)
@given(st.lists(st.tuples(st.sampled_from(BEFORE), st.sampled_from(VERBS + COMMANDS)), min_size=1, max_size=2))
def test_the_hints_hide_no_change_of_state(parts):
    text = " ".join(before + words for before, words in parts)
    found, command = contracts.state_change(text), contracts._CHANGING_COMMAND.search(text)
    with mock.patch.object(contracts._HINTS, "found_in", lambda _: list(contracts._VERB_STARTS)):
        assert found == (command[0] if command else contracts.state_change(text))


@pytest.mark.parametrize(
    "sentence",
    [
        *("The server answers 403 Forbidden.", "| `403` | Forbidden |", "Forbidden (403)", "405 Method Not Allowed"),
        *("三项缺一不可。", "非改不可", "日志不可或缺。", "测试必不可少。", "删除不可逆。", "冲突不可避免。"),
        *("有时不得不重启。", "结果不准确。", "问用户要不要继续。", "看能不能连上。", "是否避免了重复？"),
        *("分批写入，避免超时。", "加锁以避免冲突。", "为了避免超时，分批写入。", "Lock it to avoid a race."),
    ],
)
def test_the_words_of_a_ban_do_not_make_one(sentence):
    assert not contracts.is_prohibition(sentence)
    assert contracts.is_prohibition(f"{sentence} Never retry.")


@pytest.mark.parametrize(
    "sentence",
    [
        *("Force pushes are forbidden.", "| Force push | Forbidden |", "On 403 Forbidden, do not retry."),
        *("不可跳过测试。", "不可：", "不得修改。", "避免全局变量。", "应尽可能避免全局变量。", "注意：避免重复提交。"),
    ],
)
def test_a_ban_is_one(sentence):
    assert contracts.is_prohibition(sentence)
