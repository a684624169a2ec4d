"""Proven rules and their guidance as the next version of a skill, keeping what people changed in the last one."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from skillctl._core import records
from skillctl.evals.proof import Proof
from skillctl.learn.distill.convention_guidance import with_conventions
from skillctl.learn.distill.guidance import Guidance, write_guidance
from skillctl.proposals.merge_edits import block_digests, merge_manual_edits, merge_manual_items, short_digest
from skillctl.skills import frontmatter
from skillctl.skills.evidence.conventions import Convention
from skillctl.skills.evidence.receipts import Evidence, evidence_digests
from skillctl.skills.fix.files import LAUNCHER, LAUNCHER_COMMAND, PROOF, TEXT_RULES
from skillctl.skills.fix.rule import Author, FixRule
from skillctl.skills.fix.storage import engine_rules, rule_files, uses_engine
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.fix.text.storage import dump_rules
from skillctl.skills.meta import Meta
from skillctl.skills.package import DERIVED, build_package, with_meta
from skillctl.skills.skill import MANIFEST, PERSONA, SKILL_MD, WORK, Skill

Marks = Mapping[str, Sequence[str]]
"""By part of the skill, the marks of what was generated into it. Both kinds of rule are under `TEXT_RULES`."""

_ATTRIBUTES = ".gitattributes"
_FOLDED = "".join(f"/{file} linguist-generated\n" for file in (*DERIVED, LAUNCHER))


def assemble(
    name: str,
    start: Skill | None,
    written: Sequence[FixRule],
    proof: Proof,
    evidence: Evidence,
    conventions: Sequence[Convention] = (),
) -> Skill:
    """Build the skill from what the author has `written`, and the `proof` of that and of the manual rules."""
    guidance = write_guidance(name, proof.rules, evidence, proof.unexplained)
    guidance = with_conventions(guidance, conventions, "") if conventions else guidance
    skill = start or build_package(Meta(name, guidance.description, origin={"kind": "receipts"}), "", "")
    dropped = {rule.source for rule in proof.dropped}
    marks = {TEXT_RULES: [_rule_mark(rule) for rule in written if rule.source not in dropped]}
    if skill.is_package and not {_ATTRIBUTES, PROOF} & skill.files.keys():  # once, so that it can be deleted
        skill = skill.with_files({_ATTRIBUTES: _FOLDED})
    if has_manual_script(skill):
        fix = shlex.join(skill.fix_command) or None
    else:
        skill, fix = skill.with_files(rule_files(proof.rules)), LAUNCHER_COMMAND if proof.rules else None
    return _with_guidance(skill, guidance, fix, marks, evidence_digests([*evidence, *conventions]))


def assemble_conventions(
    name: str, start: Skill | None, evidence: Evidence, conventions: Sequence[Convention]
) -> Skill:
    """Build a skill from conventions, with too few receipts for a rule. Any script or rules that it has stay."""
    is_ours = start is None or (start.is_package and start.meta.origin.get("kind") == "conventions")
    title = re.sub(r"-[0-9a-f]{8}$", "", name).replace("-", " ").capitalize()
    guidance = with_conventions(None, conventions, title if is_ours else "")
    meta = Meta(name, guidance.description, origin={"kind": "conventions"})
    skill = start or build_package(meta, "", "").with_files({_ATTRIBUTES: _FOLDED})
    marks = {part: marks for part, marks in _last_marks(skill).items() if part == TEXT_RULES}
    fix = skill.meta.fix if skill.is_package else _manifest(skill).get("fix")
    # What another source learned it from still counts as training, when holdouts are checked for repeats.
    earlier = skill.meta.evidence if skill.is_package and not is_ours else {}
    return _with_guidance(skill, guidance, fix, marks, {**earlier, **evidence_digests([*evidence, *conventions])})


def _with_guidance(skill: Skill, guidance: Guidance, fix: str | None, marks: Marks, evidence: dict[str, str]) -> Skill:
    last = _last_marks(skill)
    texts = {WORK: guidance.work, PERSONA: guidance.persona}
    marks = {**marks, "description": [short_digest(guidance.description)]}
    if not skill.is_package:
        return _into_plain_skill(skill, "\n".join(texts.values()), fix, last, marks)

    marks |= {file: block_digests(text) for file, text in texts.items()}
    woven = {file: merge_manual_edits(text, skill.text(file), last.get(file, ())) for file, text in texts.items()}
    is_generated = short_digest(skill.description) in last.get("description", ())
    return with_meta(
        skill.with_files(woven),
        description=guidance.description if is_generated else skill.description,
        origin={**skill.meta.origin, "generated": _written(marks)},
        evidence=evidence,
        fix=fix,
    )


def has_manual_script(skill: Skill) -> bool:
    """Whether the skill has a script that isn't skillctl's launcher. Such a script is never replaced."""
    return (bool(skill.fix_command) or LAUNCHER in skill.files) and not uses_engine(skill)


def authored_rules(skill: Skill | None) -> list[FixRule]:
    """Return the rules that a model, an agent or `--rules` gave last time."""
    last = _last_marks(skill).get(TEXT_RULES, ()) if skill else ()
    rules = [rule for rule in (engine_rules(skill) if skill else ()) if _rule_mark(rule) in last]
    # Format 1 has no proof.json, and tells a model's rules by their ids.
    if any(rule.safe is None and rule.id.startswith("model-") for rule in rules):
        return [FixRule(rule.source, Author.MODEL) for rule in rules]
    return [
        FixRule(rule.source, rule.author) for rule in rules if rule.safe is not None and rule.author != Author.LEARNER
    ]


def with_manual_rules(
    skill: Skill | None, written: Sequence[FixRule], *, restore: bool
) -> tuple[list[FixRule], list[str]]:
    """Merge in the rules that people added or edited, and return their ids too.

    A rule that they deleted stays deleted, unless `restore` is set.
    """
    if skill is None or not (current := engine_rules(skill)):
        return list(written), []
    marks = set(map(_rule_mark, current))
    last = [known for known in _last_marks(skill).get(TEXT_RULES, ()) if known in marks or not restore]
    manual = {rule.id: FixRule(rule.source) for rule in current if _rule_mark(rule) not in last}
    not_overridden = [rule for rule in written if _rule_mark(manual.get(rule.id, rule)) == _rule_mark(rule)]
    if not restore:  # the same rule stays as it was typed, with its comments
        typed = {rule.source: rule.source for rule in current}
        not_overridden = [replace(rule, source=typed.get(rule.source, rule.source)) for rule in not_overridden]
    current = [manual.get(rule.id, rule) for rule in current]
    return merge_manual_items(not_overridden, current, last, _rule_mark), list(manual)


def _into_plain_skill(skill: Skill, text: str, fix: str | None, last: Marks, marks: Marks) -> Skill:
    """Add the guidance to a plain skill's SKILL.md, and the rest to its manifest.json, so that it stays plain."""
    source = skill.text(SKILL_MD)
    body = frontmatter.split(source)[1]
    text = re.sub(r"^# ", "## ", text)  # the skill has its own title
    woven = source.removesuffix(body) + "\n" + merge_manual_edits(text, body, last.get(SKILL_MD, ()))
    manifest = {**_manifest(skill), "fix": fix, "generated": _written({**marks, SKILL_MD: block_digests(text)})}
    stored = records.dump_json({key: value for key, value in manifest.items() if value is not None})
    return skill.with_files({SKILL_MD: woven, MANIFEST: stored})


def _last_marks(skill: Skill) -> Marks:
    written = (skill.meta.origin if skill.is_package else _manifest(skill)).get("generated", {})
    return {part: marks.split() for part, marks in written.items()}


def _manifest(skill: Skill) -> dict[str, Any]:
    if MANIFEST not in skill.files:
        return {}
    return records.load(skill.files[MANIFEST].data, skill.path_of(MANIFEST), "manifest").data


def _written(marks: Marks) -> dict[str, str]:
    return {part: " ".join(marks[part]) for part in sorted(marks)}


def _rule_mark(rule: FixRule) -> str:
    source = rule.source
    return short_digest(
        source.canonical if isinstance(source, SyntaxRule) else dump_rules([replace(source, receipts=())]).decode()
    )
