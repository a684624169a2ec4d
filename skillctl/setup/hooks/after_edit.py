"""Run the adopted rules on the lines that the agent has just written."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from skillctl._core.atomic import write_file
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import File
from skillctl._core.repository import Project
from skillctl._core.text import plain
from skillctl.evals.scope import files_in_scope
from skillctl.setup.hooks.adopted import AdoptedSkill
from skillctl.setup.hooks.authorship import text_before, written_since
from skillctl.setup.hooks.events import FileEdit
from skillctl.setup.hooks.prefilter import is_met
from skillctl.skills.fix.engine import PlaceFilter, Result, fix_text
from skillctl.skills.fix.generated import is_generated
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.scanner import InvalidRule, scan
from skillctl.skills.fix.storage import read_rules
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.skill import Skill

_FEW_SKILLS = 2


@dataclass(frozen=True)
class Correction:
    """What one skill's rules make of the agent's lines in one file."""

    skill: AdoptedSkill
    path: str
    before: str
    result: Result
    is_made: bool
    """False for a suggestion, and for edits that the engine gave up."""


def correct_edit(project: Project, skills: Sequence[AdoptedSkill], path: str, edit: FileEdit) -> list[Correction]:
    """Make the safe rules' edits, and work out what the others suggest on top of them."""
    data = project.tree.read(path)
    text = data.decode(errors="surrogateescape")
    rules = {skill.name: _rules(skill) for skill in skills if any(is_met(needs, path, text) for needs in skill.needs)}
    if not rules or b"\0" in data or is_generated(data):
        return []
    where = written_since(text_before(edit, plain(text), cache(lambda: _staged(project, path))))
    matching = set(_matching(rules, path, plain(data.decode(errors="replace")), where))
    corrections = []
    for is_safe in (True, False):
        for skill in (skill for skill in skills if skill.name in matching):
            # A rule that nobody has judged only suggests, since a proof takes longer than an agent should wait.
            result = _run([rule for rule in rules[skill.name] if bool(rule.safe) is is_safe], path, text, where)
            if result.edits and files_in_scope(project, skill.name, [path]):
                correction = Correction(skill, path, text, result, is_made=False)
                corrections.append(_made(project, correction) if is_safe and not result.problem else correction)
                text = result.text if corrections[-1].is_made else text
    return corrections


def _made(project: Project, correction: Correction) -> Correction:
    """Write a correction. It stays a suggestion if that fails, or if another hook has changed the file meanwhile."""
    before, after = (text.encode(errors="surrogateescape") for text in (correction.before, correction.result.text))
    with suppress(OSError):
        if project.tree.read(correction.path) == before:
            write_file(project.root / correction.path, after)
            return replace(correction, is_made=True)
    return correction


def _rules(skill: AdoptedSkill) -> list[FixRule]:
    return read_rules(Skill(skill.name, {path: File(text.encode()) for path, text in skill.rule_files.items()}))


def _matching(rules: Mapping[str, Sequence[FixRule]], path: str, text: str, where: PlaceFilter) -> Iterator[str]:
    """Name the skills that are worth running. One scan for all spares an ast-grep process for each."""
    owners: dict[SyntaxRule, str] = {}
    for name, own in rules.items():
        for source in (rule.source for rule in own):
            if isinstance(source, SyntaxRule):
                owners[SyntaxRule.of({**source.config, "id": f"rule-{len(owners)}"}, source.text)] = name
            else:
                yield name
    try:
        matches = scan(list(owners), [(path, text)])[0] if len(rules) > _FEW_SKILLS else None
    except InvalidRule:
        matches = None
    if matches is None:
        yield from rules
    else:
        yield from (owners[match.rule] for match in matches if where(text, match.span, match.replacement))


def _run(rules: Sequence[FixRule], path: str, text: str, where: PlaceFilter) -> Result:
    with suppress(SkillctlError):  # one broken skill must not silence the others
        return fix_text(rules, path, text, where)
    return Result(text)


def _staged(project: Project, path: str) -> str:
    return plain(os.fsdecode(project.git.attempt("cat-file", "blob", f":0:{path}")[1]))
