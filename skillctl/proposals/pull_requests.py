"""Any set of paths as a branch and one pull request. Nothing here merges."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from skillctl._core.errors import Blocked, SkillctlError, refuse_errors
from skillctl._core.filetree import File, Files, Tree, digest_files, placed
from skillctl._core.github import TOKEN_REMEDY, GitHub, GitHubRefused, connect
from skillctl._core.github_models import Pull
from skillctl._core.layout import PRIVATE, is_under, stays_inside
from skillctl._core.repository import Project
from skillctl._core.text import counted, digest
from skillctl.proposals import branches
from skillctl.proposals.branches import NO_SKILL, Changes, Pushed, read_pushed, record_pushed
from skillctl.proposals.index_entries import index_changes

_BODY_CHARACTERS = 60_000
# Branch protection doesn't count a dispatched run, even one on the right commit.
_HELD_RUN = (
    "The gate was started on this branch; see the Actions tab. The required check needs this pull request's own run: "
    "approve the waiting workflow below, or close and reopen the pull request."
)


@dataclass(frozen=True)
class Proposal:
    name: str
    """A skill's name, or a name such as `_library`, which no skill can have."""
    title: str
    body: str
    changes: Changes
    draft: bool = False
    is_derived: bool = False
    """It is computed from the default branch alone, so anyone's next run may replace it."""

    @property
    def branch(self) -> str:
        return f"{branches.PREFIX}{self.name}"


class ProposalOutcome(StrEnum):
    OPENED = "opened"
    UPDATED = "updated"
    PUSHED = "pushed"
    """The branch is there, and opening the pull request is left to the user."""
    UNCHANGED = "unchanged"
    """The default branch holds all of it already."""
    SKIPPED = "skipped"
    READY = "ready"
    """Judged, and not sent yet."""


@dataclass(frozen=True)
class SendResult:
    name: str
    outcome: ProposalOutcome
    branch: str | None = None
    commit: str | None = None
    url: str | None = None
    draft: bool = False
    paths: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    next_step: str = ""


def dir_changes(base: Tree, directory: str, files: Files) -> dict[str, File | None]:
    """Return the changes that make `directory` hold exactly `files`."""
    return {**dict.fromkeys(base.list(directory)), **placed(files, directory)}


def send(
    project: Project,
    proposal: Proposal,
    base: str,
    *,
    automatic: bool = False,
    gate: str | None = None,
    wait: Callable[[float], None] = time.sleep,
) -> SendResult:
    """Screen, push, and open or update the pull request. `base` is from `branches.refresh`.

    An automatic run doesn't bring back what people closed.
    `gate` is a workflow to dispatch on the branch, since the default token's pushes start none.
    """
    with project.locked():
        tree, paths = build_tree(project, proposal, base)
        if not paths:
            return SendResult(
                proposal.name, ProposalOutcome.UNCHANGED, notes=(f"{project.default_branch} has all of this already.",)
            )
        github = connect(project, wait)
        if automatic and github and github.token and (closed := _closed_before(github, proposal)):
            return SendResult(
                proposal.name, ProposalOutcome.SKIPPED, notes=(f"People closed this very proposal: {closed.url}",)
            )
        earlier = read_pushed(project, proposal.name)
        update = branches.update_branch(
            project,
            proposal.branch,
            base,
            tree,
            proposal.title,
            automatic=automatic or proposal.is_derived,
            earlier=earlier.commit if earlier else None,
        )
        if not proposal.is_derived:
            record_pushed(project, proposal.name, Pushed(update.proposal, _skill_digest(project, proposal)))
    others = f"Kept {counted(len(update.kept), 'commit')} from elsewhere: {'; '.join(update.kept)}"
    notes = [others] if update.kept else []
    sent = SendResult(
        proposal.name, ProposalOutcome.PUSHED, proposal.branch, update.commit, None, proposal.draft, paths, tuple(notes)
    )
    if github is None or not github.token:
        return replace(sent, next_step=_manual_next_step(project, proposal, on_github=github is not None))
    try:
        sent = _publish(project, github, proposal, sent, _HELD_RUN if gate else "")
        if gate:  # also for a branch that stayed as it was: the last attempt may have failed here
            github.dispatch(gate, proposal.branch)
    except Blocked as error:
        raise PublishFailed(sent, error) from None
    return sent


class PublishFailed(Blocked):
    """The branch was pushed, and then GitHub failed."""

    def __init__(self, sent: SendResult, cause: Blocked) -> None:
        remedy = f"{cause.remedy} Running this again finishes the proposal.".strip()
        super().__init__(f"{sent.branch} is pushed, but {cause.message}", remedy)
        self.sent = sent


def build_tree(project: Project, proposal: Proposal, base: str) -> tuple[str, tuple[str, ...]]:
    """Screen a proposal, then return its tree and the paths where it differs from `base`."""
    from skillctl.checks.screen.run import Profile, screen_files, screen_text

    for path in proposal.changes:
        if not stays_inside(path) or any(is_under(path, directory) for directory in PRIVATE):
            raise SkillctlError(f"{path} can't be proposed", "Private directories and outside paths never enter git.")
    files = {path: file.data for path, file in proposal.changes.items() if file}
    words = screen_text(f"{proposal.title}\n{proposal.body}", "pull request", Profile.SKILL, project.settings)
    refuse_errors([*screen_files(files, project.settings, published=project.git.at(base)), *words])
    # Only here, since the entry's place depends on which other proposals are open by now.
    listed = index_changes(project, proposal.name, proposal.changes, base)
    tree = branches.write_tree(project.git, base, {**proposal.changes, **listed})
    return tree, tuple(branches.changed_paths(project.git, base, tree))


def _skill_digest(project: Project, proposal: Proposal) -> str | None:
    prefix = f"{project.settings.skill_dir(proposal.name)}/"
    changes = {path.removeprefix(prefix): file for path, file in proposal.changes.items() if path.startswith(prefix)}
    if not changes:
        return NO_SKILL
    files = {path: file for path, file in changes.items() if file}
    return digest_files(files) if files else None


def _publish(project: Project, github: GitHub, proposal: Proposal, sent: SendResult, advice: str) -> SendResult:
    body = "\n\n".join(filter(None, [_truncated(proposal.body), advice, _marker(proposal)]))
    pull = _open_pull_of(github, proposal)
    if pull is None:
        try:
            pull = github.open_pull(
                branch=proposal.branch,
                base=project.default_branch,
                title=proposal.title,
                body=body,
                draft=proposal.draft,
            )
            return replace(sent, outcome=ProposalOutcome.OPENED, url=pull.url, next_step=f"review and merge {pull.url}")
        except GitHubRefused as error:
            # Another run may have opened it meanwhile.
            pull = _open_pull_of(github, proposal) if "already exists" in error.message else None
            if pull is None:
                raise
    if (pull.title, pull.body) != (proposal.title, body):
        github.edit_pull(pull.number, title=proposal.title, body=body)
    # A draft that a person chose stays one; ours is known by its old body.
    if pull.draft != proposal.draft and (proposal.draft or " draft -->" in pull.body):
        try:
            github.set_draft(pull, draft=proposal.draft)
        except GitHubRefused:
            wanted = "a draft" if proposal.draft else "ready for review"
            sent = replace(sent, notes=(*sent.notes, f"Mark the pull request as {wanted} yourself; the API wouldn't."))
    return replace(sent, outcome=ProposalOutcome.UPDATED, url=pull.url, next_step=f"review and merge {pull.url}")


def _open_pull_of(github: GitHub, proposal: Proposal) -> Pull | None:
    return next(github.pulls("open", proposal.branch), None)


def _closed_before(github: GitHub, proposal: Proposal) -> Pull | None:
    earlier = list(github.pulls("all", proposal.branch))
    if any(pull.is_open for pull in earlier):
        return None
    fingerprint = _fingerprint(proposal)
    return next((pull for pull in earlier if not pull.merged_at and fingerprint in pull.body), None)


def _fingerprint(proposal: Proposal) -> str:
    return digest(digest_files({path: file for path, file in proposal.changes.items() if file}))[:16]


def _marker(proposal: Proposal) -> str:
    return f"<!-- skillctl {_fingerprint(proposal)}{' draft' if proposal.draft else ''} -->"


def _truncated(body: str) -> str:
    """Cut a description to GitHub's limit, between blocks, so that quoted text stays in its code fence."""
    if len(body) <= _BODY_CHARACTERS:
        return body.rstrip()
    from skillctl.skills.markdown import parse

    end = max((block.end for block in parse(body).blocks if block.end <= _BODY_CHARACTERS), default=0)
    return f"{body[:end].rstrip()}\n\nThe rest is too long for a pull request; see the changed files."


def _manual_next_step(project: Project, proposal: Proposal, *, on_github: bool) -> str:
    if project.remote is None:
        return f"there is no remote, so review the local branch and adopt it with `git merge {proposal.branch}`"
    kind = "a draft pull request" if proposal.draft else "a pull request"
    step = f"open {kind} from {proposal.branch} into {project.default_branch} on {project.remote}; merging adopts it"
    return f"{step}. For skillctl to open it: {TOKEN_REMEDY}" if on_github else step
