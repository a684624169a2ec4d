"""Imports follow the edits that need them, so the learners look past them, unless they are the fix itself."""

from collections.abc import Sequence
from dataclasses import replace

from skillctl._core.text import plain
from skillctl.skills.fix.imports.linking import with_imports_of
from skillctl.skills.fix.replay import Example


def is_about_imports(examples: Sequence[Example]) -> bool:
    """Whether at least half of the fixes change nothing but imports."""
    fixes = [_undone(example) for example in examples if example.is_fix]
    return 2 * sum(fix.before.split() == fix.after.split() for fix in fixes) >= len(fixes)


def without_import_changes(examples: Sequence[Example]) -> list[Example]:
    """Give each fixed file the imports that it had."""
    return list(examples if is_about_imports(examples) else map(_undone, examples))


def _undone(example: Example) -> Example:
    before = plain(example.before)
    return replace(example, before=before, after=with_imports_of(example.path, before, plain(example.after)))
