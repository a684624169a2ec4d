"""Learned rules and their guidance as the next version of a skill, keeping what people changed in the last one."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from skillctl.base import records
from skillctl.base.trees import File, Kind
from skillctl.distill import guidance
from skillctl.distill.model import has_model_script
from skillctl.evals.scripts import LEARNED_FIX, RULES, RUNTIME, has_own_runtime
from skillctl.evidence.receipts import CounterExample, Receipt, evidence_digests
from skillctl.lifecycle.weave import mark, marks_of, weave, weave_markdown
from skillctl.rules.language import Rule, dump_rules, load_rules
from skillctl.rules.shipped import runtime_source
from skillctl.skills import frontmatter
from skillctl.skills.meta import Meta
from skillctl.skills.package import build_package, with_meta
from skillctl.skills.skill import MANIFEST, PERSONA, SKILL_MD, WORK, Skill

Marks = Mapping[str, Sequence[str]]
"""By part of the skill, the marks of what was generated into it."""


def assemble(
    name: str,
    start: Skill | None,
    learned: Sequence[Rule],
    evidence: Sequence[Receipt | CounterExample],
    unexplained: Sequence[Receipt],
    script: str = "",
) -> Skill:
    """`script`, which a model wrote, takes the place of rules."""
    receipts = [item for item in evidence if isinstance(item, Receipt)]
    description = guidance.description(receipts)
    skill = start or build_package(Meta(name, description, origin={"kind": "receipts"}), "", "")
    last = _last_marks(skill)
    rules = _with_manual_rules(skill, learned, last.get(RULES, ()))
    texts = {
        WORK: guidance.work_track(name, rules, receipts, unexplained, is_scripted=bool(script)),
        PERSONA: guidance.persona_track(receipts, [item for item in evidence if isinstance(item, CounterExample)]),
    }
    marks = {RULES: list(map(_rule_mark, learned)), "description": [mark(description)]}
    skill, fix = _with_script(skill, rules)
    if script:
        skill, fix = skill.with_files({RULES: None, RUNTIME: File(script.encode(), Kind.EXECUTABLE)}), LEARNED_FIX
    if not skill.is_package:
        return _into_plain_skill(skill, "\n".join(texts.values()), fix, last, marks)

    marks |= {file: marks_of(text) for file, text in texts.items()}
    woven = {file: weave_markdown(text, skill.text(file), last.get(file, ())) for file, text in texts.items()}
    is_generated = mark(skill.description) in last.get("description", ())
    return with_meta(
        skill.with_files(woven),
        description=description if is_generated else skill.description,
        origin={**skill.meta.origin, "generated": _written(marks)},
        evidence=evidence_digests(evidence),
        fix=fix,
    )


def has_manual_script(skill: Skill) -> bool:
    return (bool(skill.fix_command) or RUNTIME in skill.files) and not (
        has_own_runtime(skill) or has_model_script(skill)
    )


def _with_script(skill: Skill, rules: Sequence[Rule]) -> tuple[Skill, str | None]:
    """The skill with these rules, and its fix command. A script that a person wrote or changed stays."""
    if has_manual_script(skill):
        reads_rules = RULES in skill.files and RULES in _last_marks(skill)
        changes = {RULES: dump_rules(rules)} if reads_rules else {}
        return skill.with_files(changes), shlex.join(skill.fix_command) or None
    if not rules:
        return skill.with_files({RULES: None, RUNTIME: None}), None
    return skill.with_files({RULES: dump_rules(rules), RUNTIME: File(runtime_source(), Kind.EXECUTABLE)}), LEARNED_FIX


def _with_manual_rules(skill: Skill, learned: Sequence[Rule], last: Sequence[str]) -> list[Rule]:
    if RULES not in skill.files or (has_manual_script(skill) and not last):
        return list(learned)
    current = load_rules(skill.files[RULES].data, skill.path_of(RULES))
    manual = {rule.id: _rule_mark(rule) for rule in current if _rule_mark(rule) not in last}
    not_overridden = [rule for rule in learned if manual.get(rule.id) in (None, _rule_mark(rule))]
    return weave(not_overridden, current, last, _rule_mark)


def _into_plain_skill(skill: Skill, text: str, fix: str | None, last: Marks, marks: Marks) -> Skill:
    """A plain skill stays plain: the guidance joins its SKILL.md, and manifest.json holds the rest."""
    source = skill.text(SKILL_MD)
    body = frontmatter.split(source)[1]
    text = text.partition("\n")[2]  # the skill has its own title
    woven = source.removesuffix(body) + "\n" + weave_markdown(text, body, last.get(SKILL_MD, ()))
    manifest = {**_manifest(skill), "fix": fix, "generated": _written({**marks, SKILL_MD: marks_of(text)})}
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


def _rule_mark(rule: Rule) -> str:
    return mark(dump_rules([replace(rule, receipts=())]).decode())
