"""What of a comment may be shown or stored: no secret, and nobody's name."""

import re
from collections.abc import Sequence
from functools import cache

from skillctl._core.findings import exit_code
from skillctl._core.repository import Project
from skillctl.checks.screen.run import Profile, screen_text
from skillctl.learn.advice.names import find_names, is_given_name
from skillctl.learn.advice.privacy import Roster, may_be_published, redact_personal
from skillctl.learn.conventions.comments import Comment


class Censor:
    """Judges texts against the people who commented, and the things that the repository names."""

    def __init__(self, project: Project, comments: Sequence[Comment]) -> None:
        self._project = project
        self._roster = Roster.of({comment.author for comment in comments}, ())
        self._is_in_repository = cache(self._grep)

    def allows(self, prose: str, about: Sequence[Comment]) -> bool:
        """Say whether a sentence may be published. A proper noun from the code is a thing, and no person."""
        code = "\n".join(f"{comment.path}\n{comment.link}\n{comment.change}" for comment in about).lower()
        masked = prose
        for start, end in sorted(find_names(prose), reverse=True):
            word = prose[start:end].lower()
            if not is_given_name(word) and (word in code or self._is_in_repository(word)):
                masked = f"{masked[:start]}thing{masked[end:]}"
        return may_be_published(masked) and not any(self._roster.find(prose)) and self._passes_screen(prose)

    def allows_code(self, code: str) -> bool:
        # Outside a comment, `@name` is a decorator or a scope.
        undecorated = re.sub(r"(?m)^([-+ ]?[ \t]*)@", r"\1", code)
        return not redact_personal(undecorated, self._roster, is_prose=False).counts and self._passes_screen(code)

    def _passes_screen(self, text: str) -> bool:
        return not exit_code(screen_text(text, "comment", Profile.EVIDENCE, self._project.settings))

    def _grep(self, word: str) -> bool:
        options = ("--quiet", "--ignore-case", "--word-regexp", "--fixed-strings", "-I")
        return self._project.git.ask("grep", *options, "-e", word) is not None
