"""The smallest sufficient context for a task."""

from dataclasses import asdict, dataclass
from functools import partial

from skillctl._core.errors import WrongUsage
from skillctl.library.compress.feedback import kind_of
from skillctl.library.database import Database
from skillctl.library.library import Library
from skillctl.library.search.excerpts import SectionExcerpt, render
from skillctl.library.search.index import Index
from skillctl.library.search.query import anchor
from skillctl.library.search.ranking import rank
from skillctl.library.search.relevance import contributors, is_relevant
from skillctl.library.search.select import Method, hydrate
from skillctl.skills.tokens import count_tokens

DEFAULT_BUDGET = 2300
NOTHING = "No skill in the library is relevant to this task.\n"
_RANKED = 10
_IN_FULL = Method()


@dataclass(frozen=True)
class Cited:
    skill: str
    lines: tuple[int, int]
    """The first and the last, from 1."""
    role: str
    title: str


@dataclass(frozen=True)
class Served:
    """A macro in a context."""

    id: str
    skill: str
    lines: tuple[int, int]
    level: str


@dataclass(frozen=True)
class Context:
    text: str
    tokens: int
    """Of all of `text`."""
    budget: int
    budget_exceeded: bool = False
    kind: str = ""
    """The kind of task, to give with feedback."""
    ranking: tuple[str, ...] = ()
    sections: tuple[Cited, ...] = ()
    macros: tuple[Served, ...] = ()

    def as_json(self) -> dict[str, object]:
        return asdict(self)


def build_context(
    library: Library, task: str, budget: int | None = None, kind: str | None = None, method: Method = _IN_FULL
) -> Context:
    """From the store as it is: call `library.refresh()` first. The kind of task defaults to its best skill's name."""
    if not task.strip():
        raise WrongUsage("the task is empty", "Say what is to be done.")
    if budget is None:
        settings = library.project.settings.section("library") if library.project else {}
        budget = int(settings.get("budget", DEFAULT_BUDGET))
    if budget < 1:
        raise WrongUsage("the budget must be at least 1 token", "Leave it out for the default.")
    return library.read(partial(_build, library, task, budget, kind, method))


def _build(library: Library, task: str, budget: int, kind: str | None, method: Method, database: Database) -> Context:
    index = Index(library.store.index_path(database))
    anchors = anchor(task, index)
    hits = rank(anchors, index, database, sections=method.sections)
    if not any(is_relevant(hit, anchors, index.size) for hit in hits[:3]):
        return Context(NOTHING, count_tokens(NOTHING), budget)
    kind = kind_of(kind or hits[0].skill.name)
    floor = partial(library.evidence().floor, kind=kind)
    excerpts = hydrate(contributors(hits, anchors), anchors, budget, floor, method)
    text = "".join(render(excerpts, macros=method.macros))
    if is_exceeded := count_tokens(text) > budget:
        text = (
            f"[The budget of {budget} tokens was exceeded: no operation fits it together with its preconditions, "
            f"prohibitions and verifier, so this is the whole skill.]\n{text}"
        )
    ranking = tuple(hit.skill.folder for hit in hits[:_RANKED])
    return Context(text, count_tokens(text), budget, is_exceeded, kind, ranking, _cited(excerpts), _served(excerpts))


def _cited(excerpts: list[SectionExcerpt]) -> tuple[Cited, ...]:
    return tuple(Cited(e.skill.folder, s.lines, s.role, s.title) for e in excerpts for s in e.sections)


def _served(excerpts: list[SectionExcerpt]) -> tuple[Served, ...]:
    return tuple(Served(use.macro, e.skill.folder, e.lines(use), str(e.level(use))) for e in excerpts for use in e.uses)
