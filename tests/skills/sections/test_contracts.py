import pytest

from skillctl.skills.sections import contracts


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
