"""Finding the documents to study, and refusing those that must not be sent."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from skillctl.base import layout
from skillctl.base.errors import SkillctlError, WrongUsage, refuse_errors
from skillctl.base.findings import Exit, Finding, Severity
from skillctl.base.patterns import path_matcher
from skillctl.base.text import digest
from skillctl.base.trees import DiskTree
from skillctl.documents.read import SUFFIXES, Document, read_document
from skillctl.outside.project import Project
from skillctl.screen.boundary import Profile, screen_text


def read_sources(project: Project, name: str, given: Sequence[Path]) -> list[Document]:
    """The given files and folders, or else what the settings list for the skill."""
    files = [file for path in given for file in _expand(path)] if given else _listed(project, name)
    paths = {_real(file): _shown(project, file) for file in files}
    for path in paths.values():
        if layout.is_under(path, layout.HOLDOUTS) or layout.is_under(path, layout.LOCAL):
            raise WrongUsage(f"{path} is a holdout or private data, which is never studied", "Name a document.")
    return sorted((read_document(file, path) for file, path in paths.items()), key=lambda document: document.path)


def screen_sources(project: Project, documents: Sequence[Document], *, closed_book: bool) -> list[Finding]:
    """Raises `Refused`, or returns warnings."""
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
    """Of the text, so that saving a file again without changing it is no change."""
    return digest("".join(f"{digest(document.text)}\n" for document in documents))[:16]


def _expand(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    inside = (path / name for name in DiskTree(path).list() if not any(map(_is_hidden, name.split("/"))))
    files = [file for file in inside if file.suffix.lower() in SUFFIXES and not file.is_symlink()]
    if not files:
        raise SkillctlError(f"{path} holds no documents", f"They end in {', '.join(SUFFIXES)}.")
    return files


def _listed(project: Project, name: str) -> list[Path]:
    """Only files that git sees, and no link out: the settings must not be able to send just any file to a model."""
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
    return [project.root / path for path in filter(path_matcher(patterns, "study.documents"), candidates)]


def _candidates(project: Project, patterns: Sequence[str]) -> Iterator[str]:
    for path in project.git.project_files():
        file = project.root / path
        is_ours = layout.is_under(path, layout.AGENTS) or layout.is_under(path, project.settings.skills_dir)
        is_wanted = path in patterns or (file.suffix.lower() in SUFFIXES and not is_ours)
        if is_wanted and file.is_file() and _real(file) == file:
            yield path


def _shown(project: Project, file: Path) -> str:
    """The name ends up in a pull request, where a path on this machine has no place."""
    real = _real(file.parent) / file.name
    return real.relative_to(project.root).as_posix() if real.is_relative_to(project.root) else file.name


def _real(path: Path) -> Path:
    """`Path.resolve` raises RuntimeError on a loop of links; this leaves that for reading the file to report."""
    return Path(os.path.realpath(path))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # the second is Word's lock file
