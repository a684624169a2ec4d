"""From the paths that the user names to sources, each with the reader for its format."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from skillctl._core import limits
from skillctl._core.documents.read import SUFFIXES as DOCUMENT_SUFFIXES
from skillctl._core.errors import BadInput, Blocked, Refused, SkillctlError
from skillctl._core.github import connect
from skillctl._core.repository import Project
from skillctl.learn.advice.privacy import AI_SENDER, require_no_agent_log
from skillctl.learn.person.messages import Message, ReadContext
from skillctl.learn.person.readers import (
    commits,
    documents,
    feishu,
    mail,
    reviews,
    screenshots,
    slack,
    subtitles,
    whatsapp,
)
from skillctl.model.cache import ReplyCache
from skillctl.model.client import Model
from skillctl.model.connect import open_model, why_no_model

_SAMPLE_BYTES = 64 * 1024
_FIRST_LINES = 8
_MAX_COMPRESSION = 100
_MAIL_HEADERS = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?From:.*@", re.IGNORECASE)
_KNOWN = (
    "Known: a git repository, GitHub reviews, a Slack export, Feishu JSON or text, mbox, eml, WhatsApp text, "
    "VTT, SRT, Markdown, text, HTML, PDF, .docx, and screenshots."
)


@dataclass(frozen=True)
class TraceSource:
    path: Path
    format: str
    read: Callable[[ReadContext], Iterable[Message]]
    """Called once to learn who speaks, and again for the text."""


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
        """Open the model that reads a picture.

        A picture can't be redacted before it is sent, so it leaves the machine only at the user's word.
        """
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


def find_sources(path: Path, services: Services) -> Iterator[TraceSource | SkillctlError]:
    """Find the readable sources at a path.

    A file that is refused, or of unknown format, is given as its error, as the rest can still be read.
    """
    try:
        yield from _sources_at(path, services)
    except (BadInput, Refused) as error:
        yield error


def _sources_at(path: Path, services: Services) -> Iterator[TraceSource | SkillctlError]:
    if not path.is_dir():
        yield from _in_zip(path) if path.suffix.lower() == ".zip" else [_file_source(path, services)]
    elif commits.is_repository(path):
        yield TraceSource(path, "commits", partial(commits.read, path))
        if fetched := services.reviews_of(path):
            yield TraceSource(path, "reviews", partial(reviews.read, fetched))
    elif slack.is_export(path):
        yield TraceSource(path, "slack", partial(slack.read_export, path))
    else:
        for entry in sorted(path.iterdir()):
            if not entry.name.startswith(".") and not entry.is_symlink():
                yield from find_sources(entry, services)


def _file_source(file: Path, services: Services) -> TraceSource:
    suffix = file.suffix.lower()
    if suffix in screenshots.MEDIA_TYPES:
        transcribed = cache(lambda: screenshots.transcribe(file, services.vision(file)))
        return TraceSource(file, "screenshot", lambda _: transcribed())
    with file.open("rb") as stream:
        sample = stream.read(_SAMPLE_BYTES).decode("utf-8-sig", errors="replace")
    sample = re.sub(r"\r\n?", "\n", sample)
    known = _recognised(sample, suffix) if sample.strip() else None
    if known is None:
        require_no_agent_log(sample, str(file))
        raise BadInput(str(file), 1, _why_unknown(sample, suffix), _KNOWN)
    return TraceSource(file, known[0], partial(known[1], file))


def _recognised(sample: str, suffix: str) -> tuple[str, Callable[[Path, ReadContext], Iterable[Message]]] | None:
    """Detect a file's format, by content first, as exports are often renamed."""
    lines = [line.strip() for line in sample.split("\n") if line.strip()][:_FIRST_LINES]
    if re.match(r"From \S+ .*\n[\w-]+:", sample):
        return "mail", mail.read_mbox
    if suffix == ".eml" or (suffix not in DOCUMENT_SUFFIXES and _MAIL_HEADERS.match(sample)):
        return "mail", mail.read_eml
    if re.match(r"\s*(WEBVTT|\d+\s*\n[\d:,.]+ --> )", sample):
        return "subtitles", subtitles.read
    if any(map(whatsapp.HEAD.fullmatch, lines[:3])):
        return "whatsapp", whatsapp.read
    if re.match(r'\s*(\[\s*)?\{\s*"', sample):
        return _recognised_json(sample)
    shapes = feishu.TEXT_SHAPES[:1] if suffix == ".md" else feishu.TEXT_SHAPES
    if any(shape.fullmatch(line) for shape in shapes for line in lines[: 1 if suffix == ".md" else None]):
        return "feishu", feishu.read_text
    return ("document", documents.read) if suffix in DOCUMENT_SUFFIXES else None


def _recognised_json(sample: str) -> tuple[str, Callable[[Path, ReadContext], Iterable[Message]]] | None:
    if '"diff_hunk"' in sample or ('"login"' in sample and '"body"' in sample):
        return "reviews", reviews.read_saved
    if re.search(r'"ts"\s*:\s*"\d+\.\d+"', sample):
        return "slack", slack.read_day
    return ("feishu", feishu.read_json) if feishu.AUTHOR_KEY.search(sample) and not AI_SENDER.search(sample) else None


def _why_unknown(sample: str, suffix: str) -> str:
    if not sample.strip():
        return "the file is empty"
    if "\0" in sample:
        return "the file is not UTF-8 text, nor of a known format"
    if suffix == ".json" and not sample.lstrip().startswith(("[", "{")):
        return "the file doesn't start as JSON does, with [ or {"
    return "the format is unknown"


def _in_zip(file: Path) -> list[TraceSource]:
    """Read in place: nothing is unpacked to disk."""
    try:
        root = zipfile.Path(file)
    except zipfile.BadZipFile:
        raise BadInput(str(file), 1, "the zip file is damaged", "Download it again.") from None
    if any(_is_bomb(entry) for entry in root.root.infolist()):
        message = f"a file in the zip unpacks to more than {_MAX_COMPRESSION} times its size"
        raise BadInput(str(file), 1, message, "If you trust it, unpack it first.")
    entries = list(root.iterdir())
    for directory in (root, *(entry for entry in entries if entry.is_dir())):
        if slack.is_export(directory):
            return [TraceSource(file, "slack", partial(slack.read_export, directory))]
    chats = [entry for entry in entries if re.fullmatch(r"_chat\.txt|.*WhatsApp.*\.txt", entry.name)]
    if not chats:
        if (log := root / "conversations.json").exists():
            with log.open("rb") as stream:
                require_no_agent_log(stream.read(_SAMPLE_BYTES).decode(errors="replace"), str(file))
        raise BadInput(str(file), 1, "the format is unknown: this is no Slack or WhatsApp export", "Unpack it first.")
    return [TraceSource(file, "whatsapp", partial(whatsapp.read, chat)) for chat in chats]


def _is_bomb(entry: zipfile.ZipInfo) -> bool:
    return entry.file_size > max(limits.FILE_BYTES, _MAX_COMPRESSION * entry.compress_size)
