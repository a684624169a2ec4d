"""Reading each source of `mine`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from skillctl._core.errors import WrongUsage
from skillctl.cli._shared import output, recording

if TYPE_CHECKING:
    from skillctl._core.repository import Project
    from skillctl.learn.conventions.comments import Comment
    from skillctl.learn.conventions.find import FoundConvention
    from skillctl.learn.mine.log import HistoryScope
    from skillctl.learn.mine.run import MinedHistory

COMMIT, REVIEW, PROMPT = "commit", "review comment", "prompt"


@dataclass(frozen=True)
class Mined:
    """What one source gave."""

    project: "Project"
    history: "MinedHistory"
    unit: str = COMMIT
    """What was read."""
    comments: Sequence["Comment"] = ()
    use_model: bool = False

    def conventions(self) -> Iterator["FoundConvention"]:
        if not self.comments:
            return iter(())
        from skillctl.learn.mine.conventions import mine_conventions

        return mine_conventions(
            self.project,
            self.comments,
            self.history.scan.dropped,
            output.progress,
            output.note,
            from_reviews=self.unit == REVIEW,
            use_model=self.use_model,
        )


def read_history(project: "Project", scope: "HistoryScope") -> Mined:
    from skillctl.learn.mine.run import mine_history

    return Mined(project, mine_history(project, scope, output.progress))


def read_reviews(project: "Project", scope: "HistoryScope", source: Path | None, *, team_only: bool) -> Mined:
    from skillctl.learn.mine.reviews import scan_reviews
    from skillctl.learn.mine.run import clustered
    from skillctl.learn.mine.saved_reviews import scan_saved_reviews

    if source and source.is_dir():
        raise WrongUsage(f"{source} is a directory", "With --reviews, --from takes one JSON file.")
    if source:
        scan = scan_saved_reviews(project, source, scope, output.progress, team_only=team_only)
    else:
        scan = scan_reviews(project, recording.github_of(project), scope, output.progress, team_only=team_only)
    # One comment is enough for a fix, as a person asked for it.
    return Mined(project, clustered(project, scan, scope, min_files=1), REVIEW, scan.comments)


@contextmanager
def read_agent_logs(project: "Project", scope: "HistoryScope", source: Path | None) -> Iterator[Mined]:
    from skillctl.learn.mine.agent_logs.run import mine_agent_logs

    with mine_agent_logs(project, source, scope, output.progress) as logs:
        yield Mined(logs.project, logs.fixes, PROMPT, logs.comments)
