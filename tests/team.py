"""What teammates do to a proposal, in a clone of their own."""

from tests.support import Repo


def clone_of(repo, role="reviewer"):
    directory = repo.root.with_name(role)
    repo.git("clone", "-q", repo.git("remote", "get-url", "origin"), directory)
    clone = Repo(directory)
    clone.git("config", "user.name", role)
    clone.git("config", "user.email", f"{role}@example.com")
    return clone


def commit_to(clone, branch, files, message="Address the review"):
    """A value may be a function of the file's old text."""
    switch_to(clone, branch)
    texts = {path: text(clone.read(path)) if callable(text) else text for path, text in files.items()}
    commit = clone.commit(message, texts)
    clone.git("push", "-q", "origin", branch)
    return commit


def switch_to(clone, branch):
    clone.git("fetch", "-q", "--prune")
    clone.git("checkout", "-q", "-B", branch, f"origin/{branch}")


def merge(clone, branch, how="squash", delete=False):
    switch_to(clone, "main")
    if how == "squash":
        clone.git("merge", "--squash", f"origin/{branch}")
        clone.git("commit", "-q", "-m", f"Adopt {branch}")
    elif how == "rebase":
        clone.git("cherry-pick", f"main..origin/{branch}")
    else:
        clone.git("merge", "--no-ff", "-m", f"Adopt {branch}", f"origin/{branch}")
    clone.git("push", "-q", "origin", "main", *([f":{branch}"] if delete else []))
