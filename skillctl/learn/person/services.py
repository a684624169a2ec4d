"""The outside services that a person's material may need, and when they may be used."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from skillctl._core.errors import BadInput, Blocked
from skillctl._core.github import connect
from skillctl._core.repository import Project
from skillctl.learn.person.readers import reviews
from skillctl.model.cache import ReplyCache
from skillctl.model.client import Model
from skillctl.model.connect import open_model, why_no_model


@dataclass(frozen=True)
class Services:
    project: Project
    with_reviews: bool = True
    allow_remote_model: bool = False
    announce: Callable[[str], None] = lambda _: None

    def reviews_of(self, repository: Path) -> list[reviews.Review]:
        github = connect(Project(repository.resolve())) if self.with_reviews else None
        if github is None:
            return []
        try:
            return reviews.fetch(github, self.announce)
        except Blocked as error:
            if not github.token:  # nobody set GitHub up here, and the commits can be read offline
                self.announce(f"Only commits are read, and no reviews: {error}")
                return []
            error.remedy = f"{error.remedy} With --no-reviews, only commits are read.".strip()
            raise

    def vision(self, picture: Path) -> Model:
        """A picture can't be redacted before it is sent, so it leaves the machine only at the user's word."""
        if missing := why_no_model(self.project.settings):
            raise BadInput(str(picture), 1, f"a screenshot needs a vision model, but {missing}", missing.remedy)
        model = open_model(self.project, "person collect")
        if not self.allow_remote_model and not model.config.is_on_this_machine:
            message = f"a screenshot can't be redacted before it goes to {model.config.endpoint}"
            raise BadInput(str(picture), 1, message, "Look it over for secrets, then add --allow-remote-model.")
        return Model(model.config, _NoCache(self.project.root), self.project.settings, model.recorded)


class _NoCache(ReplyCache):
    """A transcription holds other people's words and isn't redacted yet, so it is never stored."""

    def get(self, key: str) -> None:
        return None

    def put(self, key: str, text: str) -> None:
        pass
