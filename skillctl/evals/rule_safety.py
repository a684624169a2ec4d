"""A skill's rules, each safe or unsafe, also where no proof was stored with them."""

from collections.abc import Sequence
from contextlib import suppress

from skillctl._core import layout
from skillctl._core.atomic import private_path, write_file
from skillctl._core.errors import BadInput
from skillctl._core.repository import Project
from skillctl._core.text import digest
from skillctl.skills.evidence.store import load_evidence
from skillctl.skills.fix.files import SYNTAX_RULES, TEXT_RULES
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.storage import dump_proof, engine_rules, with_proof
from skillctl.skills.skill import Skill, read_skill


def judged_rules(project: Project, skill: Skill) -> list[FixRule]:
    """Return the rules that the engine runs for a skill.

    Those of format 1, and those edited by hand, are judged at the commit that adopted them, or else now.
    """
    rules = engine_rules(skill)
    if all(rule.safe is not None for rule in rules):
        return rules
    commit = _adopting_commit(project, skill, rules)
    if commit is None:
        return _proven(project, skill.name, rules, None)
    scope = project.settings.section("apply").get(skill.name)
    path = f"{layout.CACHE}/proof/{digest(f'{commit} {skill.name} {scope}')}.json"
    with suppress(OSError, BadInput):
        cached = with_proof(rules, project.tree.read(path), path)
        if all(rule.safe is not None for rule in cached):
            return cached
    rules = _proven(project, skill.name, rules, commit)
    with suppress(OSError):  # a read-only checkout only loses time
        write_file(private_path(project.root, path), dump_proof(rules))
    return rules


def _proven(project: Project, name: str, rules: Sequence[FixRule], commit: str | None) -> list[FixRule]:
    from skillctl.evals.proof import prove

    tree = project.git.at(commit) if commit else project.tree
    evidence = load_evidence(tree, name) or load_evidence(project.tree, name)
    proof = prove(project, name, rules, evidence, keep=[rule.id for rule in rules], tree=tree)
    return [rule if rule.safe is not None else judged for rule, judged in zip(rules, proof.rules, strict=True)]


def _adopting_commit(project: Project, skill: Skill, rules: Sequence[FixRule]) -> str | None:
    directory = project.settings.skill_dir(skill.name)
    files = [f"{directory}/{file}" for file in (SYNTAX_RULES, TEXT_RULES)]
    commit = project.git.ask("rev-list", "-1", "--first-parent", "HEAD", "--", *files)
    adopted = read_skill(project.git.at(commit), directory) if commit else None
    with suppress(BadInput):
        if adopted and [rule.digest for rule in engine_rules(adopted)] == [rule.digest for rule in rules]:
            return commit
    return None
