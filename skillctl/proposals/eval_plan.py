"""What `eval` judges: which skills, in which version, by which cases, and against what."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from skillctl._core.discovery import discover, may_hold_skills
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import Tree
from skillctl._core.repository import Project
from skillctl._core.settings import Settings, load_settings
from skillctl.evals.run import adopted_base
from skillctl.evals.suite import Suite, load_suite
from skillctl.proposals.review.absorption import heirs
from skillctl.proposals.review.loosenings import Loosening, added_loosenings, holdout_item, loosened_settings
from skillctl.skills.evidence.cases import FileCase
from skillctl.skills.evidence.prompts import PromptCase, TriggerCase
from skillctl.skills.evidence.store import skills_touched
from skillctl.skills.skill import Skill, read_skill

Asked = TypeVar("Asked", bound=PromptCase | TriggerCase)
Case = TypeVar("Case", bound=FileCase | PromptCase | TriggerCase)


@dataclass(frozen=True)
class EvalTarget:
    skill: Skill
    suite: Suite
    base: Skill | None


@dataclass(frozen=True)
class EvalPlan:
    targets: list[EvalTarget]
    tree: Tree
    """Holds the other skills, whose descriptions go to the model in trigger cases."""
    settings: Settings


@dataclass(frozen=True)
class Shard:
    index: int = 1
    count: int = 1

    def of(self, names: Sequence[str]) -> list[str]:
        """Select this shard's skills. They stay whole, because a verdict needs all of a skill's cases."""
        return sorted(set(names))[self.index - 1 :: self.count]


def plan_current(project: Project, names: Sequence[str], shard: Shard) -> EvalPlan:
    """Plan to evaluate each candidate, or else the library's skill."""
    from skillctl.proposals.candidates import candidate_names, library_skill, live_candidate
    from skillctl.proposals.dir_edits import with_dir_edits
    from skillctl.proposals.ignored import without_ignored
    from skillctl.skills.evidence.ignored import EvidenceTree  # these are too slow for a hook
    from skillctl.skills.package import regenerate

    targets = []
    for name in shard.of(names or [*project.skills().by_name, *candidate_names(project)]):
        if candidate := live_candidate(project, name):
            skill = with_dir_edits(project, candidate).skill
            skill = skill and regenerate(skill)
        else:
            skill = library_skill(project, name)
            skill = skill and without_ignored(project, skill)
        if skill:
            suite = load_suite(skill, EvidenceTree(project))
            targets.append(EvalTarget(skill, suite, adopted_base(project, skill) if suite.prompts else None))
        elif names:
            raise _unknown(name)
    return EvalPlan(targets, project.head_tree(), project.settings)


def plan_changed(project: Project, names: Sequence[str], shard: Shard, *, staged: bool, base: str | None) -> EvalPlan:
    """Plan to evaluate what is being committed, or has changed since `base`. Candidates are ignored."""
    tree: Tree = project.git.index() if staged else project.tree
    settings = load_settings(tree)
    if base is None:
        paths, before = project.git.staged_paths(), None
    else:
        paths = project.git.changed_since(base) + project.git.fields("ls-files", "-z", "-o", "--exclude-standard")
        before = project.git.at(project.git.fork_point(base))
    base_settings = load_settings(before) if before else settings
    loosenings = added_loosenings(before, tree) if before else []
    absorbed = _absorbed(before, tree, paths, base_settings, settings) if before else {}
    targets = []
    # By directory, since two plugins may each have a skill of one name.
    directories = {settings.skill_dir(name) for name in names or skills_touched(paths, settings.skills_dir)}
    if not names and may_hold_skills(tree, paths):
        directories.update(discover(tree, settings.skills_dir).touched(paths))
    for directory in shard.of(list(directories)):
        name, skill = posixpath.basename(directory), read_skill(tree, directory)
        if skill is None:
            if names:
                raise _unknown(name)
            continue  # it is being retired, or only its evidence has come so far
        if staged:
            suite = load_suite(skill, tree)
        else:
            from skillctl.proposals.ignored import without_ignored
            from skillctl.skills.evidence.ignored import EvidenceTree  # these are too slow for a hook

            skill = without_ignored(project, skill)
            suite = load_suite(skill, EvidenceTree(project))
        old = read_skill(before, directory) or read_skill(before, base_settings.skill_dir(name)) if before else None
        if before and old:
            suite = _with_base_cases(name, suite, load_suite(old, before), loosenings)
        for parent in absorbed.get(directory, ()):
            suite = _with_inherited_cases(suite, parent, loosenings)
        targets.append(EvalTarget(skill, suite, old))
    others = tree if staged else project.head_tree()
    return EvalPlan(targets, others, _stricter(settings, loosened_settings(base_settings, settings, loosenings)))


def _with_base_cases(name: str, suite: Suite, base: Suite, loosenings: Sequence[Loosening]) -> Suite:
    """Add the base branch's cases to a suite.

    A change can't escape a prompt or trigger case by editing it. `review` does the same for file cases.
    """
    loosened = {loosening.item for loosening in loosenings}

    def both(own: Sequence[Asked], earlier: Sequence[Asked]) -> tuple[Asked, ...]:
        binding = [case for case in earlier if holdout_item(name, case.id) not in loosened]
        ids, requests = {case.id for case in binding}, {case.prompt for case in binding}
        return (*binding, *(case for case in own if case.id not in ids and case.prompt not in requests))

    return replace(suite, prompts=both(suite.prompts, base.prompts), triggers=both(suite.triggers, base.triggers))


def _absorbed(
    before: Tree, after: Tree, paths: Sequence[str], old: Settings, new: Settings
) -> dict[str, list[tuple[str, Suite]]]:
    """Return the names and cases of the skills that a change folds into others, by the heir's directory."""
    earlier, now = discover(before, old.skills_dir), discover(after, new.skills_dir)
    gone = (directory for directory in earlier.touched(paths) if posixpath.basename(directory) not in now.by_name)
    removed = [skill for directory in gone if (skill := read_skill(before, directory))]
    changed = (read_skill(after, directory) for directory in (now.touched(paths) if removed else ()))
    found = heirs(removed, [(read_skill(before, skill.directory), skill) for skill in changed if skill])
    return {heir: [(each.name, load_suite(each, before)) for each in parents] for heir, parents in found.items()}


def _with_inherited_cases(suite: Suite, parent: tuple[str, Suite], loosenings: Sequence[Loosening]) -> Suite:
    """Add an absorbed skill's cases to its heir's. What the parent had to stay out of, a broader skill need not."""
    name, cases = parent
    loosened = {loosening.item for loosening in loosenings}

    def inherited(earlier: Sequence[Case], own: Sequence[Case]) -> tuple[Case, ...]:
        binding = (case for case in earlier if holdout_item(name, case.id) not in loosened and case not in own)
        return (*own, *(replace(case, id=f"{name}/{case.id}") for case in binding))

    return replace(
        suite,
        files=inherited(cases.files, suite.files),
        prompts=inherited(cases.prompts, suite.prompts),
        triggers=inherited([case for case in cases.triggers if case.should_trigger], suite.triggers),
        sent={**cases.sent, **suite.sent},
    )


def _stricter(own: Settings, base: Settings) -> Settings:
    """Hold the model and eval settings to the base branch's.

    A change can't pick its own judge or lift a cap where the base has settled that.
    """
    required = any(settings.section("eval").get("require_holdouts") for settings in (own, base))
    sections = {
        "eval": {**own.section("eval"), **base.section("eval"), "require_holdouts": required},
        "model": base.section("model") or own.section("model"),
    }
    return replace(own, values={**own.values, **sections})


def _unknown(name: str) -> SkillctlError:
    return SkillctlError(f"there is no skill or candidate named {name}", "`skillctl status` lists them.")
