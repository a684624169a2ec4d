"""Path patterns in the settings, written as in .gitignore."""

import re
from collections.abc import Callable, Sequence

from skillctl._core import layout
from skillctl._core.errors import SkillctlError


def path_matcher(patterns: Sequence[str], setting: str) -> Callable[[str], bool]:
    """Return a predicate for the paths that match. `setting` is the key to name in an error."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(re.sub(r"^(!?)\./", r"\1/", pattern) for pattern in patterns).match_file
    except (ValueError, re.error) as error:
        message = f"{layout.SETTINGS}: a pattern under {setting} can't be read: {error}"
        raise SkillctlError(message, "Write it as in .gitignore.") from None
