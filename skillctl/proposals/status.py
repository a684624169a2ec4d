"""Where each skill stands, by what git knows without asking the forge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from skillctl._core import layout
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.proposals import branches, versions
from skillctl.proposals.candidates import candidate_names, is_outdated, load_candidate
from skillctl.proposals.conflicts import refuse_conflicts
from skillctl.proposals.dir_edits import edited_dirs, with_dir_edits, work_tree_skill
from skillctl.proposals.upstream.last_check import read_last_check
from skillctl.proposals.uses import UseCounts, count_uses
from skillctl.skills.evidence.store import convention_files, holdout_files, receipt_files, skills_touched
from skillctl.skills.fix.files import LAUNCHER
from skillctl.skills.pin import PIN, read_pin
from skillctl.skills.skill import SKILL_MD, Skill, digest_of, read_skill


class SkillState(StrEnum):
    CANDIDATE = "candidate"
    PROPOSED = "proposed"
    ADOPTED = "adopted"


@dataclass(frozen=True)
class SkillStatus:
    """The newest version of a skill. An older one may be adopted meanwhile."""

    name: str
    state: SkillState
    version: int
    adopted_version: int | None
    branch: str | None = None
    note: str = ""
    outdated: bool = False
    """The adopted skill has changed since the candidate started, so `propose` would refuse it."""
    blocked: bool = False
    """The candidate is outdated, unreadable or in conflict. The note says which."""
    behind_upstream: bool = False
    """As of the last `update` or `update --check` on this machine."""
    directory: str = ""
    rules: tuple[dict[str, object], ...] = ()
    """For each rule of its fix, whether it is safe, and why."""
    uses: int | None = None
    """Loads, fixes and suggestions on this machine. None where there is no data."""
    use: UseCounts | None = None
    relapses: int | None = None
    """Commits that wrote the mistake again since adoption. None without a rule, or without that history."""
    relapse_commits: tuple[str, ...] = ()


@dataclass(frozen=True)
class Status:
    skills: list[SkillStatus]
    evidence: dict[str, str]
    """What there is for each name that has no skill yet."""
    other_branches: list[str]
    """Proposals that are not about one skill."""


@dataclass(frozen=True)
class _LocalWork:
    skill: Skill | None
    version: int
    note: str
    outdated: bool = False
    blocked: bool = False


def read_status(project: Project, progress: Progress = silent) -> Status:
    numbers = versions.adopted_numbers(project)
    adopted = {name: numbers.get(name, 1) for name in project.skills(project.default_tree()).by_name}
    tips = branches.unmerged_branches(project)
    others = [name for name in tips if name.startswith("_") or "/" in name]

    # From the oldest state to the newest, each replacing the one before.
    statuses = {name: SkillStatus(name, SkillState.ADOPTED, number, number) for name, number in adopted.items()}
    for name in tips.keys() - others:
        statuses[name] = _on_branch(project, name, tips[name], numbers.get(name, 0), adopted.get(name))
    local = {name: _edited(project, name, numbers.get(name, 0) + 1) for name in _edited_in_work_tree(project)}
    for name in candidate_names(project):
        if found := _candidate(project, name):
            edited = local.get(name)
            local[name] = replace(found, note=found.note or f"also {edited.note}") if edited else found
    for name, work in local.items():
        if work and not (name in tips and _was_pushed(project, name, work.skill, tips[name])):
            branch = f"{branches.PREFIX}{name}" if name in tips else None
            note = work.note or (f"differs from {branch}" if branch else "")
            statuses[name] = SkillStatus(
                name, SkillState.CANDIDATE, work.version, adopted.get(name), branch, note, work.outdated, work.blocked
            )

    evidence = {name: _evidence(project, name) for name in _names_with_evidence(project) if name not in statuses}
    skills = [replace(status, directory=project.settings.skill_dir(name)) for name, status in statuses.items()]
    skills = [_with_rules(project, skill, local.get(skill.name), tips.get(skill.name)) for skill in skills]
    skills = [_with_upstream(project, skill, local.get(skill.name), tips.get(skill.name)) for skill in skills]
    counts = count_uses(project, adopted, progress) if adopted else None
    skills = [_with_use(skill, (counts or {}).get(skill.name)) for skill in skills]
    skills = sorted([*skills, *_namesakes(project)], key=lambda status: status.name)
    return Status(skills, evidence, [f"{branches.PREFIX}{name}" for name in others])


def _namesakes(project: Project) -> Iterator[SkillStatus]:
    """Yield the adopted skills whose name means another one, unless they are copies of it."""
    tree = project.default_tree()
    for name, (first, *others) in project.skills(tree).namesakes.items():
        for directory in others:
            if tree.read(f"{directory}/{SKILL_MD}") != tree.read(f"{first}/{SKILL_MD}"):
                yield SkillStatus(
                    name,
                    SkillState.ADOPTED,
                    0,
                    None,
                    note=f"in {directory}; its name means {first}",
                    directory=directory,
                )


def _with_use(status: SkillStatus, use: UseCounts | None) -> SkillStatus:
    return replace(status, uses=use.total, use=use) if use else status


def _with_upstream(project: Project, status: SkillStatus, work: _LocalWork | None, tip: str | None) -> SkillStatus:
    tree, directory = project.git.at(tip) if tip else project.default_tree(), status.directory
    try:
        skill = work.skill if work else read_skill(tree, directory) if tree.list(f"{directory}/{PIN}") else None
        pin = read_pin(skill) if skill else None
    except BadInput:
        return replace(status, note=status.note or f"its {PIN} is unreadable")
    check = read_last_check(project, status.name, pin) if pin else None
    return replace(status, behind_upstream=bool(check and check.is_outdated))


def _with_rules(project: Project, status: SkillStatus, work: _LocalWork | None, tip: str | None) -> SkillStatus:
    directory = status.directory
    tree = project.git.at(tip) if tip else project.default_tree()
    try:
        skill = work.skill if work else read_skill(tree, directory) if tree.list(f"{directory}/{LAUNCHER}") else None
        if skill is None or LAUNCHER not in skill.files:
            return status
        from skillctl.evals.rule_safety import judged_rules  # most skills have no rules, and the engine is slow to load
        from skillctl.proposals.relapses import relapses_since_adoption

        rules = judged_rules(project, skill)
        commits = relapses_since_adoption(project, status.name, rules) if rules and status.adopted_version else None
        status = status if commits is None else replace(status, relapses=len(commits), relapse_commits=tuple(commits))
        return replace(status, rules=tuple(rule.as_json() for rule in rules))
    except SkillctlError:
        return replace(status, note=status.note or "its rules are unreadable")


def _on_branch(project: Project, name: str, tip: str, last_number: int, adopted: int | None) -> SkillStatus:
    directory = project.settings.skill_dir(name)
    fork = project.git.ask("merge-base", project.default_commit() or tip, tip)
    skill = read_skill(project.git.at(tip), directory)
    version, note = last_number + 1, "" if skill else "retires the skill"
    if fork and digest_of(skill) == digest_of(read_skill(project.git.at(fork), directory)):
        version, note = last_number, "evidence only"
    elif skill and skill.is_package:
        try:
            version = skill.meta.version
        except BadInput:
            note = "its meta.json is unreadable"
    return SkillStatus(name, SkillState.PROPOSED, version, adopted, f"{branches.PREFIX}{name}", note)


def _edited_in_work_tree(project: Project) -> set[str]:
    """List skills with changes that the default branch lacks, committed or not."""
    skills = project.skills()
    directories = set(edited_dirs(project, skills))
    return {name for name, directory in skills.by_name.items() if directory in directories}


def _edited(project: Project, name: str, version: int) -> _LocalWork | None:
    skill = work_tree_skill(project, name)
    if skill is None or skill.digest == digest_of(read_skill(project.default_tree(), skill.directory)):
        return None
    return _LocalWork(skill, version, f"edited in {skill.directory}")


def _candidate(project: Project, name: str) -> _LocalWork | None:
    try:
        candidate = load_candidate(project, name)
    except BadInput:
        return _LocalWork(None, 0, "unreadable", blocked=True)
    if candidate is None:
        return None
    if is_outdated(project, candidate):
        note = "outdated: the adopted skill has changed"
        return _LocalWork(candidate.skill, candidate.version, note, outdated=True, blocked=True)
    try:
        candidate = with_dir_edits(project, candidate)
    except SkillctlError:
        note = f"also edited in {project.settings.skill_dir(name)}, in a way that can't be merged"
        return _LocalWork(None, candidate.version, note, blocked=True)
    if candidate.skill is None:
        return _LocalWork(None, candidate.version, "retires the skill")
    try:
        refuse_conflicts(candidate.skill)
    except BadInput as error:
        return _LocalWork(candidate.skill, candidate.version, error.message, blocked=True)
    return _LocalWork(candidate.skill, candidate.version, "")


def _was_pushed(project: Project, name: str, skill: Skill | None, tip: str) -> bool:
    """Whether this state of a skill was pushed. Reviewers may have added commits since."""
    directory = project.settings.skill_dir(name)
    commits = project.git.text(
        "rev-list", "--full-history", f"{project.default_commit()}..{tip}", "--", directory
    ).split()
    return any(digest_of(read_skill(project.git.at(commit), directory)) == digest_of(skill) for commit in commits)


def _names_with_evidence(project: Project) -> list[str]:
    paths = [*project.tree.list(layout.RECEIPTS), *project.tree.list(layout.HOLDOUTS)]
    return skills_touched(paths, project.settings.skills_dir)


def _evidence(project: Project, name: str) -> str:
    receipts, holdouts = receipt_files(project.tree, name), holdout_files(project.tree, name)
    conventions = convention_files(project.tree, name)
    stated = f"{counted(len(conventions), 'convention')}, " if conventions else ""
    return f"{stated}{counted(len(receipts), 'receipt')}, {counted(len(holdouts), 'holdout')}"
