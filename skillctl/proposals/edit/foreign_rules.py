"""Rules that were proven in another repository, where "safe" says nothing about the code in this one."""

from dataclasses import replace

from skillctl._core.filetree import File
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.skills.fix.files import LAUNCHER, PROOF
from skillctl.skills.skill import Skill


def judged_here(project: Project, skill: Skill, *proofs: File) -> Skill:
    """Make each safe rule unsafe that matches in our tracked files. Of further `proofs`, the later ones count more."""
    if LAUNCHER not in skill.files:
        return skill
    from skillctl.evals.dry_run import dry_run_rules  # most skills have no rules, and the engine is slow to load
    from skillctl.evals.proof import unsearched
    from skillctl.evals.scope import TrackedFiles
    from skillctl.skills.fix.engine import Depth
    from skillctl.skills.fix.rule import FixRule
    from skillctl.skills.fix.storage import dump_proof, engine_rules, with_proof

    rules = engine_rules(skill)
    for proof in proofs:
        rules = with_proof(rules, proof.data, skill.path_of(PROOF))
    safe, tracked = [rule for rule in rules if rule.safe], TrackedFiles(project, project.tree)
    found = dry_run_rules(safe, project.tree, tracked.in_scope(skill.name), Depth.FIRST_EDITS) if safe else []

    def objection(rule: FixRule) -> str:
        if count := sum(rule.id in change.rule_ids for change in found):
            return f"it matches in {counted(count, 'file')} of this repository"
        return unsearched(rule, tracked.absent(skill.name))

    judged = [
        replace(rule, safe=False, reason=reason) if rule.safe and (reason := objection(rule)) else rule
        for rule in rules
    ]
    if not rules or (not proofs and judged == rules):
        return skill
    return skill.with_files({PROOF: dump_proof(judged)})
