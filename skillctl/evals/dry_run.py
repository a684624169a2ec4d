"""What a skill's fix would change across a repository. Nothing is written here."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from skillctl._core import limits
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.filetree import Tree
from skillctl._core.text import plain
from skillctl.evals.run_script import run_script
from skillctl.skills.evidence.patches import make_patch
from skillctl.skills.fix.edits import Edit
from skillctl.skills.fix.engine import Depth, fix_texts
from skillctl.skills.fix.generated import is_generated
from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.fix.validity import new_syntax_error
from skillctl.skills.skill import Skill

# A script gets one batch in each run, and has to end within its time limit.
_SCRIPT_BATCH = (200, limits.MEGABYTE)
_ENGINE_BATCH = (10_000, 64 * limits.MEGABYTE)
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True)
class FileChange:
    """A file that a fix changes, or can't process."""

    path: str
    before: bytes
    after: bytes
    problem: str = ""
    """Why the file was left alone."""
    edits: tuple[Edit, ...] = ()
    """What rules did, or would have done but for the problem."""

    @property
    def diff(self) -> str:
        return make_patch(self.path, self.before.decode(errors="replace"), self.after.decode(errors="replace"))

    @property
    def rule_ids(self) -> list[str]:
        return list(dict.fromkeys(edit.rule.id for edit in self.edits))


class Readable(Protocol):
    """As much of a `Tree` as running rules takes."""

    def read(self, path: str) -> bytes: ...


def dry_run_rules(
    rules: Sequence[FixRule], tree: Readable, paths: Iterable[str], depth: Depth = Depth.WHOLE
) -> list[FileChange]:
    """Run rules on these files of a tree."""
    changes: list[FileChange] = []
    for batch in _batches(tree, within_reach(rules, paths), _ENGINE_BATCH, changes, _clue_test(rules)):
        changes += fix_files(rules, batch, depth)
    return sorted(changes, key=lambda change: change.path)


def _clue_test(rules: Sequence[FixRule]) -> Callable[[bytes], bool]:
    """Return a test that fails most of the files which no rule would edit, before they are even decoded."""
    needs = [
        [[clue.encode() for clue in options] for options in rule.clues if all(map(str.isascii, options))]
        for rule in rules
    ]
    return lambda data: (
        data.startswith(_UTF16) or any(all(any(map(data.__contains__, clues)) for clues in own) for own in needs)
    )


def within_reach(rules: Sequence[FixRule], paths: Iterable[str]) -> Iterator[str]:
    """Leave out the files in a language that no rule is for."""
    languages = {rule.source.language if isinstance(rule.source, SyntaxRule) else "" for rule in rules}
    return (path for path in paths if "" in languages or language_of(path) in languages)


def dry_run_script(skill: Skill, tree: Tree, paths: Iterable[str]) -> list[FileChange]:
    """Run a skill's own script on these files of a tree. A file in which it makes a syntax error stays as it is."""
    changes: list[FileChange] = []
    for batch in _batches(tree, paths, _SCRIPT_BATCH, changes):
        run = run_script(skill, {path: data for path, data in batch.items() if b"\0" not in data})
        if run.failure:
            raise SkillctlError(f"{skill.name}: {run.failure}", f"Run `skillctl eval {skill.name}` to look into it.")
        for path, after in run.files.items():
            if after != batch[path]:
                error = new_syntax_error(path, *(plain(data.decode(errors="replace")) for data in (batch[path], after)))
                problem = f"the edit would add a syntax error ({error})" if error else ""
                changes.append(FileChange(path, batch[path], batch[path] if problem else after, problem))
    return sorted(changes, key=lambda change: change.path)


def fix_files(rules: Sequence[FixRule], files: Mapping[str, bytes], depth: Depth = Depth.WHOLE) -> Iterator[FileChange]:
    """Run rules on the content of files. Binary files are passed over."""
    wide = {path for path, data in files.items() if data.startswith(_UTF16)}
    texts = [
        (path, data.decode("utf-16", "replace") if path in wide else data.decode(errors="surrogateescape"))
        for path, data in files.items()
        if path in wide or b"\0" not in data
    ]
    for (path, _), result in zip(texts, fix_texts(rules, texts, depth=depth), strict=True):
        if result.edits or result.problem:
            change = FileChange(path, files[path], files[path], result.problem, result.edits)
            if path in wide:
                yield replace(change, problem="it needs the fix, but is saved as UTF-16")
                continue
            try:
                yield replace(change, after=result.text.encode(errors="surrogateescape"))
            except UnicodeEncodeError:
                yield replace(change, problem="the result would not be valid text")


def _batches(
    tree: Readable,
    paths: Iterable[str],
    most: tuple[int, int],
    unread: list[FileChange],
    is_wanted: Callable[[bytes], bool] = lambda _: True,
) -> Iterator[dict[str, bytes]]:
    """Read files that people write, a batch at a time. Source files that can't be read are added to `unread`."""
    batch, size = dict[str, bytes](), 0
    for path in paths:
        try:
            data = tree.read(path)
        except (OSError, BadInput) as error:
            if isinstance(error, OSError) or language_of(path):
                reason = error.finding.message if isinstance(error, BadInput) else error.strerror
                unread.append(FileChange(path, b"", b"", f"it can't be read: {reason}"))
            continue
        if is_wanted(data) and not is_generated(data):
            batch[path], size = data, size + len(data)
        if len(batch) == most[0] or size > most[1]:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch
