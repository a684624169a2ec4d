"""`update`: look for upstream's changes to an imported skill, and merge them with ours as a candidate."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from skillctl._core import layout
from skillctl._core.discovery import discover
from skillctl._core.errors import SkillctlError
from skillctl._core.findings import Finding
from skillctl._core.repository import Project
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import candidate_dir, candidate_names, require_skill, save_candidate
from skillctl.proposals.conflicts import refuse_conflicts
from skillctl.proposals.edit.foreign_rules import judged_here
from skillctl.proposals.upstream.fetch import fetch_skill, has_skill, read_upstream, require_tree
from skillctl.proposals.upstream.merge import merge_files
from skillctl.proposals.upstream.remote import Ref, Remote
from skillctl.proposals.upstream.repair import checked
from skillctl.skills.fix.files import PROOF
from skillctl.skills.package import regenerate
from skillctl.skills.pin import PIN, Pin, read_pin, shared_digest, shared_files, with_pin
from skillctl.skills.skill import SKILL_MD, Skill


@dataclass(frozen=True)
class Upstream:
    """An imported skill beside upstream's newest version of it."""

    ours: Skill
    pin: Pin
    theirs: Skill
    new_pin: Pin

    @property
    def is_outdated(self) -> bool:
        return self.new_pin.digest != self.pin.digest


@dataclass(frozen=True)
class Updated:
    candidate: Candidate
    conflicts: list[str]
    deleted_by: Mapping[str, str]
    findings: list[Finding]


def imported_names(project: Project) -> list[str]:
    directories = {**project.skills().by_name, **{name: candidate_dir(name) for name in candidate_names(project)}}
    return sorted(name for name, directory in directories.items() if project.tree.is_file(f"{directory}/{PIN}"))


def pinned_skill(project: Project, name: str) -> tuple[Skill, Pin]:
    skill = require_skill(project, name)
    pin = read_pin(skill)
    if pin is None:
        raise SkillctlError(
            f"{name} was not imported from a git remote", f"`skillctl new {name} --from URL@REF` does that."
        )
    refuse_conflicts(skill)
    return skill, pin


def look_upstream(project: Project, skill: Skill, pin: Pin, remote: Remote, wanted: str | None) -> Upstream:
    """Fetch what the pin follows, or the ref that the user asked for."""
    ref = _followed(skill.name, pin, remote) if wanted is None else remote.resolve(wanted)
    if ref == Ref(pin.ref, pin.kind, pin.commit) and remote.url == pin.url:
        return Upstream(skill, pin, skill, pin)
    theirs, new_pin = fetch_skill(project, remote, ref, _path_now(skill.name, pin, remote, ref), skill.name)
    return Upstream(skill, pin, theirs, new_pin)


def merge_upstream(project: Project, upstream: Upstream, remote: Remote) -> Updated:
    """Write the merged skill as a candidate. Conflicts and errors are left there for a person to mend."""
    ours, theirs, pin = upstream.ours, upstream.theirs, upstream.new_pin
    base, renames = _base(project, upstream, remote)
    merged = merge_files(shared_files(base), shared_files(ours), shared_files(theirs), renames)
    skill = regenerate(with_pin(Skill(ours.name, merged.files, ours.directory), pin))
    findings: list[Finding] = []
    if not merged.conflicts:
        skill = judged_here(project, skill, *(side.files[PROOF] for side in (theirs, ours) if PROOF in side.files))
        skill, findings = checked(project, skill)
    edited = ", keeping our edits" if shared_digest(ours) != upstream.pin.digest else ""
    note = f"Updated from {upstream.pin.commit[:8]} to {pin}{edited}"
    if pin.path != upstream.pin.path:
        note += f". Upstream moved it from {upstream.pin.path or 'its root'} to {pin.path or 'its root'}"
    candidate = save_candidate(project, ours.name, skill, made_by="update", note=note)
    return Updated(candidate, merged.conflicts, merged.deleted_by, findings)


def _followed(name: str, pin: Pin, remote: Remote) -> Ref:
    """Return the tip of a branch, or the newest release like a tag. A commit stays."""
    if pin.kind == "commit":
        return Ref(pin.ref, pin.kind, pin.commit)
    ref = remote.find(pin.ref, pin.kind)
    if ref is None:
        raise SkillctlError(
            f"{remote.url} no longer has the {pin.kind} {pin.ref}",
            f"Choose another: `skillctl update {name} --to REF`.",
        )
    if pin.kind == "branch":
        return ref
    if ref.commit != pin.commit:
        raise SkillctlError(
            f"the tag {pin.ref} in {remote.url} has moved from {pin.commit[:8]} to {ref.commit[:8]}",
            f"Nothing was changed. Find out why; if you trust it, run `skillctl update {name} --to {pin.ref}`.",
        )
    return remote.find(remote.newest_tag(pin.ref), "tag") or ref


def _path_now(name: str, pin: Pin, remote: Remote, ref: Ref) -> str:
    """Follow a skill that upstream moved: by git's rename detection, or else by its name."""
    tree = require_tree(remote, ref)
    if has_skill(tree, pin.path):
        return pin.path
    renames = _renames(remote, pin.commit, ref.commit) if remote.tree(pin.commit) else {}
    moved = renames.get(posixpath.join(pin.path, SKILL_MD), "")
    if posixpath.basename(moved) == SKILL_MD:
        return posixpath.dirname(moved)
    if directory := discover(tree, layout.SKILLS).by_name.get(posixpath.basename(pin.path)):
        return directory
    remedy = f"`skillctl retire {name}` removes it. To keep it as your own, delete its {PIN}."
    raise SkillctlError(f"{remote.url} no longer has the skill in {pin.path or 'its root'}", remedy)


def _base(project: Project, upstream: Upstream, remote: Remote) -> tuple[Skill, dict[str, str]]:
    """Return upstream's version that ours started from, and the files that upstream has renamed since."""
    ours, old, new = upstream.ours, upstream.pin, upstream.new_pin
    if shared_digest(ours) == old.digest:
        return ours, {}
    tree = remote.tree(old.commit)
    if tree is None:
        # Upstream rewrote its history. With nothing in common, each difference is a conflict, and no edit is lost.
        return Skill(ours.name, {}), {}
    base = read_upstream(project, tree, old.path, ours.name, f"upstream@{old.commit[:8]}")
    return base, _renames(remote, f"{old.commit}:{old.path}", f"{new.commit}:{new.path}")


def _renames(remote: Remote, old: str, new: str) -> dict[str, str]:
    fields = remote.git.fields("diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status", old, new)
    return dict(zip(fields[1::3], fields[2::3], strict=True))
