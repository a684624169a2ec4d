"""The frontmatter is there, parses, and says what its author typed."""

import re
from collections.abc import Iterator

import yaml

from skillctl._core.errors import BadInput
from skillctl._core.findings import Severity
from skillctl._core.text import BOM
from skillctl.checks.lint.frontmatter import TEXT_KEYS, FrontmatterField, quoted, read_frontmatter
from skillctl.checks.lint.rule import LintEdit, LintRule, Problem
from skillctl.checks.lint.target import LintTarget

_QUOTE = "Put the value in quotes; `skillctl check --fix` does that."
FRONTMATTER = LintRule(
    "frontmatter",
    Severity.ERROR,
    "The frontmatter is missing, unclosed or not on the first line",
    "Start the file with a `---` line, then `name:` and `description:`, then another `---` line.",
)
INVALID_YAML = LintRule(
    "invalid-yaml", Severity.ERROR, "The frontmatter is not valid YAML", "Check the indentation and quoting there."
)
LOST_TEXT = LintRule("lost-text", Severity.ERROR, "YAML reads a value as something other than what was typed", _QUOTE)
RULES = (FRONTMATTER, INVALID_YAML, LOST_TEXT)

_COMMENT = re.compile(r"([ \t]+)#([^\r\n]*[^\s])")
_ODD_SPACE = re.compile(r"^ *+(?:[\w-]++:)?(\xa0++)", re.MULTILINE)
_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*(\\[0abefrvNLP_]|\\t(?=[a-z]))")
_LATE_OPENING = re.compile(r"^---[ \t]*+\r?\n(?=(?:.++\n){0,20}?(?:name|description):)", re.MULTILINE)
_HTML_COMMENTS = re.compile(r"(?:\s*+<!--(?:(?!-->).)*+-->)++\s*+", re.DOTALL)
_LONGEST_PREAMBLE = 5000
_PROSE_KEYS = frozenset({"description", "when_to_use", "compatibility", "argument-hint", "short-description"})


def check(skill: LintTarget) -> Iterator[Problem]:
    if isinstance(skill.source, BadInput):
        return
    path, frontmatter = skill.path(), skill.frontmatter
    if skill.text.startswith("---\r") and not frontmatter.start:
        remedy = "Save the file with LF or CRLF line ends."
        yield FRONTMATTER.at(path, 1, "the lines end in a bare carriage return", remedy=remedy)
    elif not frontmatter.start and (late := _after_a_preamble(skill)):
        yield late
    elif not frontmatter.start:
        yield FRONTMATTER.at(path, 1, "the file has no frontmatter")
    elif not frontmatter.end:
        yield FRONTMATTER.at(path, 1, "the frontmatter has no closing `---`")
    elif frontmatter.blank_before[0] < frontmatter.blank_before[1]:
        message = "blank space comes before the opening `---`, so hosts see no frontmatter"
        remedy = "Remove it; `skillctl check --fix` does that."
        yield FRONTMATTER.at(path, 1, message, remedy=remedy, fix=LintEdit(*frontmatter.blank_before, ""))
    if frontmatter.error and (space := _ODD_SPACE.search(skill.text, frontmatter.start, frontmatter.end)):
        message = "a no-break space stands where YAML needs a plain one"
        remedy = "Replace it; `skillctl check --fix` does that."
        fix = LintEdit(*space.span(1), " " * len(space[1]))
        yield INVALID_YAML.at(path, skill.line(space.start()), message, remedy=remedy, fix=fix)
    elif frontmatter.error:
        yield INVALID_YAML.at(path, frontmatter.error.line, frontmatter.error.message, remedy=frontmatter.error.remedy)
    for value in frontmatter.unquoted:
        message = f"the value of `{value.key}` is not valid YAML without quotes"
        yield INVALID_YAML.at(path, value.line, message, remedy=_QUOTE, fix=value.edit)
    if not frontmatter.unquoted:
        for field in frontmatter.fields.values():
            yield from _lost_text(skill, field)


def _after_a_preamble(skill: LintTarget) -> Problem | None:
    """Report a frontmatter that something stands above. A comment can simply move below it."""
    opening = _LATE_OPENING.search(skill.text, 0, _LONGEST_PREAMBLE)
    if opening is None or not (late := read_frontmatter(skill.text[opening.start() :])).fields:
        return None
    preamble = skill.text[: opening.start()].removeprefix(BOM)
    is_a_comment = _HTML_COMMENTS.fullmatch(preamble) is not None
    what = "a comment" if is_a_comment or preamble.lstrip().startswith(("# ", "//")) else "text"
    message = f"{what} stands above the frontmatter, which starts on line {skill.line(opening.start())}; hosts see none"
    end = skill.text.find("\n", opening.start() + late.end) + 1
    if not is_a_comment or not end:
        return FRONTMATTER.at(skill.path(), 1, message, remedy="Move it below the closing `---`.")
    moved = LintEdit(opening.start() - len(preamble), end, skill.text[opening.start() : end] + preamble)
    remedy = "Move it below the closing `---`; `skillctl check --fix` does that."
    return FRONTMATTER.at(skill.path(), 1, message, remedy=remedy, fix=moved)


def _lost_text(skill: LintTarget, field: FrontmatterField) -> Iterator[Problem]:
    values = [(field.key, field.node)]
    if field.key == "metadata" and isinstance(field.node, yaml.MappingNode):
        values = [(str(key.value), node) for key, node in field.node.value]
    for key, node in values:
        if isinstance(node, yaml.ScalarNode) and node.start_mark and node.end_mark:
            start, end = skill.frontmatter.start + node.start_mark.index, skill.frontmatter.start + node.end_mark.index
            if problem := _misread(skill, key, node, start, end):
                yield problem


def _misread(skill: LintTarget, key: str, node: yaml.ScalarNode, start: int, end: int) -> Problem | None:
    typed = skill.text[start:end]

    def problem(message: str, fix: LintEdit | None, *, doubtful: bool = False) -> Problem:
        remedy = _QUOTE if fix else "Put the value in single quotes, if that is not what you meant."
        return LOST_TEXT.at(skill.path(), skill.line(end), message, remedy=remedy, fix=fix, doubtful=doubtful)

    if node.style == '"' and (escape := _ESCAPE.search(typed)):
        return problem(
            f"in double quotes, YAML turns `{escape[1]}` in `{key}` into another character", None, doubtful=True
        )
    if node.style:
        return None
    if key in _PROSE_KEYS and (comment := _COMMENT.match(skill.text, end)):
        message = f"YAML takes ` #` for the start of a comment, and drops the rest of `{key}`"
        if not comment[2].startswith((" ", "skillctl-")):
            first = start if typed else comment.end(1)
            return problem(message, LintEdit(first, comment.end(), quoted(skill.text[first : comment.end()])))
        if comment[1] == " " and typed and not typed.endswith(".") and "skillctl-ignore" not in comment[2]:
            return problem(message, None, doubtful=True)
    if not typed or typed[0].isalpha():
        return None
    in_quotes = LintEdit(start, end, quoted(typed))
    first_word = typed.split()[0]
    is_shared = f"*{first_word[1:]}" in skill.text[: skill.frontmatter.end]
    if key in TEXT_KEYS and (first_word == "!" or (first_word.startswith("&") and not is_shared)):
        return problem(f"YAML drops the first word of `{key}`, which starts with `{typed[0]}`", in_quotes)
    if node.tag.endswith((":int", ":float")) and re.fullmatch(r"\d+\.\d+0|0\d+", typed):
        return problem(f"YAML reads `{key}: {typed}` as a number, and drops a zero", in_quotes, doubtful=True)
    return None
