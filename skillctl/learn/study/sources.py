"""Finding the documents to study, and refusing those that must not be sent."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from skillctl._core import layout
from skillctl._core.documents.read import SUFFIXES, Document, parse_document, read_document
from skillctl._core.errors import SkillctlError, WrongUsage, refuse_errors
from skillctl._core.filetree import DiskTree
from skillctl._core.findings import Exit, Finding, Severity
from skillctl._core.git import Git
from skillctl._core.globs import path_matcher
from skillctl._core.repository import Project, find_project
from skillctl._core.text import counted, digest
from skillctl.checks.screen.run import Profile, screen_text


def read_sources(
    project: Project, name: str, given: Sequence[Path], announce: Callable[[str], None] = lambda _: None
) -> list[Document]:
    """Read the given files and directories, or else what the settings list for the skill.

    A file that is named is read as it is. One that a directory or a pattern brings in is read as it was committed.
    """
    if given:
        named = [path for path in given if not path.is_dir()]
        found = [file for path in given if path.is_dir() for file in _expand(path, announce)]
    else:
        named, found = _listed(project, name, announce)
    paths = {_real(file): _shown(project, file) for file in (*found, *named)}
    if not paths:
        raise SkillctlError("none of the documents is committed", "Commit them, or name each file to send it as it is.")
    for path in paths.values():
        if layout.is_under(path, layout.HOLDOUTS) or layout.is_under(path, layout.LOCAL):
            raise WrongUsage(f"{path} is a holdout or private data, which is never studied", "Name a document.")
    unnamed = set(map(_real, found)) - set(map(_real, named))
    edited = {project.root / path for path in _edited_since_commit(project)}
    documents = []
    for file, path in paths.items():
        if file in unnamed and (committed := _committed_version(project, file, edited)) is not None:
            announce(f"{path} is studied as it was committed. Name it to send your edits too.")
            documents.append(parse_document(committed, path))
        else:
            documents.append(read_document(file, path))
    return sorted(documents, key=lambda document: document.path)


def screen_sources(project: Project, documents: Sequence[Document], *, closed_book: bool) -> list[Finding]:
    """Screen the documents. Raises `Refused`, or returns warnings."""
    # What the skill will carry must pass its stricter profile now, not once the whole run is paid for.
    profile = Profile.OUTBOUND if closed_book else Profile.SKILL
    findings = []
    for document in documents:
        findings += screen_text(document.text, document.path, profile, project.settings)
        findings += [Finding("not-read", Severity.WARNING, document.path, 1, gap) for gap in document.gaps]
    if not any(document.text.strip() for document in documents):
        message, remedy = "there is no text to study", "Name a document that has some."
        findings.append(Finding("no-text", Severity.ERROR, documents[0].path, 1, message, remedy, Exit.EVIDENCE_POOR))
    refuse_errors(findings)
    return findings


def digest_of_sources(documents: Sequence[Document]) -> str:
    """Hash the documents' text, so that saving a file again without changing it is no change."""
    return digest("".join(f"{digest(document.text)}\n" for document in documents))[:16]


def _expand(directory: Path, announce: Callable[[str], None]) -> list[Path]:
    names = [name for name in DiskTree(directory).list() if not any(map(_is_hidden, name.split("/")))]
    names = [name for name in names if Path(name).suffix.lower() in SUFFIXES and not (directory / name).is_symlink()]
    if not names:
        raise SkillctlError(f"{directory} holds no documents", f"They end in {', '.join(SUFFIXES)}.")
    wanted = _committed(Git(directory), names) if find_project(directory) else names
    _announce_left_out(names, wanted, announce)
    return [directory / name for name in wanted]


def _committed(git: Git, names: Sequence[str]) -> list[str]:
    """Return the files among `names`, which start at the directory that `git` runs in, that HEAD has."""
    listed = set((git.ask("ls-tree", "-r", "-z", "--name-only", "HEAD") or "").split("\0"))
    return [name for name in names if name in listed]


def _committed_version(project: Project, file: Path, edited: Collection[Path]) -> bytes | None:
    """Return a committed file's content at HEAD if it has been edited since. `edited` lists the project's own."""
    owner = find_project(file.parent)
    if owner is None:
        return None
    path = file.relative_to(owner.root).as_posix()
    if owner.root == project.root:
        return project.git.run("cat-file", "--filters", f"HEAD:{path}") if file in edited else None
    # Someone else's repository could name any command as a filter, which `git diff` would run too.
    committed = owner.git.blob(f"HEAD:{path}", path)
    return None if committed == file.read_bytes() else committed


def _announce_left_out(names: Sequence[str], wanted: Sequence[str], announce: Callable[[str], None]) -> None:
    if left_out := sorted({*names} - {*wanted}):
        count = counted(len(left_out), "ignored or uncommitted document")
        announce(f"Left out {count}, first {left_out[0]}. Name a file to send it as it is.")


def _edited_since_commit(project: Project) -> list[str]:
    if project.git.resolve("HEAD") is None:
        return []
    return project.git.fields("diff", "--name-only", "--no-renames", "--diff-filter=MT", "-z", "HEAD", "--")


def _listed(project: Project, name: str, announce: Callable[[str], None]) -> tuple[list[Path], list[Path]]:
    """Return the files that the settings name, and those that their patterns match.

    Only files that git sees, and no link out: the settings must not be able to send just any file to a model.
    """
    patterns = project.settings.section("study").get("documents", {}).get(name)
    if not patterns:
        raise WrongUsage(
            f"no document is named for {name}", f"Name one, or list it under study.documents in {layout.SETTINGS}."
        )
    patterns = [pattern.replace("\\", "/").removeprefix("./") for pattern in patterns]
    candidates = list(_candidates(project, patterns))
    for pattern in patterns:
        if not pattern.startswith("!") and not any(map(path_matcher([pattern], "study.documents"), candidates)):
            raise SkillctlError(
                f"study.documents lists {pattern} for {name}, but no document in the repository matches",
                f"Correct it in {layout.SETTINGS}.",
            )
    paths = list(filter(path_matcher(patterns, "study.documents"), candidates))
    named, matched = [path for path in paths if path in patterns], [path for path in paths if path not in patterns]
    found = _committed(project.git, matched)
    _announce_left_out(matched, found, announce)
    return [project.root / path for path in named], [project.root / path for path in found]


def _candidates(project: Project, patterns: Sequence[str]) -> Iterator[str]:
    skills = project.skills()
    for path in project.git.project_files():
        file = project.root / path
        is_ours = layout.is_under(path, layout.AGENTS) or skills.covers(path)
        is_wanted = path in patterns or (file.suffix.lower() in SUFFIXES and not is_ours)
        if is_wanted and file.is_file() and _real(file) == file:
            yield path


def _shown(project: Project, file: Path) -> str:
    """Return a file's name for a pull request, where a path on this machine has no place."""
    real = _real(file.parent) / file.name
    return real.relative_to(project.root).as_posix() if real.is_relative_to(project.root) else file.name


def _real(path: Path) -> Path:
    """Resolve symlinks. Unlike `Path.resolve`, it leaves a loop for the reader of the file to report."""
    return Path(os.path.realpath(path))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # the second is Word's lock file
