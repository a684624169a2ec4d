"""A proposal's branch, built without touching the work tree or the index, and never over a person's commits."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from skillctl._core import layout, records
from skillctl._core.atomic import private_path, write_file
from skillctl._core.errors import Blocked, SkillctlError
from skillctl._core.filetree import File, Kind
from skillctl._core.git import Git, GitFailed
from skillctl._core.repository import Project

PREFIX = "skillctl/"

Changes = Mapping[str, File | None]
"""By path from the repository's root. None deletes."""

# A commit names its own tree, so one that a person amended no longer counts as skillctl's.
_TREE_TRAILER = "Skillctl-Tree"
_AUTOMATIC_TRAILER = "Skillctl-Automatic"
_REPLACED = "refs/skillctl/replaced"
_FALLBACK_IDENTITY = {"NAME": "skillctl", "EMAIL": "skillctl@example.invalid"}


NO_SKILL = ""
"""The digest of a proposal that changes no skill."""


class WouldOverwrite(SkillctlError):
    pass


@dataclass(frozen=True)
class BranchUpdate:
    commit: str
    proposal: str
    """The commit on the branch that holds the proposal alone."""
    kept: tuple[str, ...] = ()
    """People's commits that stay on the branch, one line each."""


@dataclass(frozen=True)
class _Commit:
    id: str
    summary: str
    is_generated: bool
    is_mine: bool
    replaceable: bool


@dataclass(frozen=True)
class Pushed:
    commit: str
    digest: str | None
    """Of the skill, since its merge is recognised by content. None if the proposal retires it."""


def fetch_base(project: Project) -> str:
    """Fetch the default branch and the proposals, and return the commit that a proposal is cut from."""
    git, default = project.git, project.default_branch
    if project.remote is None:
        commit = git.resolve(branch_ref(project, default))
        if commit is None:
            raise SkillctlError(f"the default branch, {default}, has no commit yet", "Make a first commit on it.")
        return commit
    # A pattern may match nothing, which a plain name may not; --prune forgets branches deleted on merge.
    refspecs = [f"+refs/heads/{name}:{branch_ref(project, name)}" for name in (default, f"{PREFIX}*")]
    try:
        git.run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--prune", "--", project.remote, *refspecs)
    except GitFailed as error:
        remedy = f"Check that {project.remote} can be reached, and that {default} has been pushed to it."
        raise Blocked(error.message, remedy) from None
    return git.commit_of(branch_ref(project, default))


def branch_ref(project: Project, branch: str) -> str:
    """Return the ref that holds a branch's shared state. Without a remote, that is the local branch."""
    return f"refs/remotes/{project.remote}/{branch}" if project.remote else f"refs/heads/{branch}"


def unmerged_branches(project: Project) -> dict[str, str]:
    """Return the tip of each proposal that the default branch doesn't hold, by name, as of the last fetch."""
    prefix, base = branch_ref(project, PREFIX), project.default_commit()
    listed = project.git.text("for-each-ref", "--format=%(refname) %(objectname)", prefix).splitlines()
    tips = dict(line.removeprefix(prefix).split(" ") for line in listed)
    return {name: tip for name, tip in tips.items() if base and not is_merged(project.git, tip, base)}


def is_merged(git: Git, tip: str, base: str) -> bool:
    """Whether a proposal is merged, by content: a squash or a rebase counts, even if the files changed again."""
    fork = git.ask("merge-base", base, tip)
    if fork is None:
        return False
    paths = changed_paths(git, fork, tip)
    if not paths:
        return True
    # A commit that brought everything in touched at least one of the paths; a sample keeps the command line short.
    for commit in git.text("rev-list", "--reverse", f"{fork}..{base}", "--", *paths[:100]).splitlines():
        if not set(paths) & set(changed_paths(git, commit, tip)):
            return True
        if git.ask("merge-tree", "--write-tree", commit, tip) == _tree_of(git, commit):
            return True
    return False


def changed_paths(git: Git, before: str, after: str) -> list[str]:
    return git.fields("diff-tree", "-r", "--name-only", "-z", before, after)


def write_tree(git: Git, base: str, changes: Changes) -> str:
    """Write the tree of `base` with `changes` made, through an index of its own."""
    entries = []
    # Where the file system has no executable bit, as on Windows, git keeps the mode that a file had.
    has_modes = git.ask("config", "--type=bool", "core.fileMode") != "false"
    for path, file in sorted(changes.items(), key=lambda change: change[1] is not None):
        if file is None:
            entries.append(f"0 {'0' * len(base)}\t{path}\0")
            continue
        kind = file.kind
        if not has_modes and kind is not Kind.LINK:
            known = git.at(base).list(path).get(path)
            is_executable = known is Kind.EXECUTABLE if known else file.data.startswith(b"#!")
            kind = Kind.EXECUTABLE if is_executable else Kind.FILE
        # The path selects the same line-ending conversion as `git add` would make.
        filters = "--no-filters" if kind is Kind.LINK else f"--path={path}"
        blob = git.text("hash-object", "-w", "--stdin", filters, stdin=file.data)
        entries.append(f"{kind.value} {blob}\t{path}\0")
    with tempfile.TemporaryDirectory() as directory:
        env = {"GIT_INDEX_FILE": str(Path(directory, "index"))}
        git.run("read-tree", base, env=env)
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(entries)), env=env)
        return git.text("write-tree", env=env)


def update_branch(
    project: Project, branch: str, base: str, tree: str, message: str, *, automatic: bool, earlier: str | None
) -> BranchUpdate:
    """Make `branch` propose `tree`. It restarts from `base`, unless it holds unmerged work from elsewhere.

    `earlier` is the proposal that this one revises. That and automatic proposals are all that it may replace.
    """
    git = project.git
    tip = git.resolve(branch_ref(project, branch))
    if tip and project.remote and not git.ask("merge-base", base, tip):
        with suppress(GitFailed):  # not shallow after all: the histories are unrelated
            git.run("fetch", "--quiet", "--unshallow", "--", project.remote)
    commits = _commits(git, base, tip, earlier) if tip and not is_merged(git, tip, base) else []
    kept = tuple(commit.summary for commit in commits if not commit.replaceable)
    ours = next((commit.id for commit in commits if commit.is_generated and commit.replaceable), None)
    # A run that died after its push has no record of it.
    latest = ours or next((commit.id for commit in commits if commit.is_generated and commit.is_mine), None)
    if (
        tip
        and latest
        and _difference(git, base, tree) == _difference(git, git.text("merge-base", base, latest), latest)
    ):
        return BranchUpdate(tip, latest, tuple(c.summary for c in commits if not c.replaceable and c.id != latest))

    trailers = f"{_TREE_TRAILER}: {tree}\n" + (f"{_AUTOMATIC_TRAILER}: true\n" if automatic else "")
    # Proposals form a line of their own, so that each merge sees only what changed since the last one.
    parents = git.text("merge-base", "--independent", ours, base).split() if kept and ours else [base]
    commit = proposal = _commit(git, tree, parents, f"{message}\n\n{trailers}")
    if tip and kept:
        merged = _merge(git, branch, tip, proposal, kept)
        if merged == _tree_of(git, tip):
            return BranchUpdate(tip, ours or proposal, kept)
        commit = _commit(
            git, merged, [tip, proposal], f"Merge the new proposal into {branch}\n\n{_TREE_TRAILER}: merge\n"
        )
    elif tip and commits:
        # The forced push may leave no other trace of it.
        git.run("update-ref", f"{_REPLACED}/{branch.removeprefix(PREFIX)}/{tip[:12]}", tip)
    _move(project, branch, commit, tip)
    return BranchUpdate(commit, proposal, kept)


def read_pushed(project: Project, name: str) -> Pushed | None:
    path = _pushed_path(name)
    if not project.tree.list(path):
        return None
    data = records.load(project.tree.read(path), path, "proposed").data
    return Pushed(data["commit"], data["digest"])


def record_pushed(project: Project, name: str, pushed: Pushed) -> None:
    write_file(private_path(project.root, _pushed_path(name)), records.dump_json({"format": 1, **asdict(pushed)}))


def forget_pushed(project: Project, name: str) -> None:
    layout.inside(project.root, _pushed_path(name)).unlink(missing_ok=True)


def _commits(git: Git, base: str, tip: str, earlier: str | None) -> list[_Commit]:
    """List a branch's commits.

    Newest first. What skillctl wrote for a teammate, or in another work tree, is somebody's work.
    """
    revised = git.text("rev-list", f"{base}..{earlier}").split() if earlier and git.resolve(earlier) else []
    me = git.text("var", "GIT_AUTHOR_IDENT", env=_identity(git)).partition("<")[2].partition(">")[0]
    commits = []
    for entry in git.fields("rev-list", "--topo-order", "--format=%T%n%ae%n%h %s (%an)%n%B%x00", f"{base}..{tip}"):
        if not entry.strip():
            continue
        header, tree, author, summary, *lines = entry.lstrip().split("\n")
        if f"{_TREE_TRAILER}: merge" not in lines:
            commit, is_generated = header.removeprefix("commit "), f"{_TREE_TRAILER}: {tree}" in lines
            replaceable = is_generated and (
                (author == me and commit in revised) or f"{_AUTOMATIC_TRAILER}: true" in lines
            )
            commits.append(_Commit(commit, summary, is_generated, author == me, replaceable))
    return commits


def _merge(git: Git, branch: str, tip: str, commit: str, kept: tuple[str, ...]) -> str:
    code, output, _ = git.attempt("merge-tree", "--write-tree", "--name-only", "--no-messages", tip, commit)
    lines = os.fsdecode(output).splitlines()
    if code == 0:
        return lines[0]
    clash = f"clashes with it in {', '.join(lines[1:])}" if lines else "can't be merged with it (that needs git 2.38)"
    raise WouldOverwrite(
        f"{branch} holds unmerged work, and this proposal {clash}:\n  " + "\n  ".join(kept),
        f"Nothing was pushed. Make the same edits in your copy, or commit to {branch} yourself, "
        "or merge or delete that branch first.",
    )


def _move(project: Project, branch: str, commit: str, tip: str | None) -> None:
    git, target = project.git, f"refs/heads/{branch}"
    if project.remote is None:
        git.run("branch", "--force", "--no-track", branch, commit)  # refuses a branch that is checked out
        return
    lease = f"--force-with-lease={target}:{tip or ''}"  # fails if anyone pushed after our fetch
    for_hooks = {"GIT_LITERAL_PATHSPECS": "0"}  # the user's pre-push hook inherits it, and may use patterns
    try:
        git.run("push", "--quiet", "--no-follow-tags", lease, "--", project.remote, f"{commit}:{target}", env=for_hooks)
    except GitFailed as error:
        raise Blocked(error.message, f"Check that you may push to {project.remote}, and run this again.") from None
    git.run("update-ref", branch_ref(project, branch), commit)  # a single-branch clone wouldn't


def _commit(git: Git, tree: str, parents: list[str], message: str) -> str:
    options = [option for parent in parents for option in ("-p", parent)]
    if git.ask("config", "--type=bool", "commit.gpgSign") == "true":
        options.append("--gpg-sign")
    return git.text("commit-tree", *options, tree, stdin=message.encode(), env=_identity(git))


def _identity(git: Git) -> dict[str, str]:
    """Return a fallback identity where git knows no name to commit under, as on a fresh runner."""
    unknown = [role for role in ("AUTHOR", "COMMITTER") if git.ask("var", f"GIT_{role}_IDENT") is None]
    return {f"GIT_{role}_{key}": value for role in unknown for key, value in _FALLBACK_IDENTITY.items()}


def _difference(git: Git, before: str, after: str) -> bytes:
    return git.run("diff-tree", "-r", "-z", before, after)


def _tree_of(git: Git, commit: str) -> str:
    return git.text("rev-parse", f"{commit}^{{tree}}")


def _pushed_path(name: str) -> str:
    return f"{layout.PROPOSED}/{name}.json"
