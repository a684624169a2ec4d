"""The keys of the frontmatter and their values, by the specification and the targeted hosts."""

import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

import yaml

from skillctl._core.findings import Severity
from skillctl.checks.lint.frontmatter import TEXT_KEYS, FrontmatterField, quoted
from skillctl.checks.lint.listing import entry_of
from skillctl.checks.lint.rule import LintEdit, LintRule, Problem
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.hosts.registry import HOSTS, SPECIFICATION_KEYS

MISSING_FIELD = LintRule(
    "missing-field",
    Severity.ERROR,
    "`name` or `description` is missing or empty",
    "Hosts choose a skill by its name and description. Add both to the frontmatter.",
)
FIELD_TYPE = LintRule(
    "field-type", Severity.ERROR, "A value is of the wrong type", "Write the value as the message says."
)
FIELD_LENGTH = LintRule(
    "field-length", Severity.ERROR, "A value is longer than the specification allows", "Move the detail to the body."
)
INVALID_NAME = LintRule(
    "invalid-name",
    Severity.ERROR,
    "The name is not one that the specification allows",
    "Use lower-case letters, digits and single hyphens; Copilot drops other skills without a word.",
)
NAME_MISMATCH = LintRule(
    "name-mismatch",
    Severity.ERROR,
    "The name is not the directory's name",
    "Change one to match the other; Cursor and Copilot require it.",
)
MISSPELT_KEY = LintRule(
    "misspelt-key", Severity.WARNING, "A key is nearly one that hosts read", "Correct it; as it is, it has no effect."
)
UNKNOWN_KEY = LintRule(
    "unknown-key",
    Severity.WARNING,
    "No targeted host reads a key, and strict validators reject it",
    "Move it under `metadata`, or list it under `check.keys` in the settings.",
)
CUT_DESCRIPTION = LintRule(
    "cut-description",
    Severity.WARNING,
    "A targeted host lists only the start of the description",
    "Shorten it, or say first when to use the skill.",
)
RULES = (
    MISSING_FIELD,
    FIELD_TYPE,
    FIELD_LENGTH,
    INVALID_NAME,
    NAME_MISMATCH,
    MISSPELT_KEY,
    UNKNOWN_KEY,
    CUT_DESCRIPTION,
)

_REQUIRED = ("name", "description")
_LONGEST = {"name": 64, "description": 1024, "compatibility": 500}
_BOOLEAN_KEYS = frozenset({"disable-model-invocation", "user-invocable", "background"})
_COPILOT = HOSTS["copilot"]
_ALL_KEYS = SPECIFICATION_KEYS.union(*(host.keys for host in HOSTS.values()))


def check(skill: LintTarget) -> Iterator[Problem]:
    frontmatter = skill.frontmatter
    if not frontmatter.end or frontmatter.error:
        return
    for key in _REQUIRED:
        field = frontmatter.fields.get(key)
        if field is None or (isinstance(field.node, yaml.ScalarNode) and not frontmatter.text(key)):
            state = "empty" if field else "missing"
            yield MISSING_FIELD.at(skill.path(), frontmatter.line(key), f"`{key}` is {state}")
    for key, longest in _LONGEST.items():
        if (length := len(frontmatter.text(key))) > longest:
            message = f"`{key}` has {length:,} characters; the limit is {longest:,}"
            yield FIELD_LENGTH.at(skill.path(), frontmatter.line(key), message, identity=key)
    yield from _name(skill)
    yield from _keys(skill)
    yield from _cut_description(skill)
    yield from _metadata(skill)
    for field in frontmatter.fields.values():
        if field.value is not None and (problem := _wrong_type(skill, field)):
            yield problem


def declared_name(skill: LintTarget) -> str:
    return unicodedata.normalize("NFKC", skill.frontmatter.text("name"))


def _name(skill: LintTarget) -> Iterator[Problem]:
    name, line = declared_name(skill), skill.frontmatter.line("name")
    directory = unicodedata.normalize("NFKC", skill.dir_name)
    if name and not _is_valid(name):
        hint = f"; its directory is `{directory}`" if _is_valid(directory) else ""
        yield INVALID_NAME.at(skill.path(), line, f"{name[:80]!r} is not a valid name{hint}")
    elif name and directory and name != directory:
        yield NAME_MISMATCH.at(skill.path(), line, f"the name is `{name[:80]}`, but the directory is `{directory}`")


def _is_valid(name: str) -> bool:
    return name == name.lower() and all(word.isalnum() for word in name.split("-"))


def _keys(skill: LintTarget) -> Iterator[Problem]:
    context = skill.context
    allowed = context.settings.section("check").get("keys") or ()
    unknown = [
        field
        for key, field in skill.frontmatter.fields.items()
        if key not in SPECIFICATION_KEYS and key not in allowed and not any(key in host.keys for host in context.hosts)
    ]
    for field in unknown:
        meant = None if field.key in _ALL_KEYS else _meant(field.key)
        if meant:
            yield MISSPELT_KEY.at(skill.path(), field.line, f"`{field.key}` is no key; did you mean `{meant}`?")
        else:
            yield UNKNOWN_KEY.at(skill.path(), field.line, f"no targeted host reads the key `{field.key[:80]}`")


@cache
def _meant(key: str) -> str | None:
    return next(iter(get_close_matches(key.lower()[:80], sorted(_ALL_KEYS), n=1, cutoff=0.8)), None)


def _cut_description(skill: LintTarget) -> Iterator[Problem]:
    entry = entry_of(skill.frontmatter)
    if len(entry.description) > _LONGEST["description"]:
        return
    for host in skill.context.hosts:
        # Nearly every description is too long for Hermes, which only a team that names it needs to hear.
        if not host.listed_characters or (host.id == "hermes" and not skill.context.settings.hosts):
            continue
        if entry.is_listed_by(host) and (length := len(entry.shown_by(host))) > host.listed_characters:
            message = (
                f"{host.title} lists the first {host.listed_characters:,} of the description's {length:,} characters"
            )
            yield CUT_DESCRIPTION.at(skill.path(), skill.frontmatter.line("description"), message, identity=host.id)


def _metadata(skill: LintTarget) -> Iterator[Problem]:
    """Report `metadata` values that aren't text.

    No host is known to mind, and some keep a mapping of their own there.
    """
    field = skill.frontmatter.fields.get("metadata")
    if field is None or not isinstance(field.value, dict):
        return
    for key, value in field.value.items():
        if isinstance(value, list | dict) and key not in HOSTS:
            message = f"`metadata.{str(key)[:80]}` is not text, which is all that the specification allows there"
            yield FIELD_TYPE.at(skill.path(), field.line, message, remedy="Write it as one value.", doubtful=True)


def _wrong_type(skill: LintTarget, field: FrontmatterField) -> Problem | None:
    key, value = field.key, field.value
    fix = None
    if key in TEXT_KEYS and not isinstance(value, str):
        wanted, fix = "text", _in_quotes(skill, field)
    elif key == "argument-hint" and isinstance(value, list | dict) and _COPILOT in skill.context.hosts:
        wanted, fix = "text, or Copilot drops the skill", _in_quotes(skill, field)
    elif key == "metadata" and not isinstance(value, dict):
        wanted = "keys with values, on indented lines"
    elif key == "allowed-tools" and not isinstance(value, str | list):
        wanted = "tool names with spaces between them"
    elif key in _BOOLEAN_KEYS and skill.frontmatter.text(key).lower() not in ("true", "false"):
        wanted = "`true` or `false`"
    else:
        return None
    remedy = "Put the value in quotes; `skillctl check --fix` does that." if fix else ""
    does_harm = key in SPECIFICATION_KEYS or (key == "argument-hint" and bool(skill.context.settings.hosts))
    return FIELD_TYPE.at(
        skill.path(), field.line, f"`{key}` must be {wanted}", remedy=remedy, fix=fix, doubtful=not does_harm
    )


def _in_quotes(skill: LintTarget, field: FrontmatterField) -> LintEdit | None:
    """Return the edit that quotes a value, if that is certain to be right.

    A value on its key's own line is text that YAML took for a number, a boolean or a list.
    """
    node, frontmatter = field.node, skill.frontmatter
    if frontmatter.unquoted or not node.start_mark or not node.end_mark:
        return None
    start, end = frontmatter.start + node.start_mark.index, frontmatter.start + node.end_mark.index
    is_on_the_line = skill.line(start) == skill.line(end) == field.line
    return LintEdit(start, end, quoted(skill.text[start:end])) if is_on_the_line else None
