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
    from skillctl.evals.scope import tracked_in_scope
    from skillctl.skills.fix.storage import dump_proof, engine_rules, with_proof

    rules = engine_rules(skill)
    for proof in proofs:
        rules = with_proof(rules, proof.data, skill.path_of(PROOF))
    safe = [rule for rule in rules if rule.safe]
    changes = dry_run_rules(safe, project.tree, tracked_in_scope(project, skill.name, project.tree)) if safe else []
    files = {rule.id: {one.path for one in changes for edit in one.edits if edit.rule.id == rule.id} for rule in safe}
    if not rules or not (proofs or any(files.values())):
        return skill
    judged = [
        replace(rule, safe=False, reason=f"it matches in {counted(len(files[rule.id]), 'file')} of this repository")
        if files.get(rule.id)
        else rule
        for rule in rules
    ]
    return skill.with_files({PROOF: dump_proof(judged)})
