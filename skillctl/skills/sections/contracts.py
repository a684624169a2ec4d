"""What a piece of text needs, makes, forbids, checks and changes. Every repetition is bounded, so time is linear."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter

from skillctl.skills.markdown import MarkdownDocument

_FILE = r"[\w~./-]{0,120}[\w-]\.[a-z][a-z0-9]{0,4}(?![\w(])"
_PLACEHOLDER = re.compile(r"\$\{?([A-Z][A-Z0-9_]{1,60})|\{\{ ?([\w.-]{1,60}) ?\}\}|<([A-Za-z]{1,30}[_-][\w-]{1,40})>")
_LISTED_NAME = re.compile(r"^[ \t]{0,8}(?:[-*|]|\d{1,3}\.) (?:`([^`\n]{1,60})`|\*\*([^*\n]{1,60})\*\*)", re.M)
_WRITTEN_FILE = re.compile(
    rf"(?: >>? ?| -o | --out(?:put)?[ =]|\b(?:[Ww]rite|[Ss]ave|[Cc]reate|[Gg]enerate|[Ee]xport)s? [^`\n]{{0,40}}`"
    rf"|(?:写入|保存|生成|导出)[^`\n]{{0,12}}`)({_FILE})"
)
_FILE_NAME = re.compile(_FILE)
_SHELLS = frozenset(["bash", "sh", "shell", "zsh", "console", "powershell"])
_PROGRAM = re.compile(r"^[ \t]{0,12}(?:\$ |sudo )?([a-z][\w.-]{0,40}) (?!=)", re.M)
_SHELL_WORDS = frozenset(["if", "for", "while", "case", "then", "else", "elif", "do", "echo", "cd", "export", "set"])
_START = attrgetter("start")

_PROHIBITION = re.compile(
    r"\b(?:never|(?:must|should|may|shall) not|(?:must|should)n['’]t|forbidden|prohibited|not (?:allowed|permitted))\b"
    r"|(?:^|[:;,—–(-] ?|\b(?:and|but|so|please) )\W{0,4}(?:do not|don['’]t|avoid|refrain from|under no circumstances)\b"
    r"|禁止|严禁|不要|不得|不可|不能|不准|不允许|不许|切勿|请勿|绝不|决不|避免",
    re.I,
)
# The same words in the name of an error, an idiom, an adjective, a question, or a clause that gives a purpose.
_NO_PROHIBITION = re.compile(
    r"\b40[35]\W{1,6}(?:forbidden|not allowed)|forbidden\W{1,6}403|\b(?:access forbidden|method not allowed)"
    r"|不可(?:避免|或缺|[用能少逆见变靠信控读达]|预[测知]|\b(?![：:]))|不得[不已]|不准确|能不能|要不要|可不可以"
    r"|(?:[，,以为来可于]|(?<!尽可)能|为了|从而|有效|是否|如何|无法) ?避免",
    re.I,
)
_CONDITION = re.compile(
    r"\b(?:must|requires?|required|only (?:if|when|after|once|with)|unless|make sure|ensure|always|before)\b"
    r"|必须|务必|确保|仅当|只有|除非|之前|前提|需要先",
    re.I,
)
_CHECK = re.compile(
    r"(?:^|[.:;,] |\b(?:and|then|always|must|to) )\W{0,4}"
    r"(?:verify|validate|confirm (?:that|the|it|all|no)|(?:double-)?check (?:that|the|it|all|for|if|whether)|assert)\b"
    r"|\b(?:re-?)?run (?:the |all |your |full ){0,2}(?:\w{1,20} )?tests?\b|\b(?:should|must) (?:see|show|print|pass)\b"
    r"|\bexpected (?:output|result)|\b(?:pytest(?!-)|(?:npm|pnpm|yarn|go|cargo|make) (?:run )?(?:test|check))\b"
    r"|\brollout status\b|验证|校验|核对|检查|确认.{0,20}(?:成功|通过|正常|一致)",
    re.I,
)
_CHANGING_COMMAND = re.compile(
    r"\b(?:git (?:push|merge|rebase|reset --hard|clean -\w{1,4}|branch -D)|rm -f?rf?"
    r"|kubectl (?:apply|delete|scale|patch)|terraform (?:apply|destroy)|helm (?:install|upgrade|uninstall)"
    r"|(?:npm|cargo|pnpm|yarn) publish|twine upload|docker push|gh (?:pr merge|release create|repo delete)"
    r"|(?:DROP|TRUNCATE|ALTER) (?:TABLE|DATABASE)|DELETE FROM|make deploy|deploy\.(?:sh|py))\b"
)
_VERBS = "deploy|publish|delete|drop|overwrite|migrate|uninstall|destroy|purge|restart"
_CHINESE_VERBS = "部署|发布|删除|覆盖|迁移|重启"
# A verb counts where it gives an order: in a numbered step or after "Then". Elsewhere it mostly describes a command.
_CHANGING_STEP = re.compile(
    r"\n(?:(?:[ \t]{0,3}\d{1,2}[.)] |#{1,6} Step \d{1,2}: |Then |(?=Deploy ))\**"
    rf"((?i:{_VERBS}) [\w`][^\s*]{{0,30}})"
    rf"|(?:\d{{1,2}}[.、] ?|然后)({_CHINESE_VERBS}))"
)


def inputs(text: str, *, listed: bool) -> tuple[str, ...]:
    matches = _PLACEHOLDER.findall(text) + (_LISTED_NAME.findall(text) if listed else [])
    return _unique("".join(groups).rstrip(":：") for groups in matches)


def outputs(text: str, *, listed: bool) -> tuple[str, ...]:
    names = ["".join(groups).rstrip(":：") for groups in _LISTED_NAME.findall(text)] if listed else []
    return _unique(_WRITTEN_FILE.findall(text) + names)


def resources(document: MarkdownDocument, span: tuple[int, int]) -> tuple[str, ...]:
    first, last = (bisect_left(document.links, edge, key=_START) for edge in span)
    found = [link.target for link in document.links[first:last] if not link.target.startswith("#")]
    first, last = (bisect_left(document.code_spans, edge, key=_START) for edge in span)
    for code in document.code_spans[first:last]:
        found += [word for word in code.text.split() if _FILE_NAME.fullmatch(word)]
    first, last = (bisect_left(document.code_blocks, edge, key=_START) for edge in span)
    for block in document.code_blocks[first:last]:
        if block.label in _SHELLS:
            script = document.text[block.start : block.end]
            found += [program for program in _PROGRAM.findall(script) if program not in _SHELL_WORDS]
            found += [word for word in script.split() if "/" in word and _FILE_NAME.fullmatch(word)]
    return _unique(found)


def is_prohibition(sentence: str) -> bool:
    return bool(_PROHIBITION.search(sentence) and _PROHIBITION.search(_NO_PROHIBITION.sub(" ", sentence)))


def is_guard(sentence: str) -> bool:
    return is_prohibition(sentence) or _CONDITION.search(sentence) is not None


def is_check(sentence: str) -> bool:
    return _CHECK.search(sentence) is not None


def state_change(text: str) -> str | None:
    """Return the first command or instruction that changes something outside the conversation, such as `git push`."""
    if command := _CHANGING_COMMAND.search(text):
        return command[0]
    # A pattern that starts with one fixed character is searched for much faster.
    step = _CHANGING_STEP.search("\n" + text.replace(". Then ", "\nThen ").replace("然后", "\n然后"))
    return step[1] or step[2] if step else None


def _unique(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
