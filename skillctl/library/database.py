"""The compressed library in SQLite: macros, each skill's own text and uses, and the residual buffer."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skillctl._core.errors import SkillctlError
from skillctl.library.analysis import SkillAnalysis, checksum
from skillctl.library.macro import Macro, MacroTemplate, TemplateField, Use, compressed, expanded, own_text
from skillctl.library.sources import Encoding, decode, references_stamp
from skillctl.skills.sections.edges import Edge
from skillctl.skills.tokens import count_tokens

FORMAT = 1
_TABLES = Path(__file__).with_name("tables.sql")
_BUSY_SECONDS = 600
_FEWEST_BUFFERED_TOKENS = 16  # a bare heading would make every skill a neighbour of every other
_MOST_NEIGHBOURS = 16


class DamagedStore(SkillctlError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"the store is damaged: {cause}", "Run `skillctl compress` to build it again.")


@contextmanager
def as_damage() -> Iterator[None]:
    """Raise SQLite's failures as a damaged store."""
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise DamagedStore(error) from None


@dataclass(frozen=True)
class Totals:
    skills: int
    macros: int
    tokens_before: int
    tokens_after: int
    """Each skill's own text, references and slot values, and each macro's body once."""

    @property
    def ratio(self) -> float:
        return self.tokens_before / self.tokens_after if self.tokens_after else 1.0


@dataclass(frozen=True)
class StoredSkill:
    """A skill, expanded."""

    directory: str
    stamp: str
    checksum: str
    name: str
    description: str
    text: str
    data: bytes
    ends: tuple[int, ...]
    """Where each of its sections ends, once the store is mined."""
    uses: tuple[Use, ...]


class Database:
    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        if read_only:
            address = f"{path.absolute().as_uri()}?mode=ro"
            self.connection = sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True, check_same_thread=False)
        else:
            self.connection = sqlite3.connect(path, timeout=_BUSY_SECONDS)
        self._run = self.connection.execute
        self._macros: dict[str, Macro] = {}
        if create:
            # Nothing reads this file until it is whole and renamed.
            self.connection.executescript(f"PRAGMA journal_mode = OFF; {_TABLES.read_text(encoding='utf-8')}")
            self._run(f"PRAGMA user_version = {FORMAT}")

    def close(self) -> None:
        self.connection.close()

    def check_format(self) -> None:
        (number,) = self._run("PRAGMA user_version").fetchone()
        if number > FORMAT and self.fact("release"):
            raise SkillctlError(f"store format {number} is newer than this release reads", "Upgrade skillctl.")
        if number != FORMAT:
            raise DamagedStore("it is not a skillctl store")

    def fact(self, key: str) -> Any:
        row = self._run("SELECT value FROM facts WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def set_facts(self, **facts: object) -> None:
        for key, value in facts.items():
            self._run("INSERT OR REPLACE INTO facts VALUES (?, ?)", (key, json.dumps(value)))

    @property
    def is_mined(self) -> bool:
        """Whether macros were looked for. Until then the store only holds and searches the skills."""
        return self.fact("mined") is not False

    def totals(self) -> Totals:
        skills, before, after = self._run("SELECT count(*), total(tokens), total(tokens_after) FROM skills").fetchone()
        macros, bodies = self._run("SELECT count(*), total(tokens) FROM macros").fetchone()
        return Totals(skills, macros, int(before), int(after + bodies))

    def stamps(self) -> dict[str, str]:
        return dict(self._run("SELECT folder, stamp FROM skills ORDER BY folder"))

    def problems(self) -> dict[str, str]:
        return dict(self._run("SELECT folder, problem FROM skills WHERE problem != '' ORDER BY folder"))

    def restamp(self, directory: str, data: bytes, stamp: str) -> bool:
        """Note a new stamp if the store holds these very bytes, and the files that they reference are unchanged."""
        row = self._run(
            "SELECT stamp FROM skills WHERE folder = ? AND checksum = ?", (directory, checksum(data))
        ).fetchone()
        if row is None or references_stamp(row[0]) != references_stamp(stamp):
            return False
        self._run("UPDATE skills SET stamp = ? WHERE folder = ?", (stamp, directory))
        return True

    def has_skill(self, directory: str) -> bool:
        return directory.isprintable() and bool(
            self._run("SELECT 1 FROM skills WHERE folder = ?", (directory,)).fetchone()
        )

    def skill(self, directory: str) -> StoredSkill:
        query = "SELECT stamp, checksum, body FROM skills JOIN bodies ON skill = id WHERE folder = ?"
        try:
            stamp, wanted, body = self._run(query, (directory,)).fetchone()
            name, description, encoding, ends, own, rows = json.loads(body)
            uses = tuple(Use(*row)._replace(values=tuple(row[-1])) for row in rows)
            text = expanded(own, uses, {use.macro: self.macro(use.macro) for use in uses})
            data = Encoding(*encoding).restore(text)
        except (TypeError, ValueError, LookupError):
            raise DamagedStore(f"the record of {directory} is unreadable") from None
        if checksum(data) != wanted:
            raise DamagedStore(f"{directory} no longer expands to what was stored")
        return StoredSkill(directory, stamp, wanted, name, description, text, data, tuple(ends), uses)

    def add_skill(self, skill: SkillAnalysis, uses: Iterable[Use]) -> None:
        ordered = sorted(uses, key=lambda use: use.start)
        text, encoding = decode(skill.data)
        own = own_text(text, ordered)
        after = count_tokens(compressed(own, ordered)) if ordered else skill.tokens
        row = (skill.directory, skill.stamp, checksum(skill.data), skill.tokens, after, skill.problem)
        number = self._run("INSERT INTO skills VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
        ends = [node.end for node in skill.nodes]
        body = json.dumps([skill.name, skill.description, (encoding.bom, encoding.crlf), ends, own, ordered])
        self._run("INSERT INTO bodies VALUES (?, ?)", (number, body))
        self.connection.executemany("INSERT OR IGNORE INTO uses VALUES (?, ?)", [(number, u.macro) for u in ordered])
        waiting = [(number, shape) for shape in _residual_shapes(skill, ordered)]
        self.connection.executemany("INSERT INTO residuals VALUES (?, ?)", waiting)

    def remove_skill(self, directory: str) -> set[str]:
        """Remove a skill, and return the macros that it used."""
        row = self._run("SELECT id FROM skills WHERE folder = ?", (directory,)).fetchone()
        if row is None:
            return set()
        used = {macro for (macro,) in self._run("SELECT macro FROM uses WHERE skill = ?", row)}
        for table, column in (("bodies", "skill"), ("uses", "skill"), ("residuals", "skill"), ("skills", "id")):
            self._run(f"DELETE FROM {table} WHERE {column} = ?", row)
        return used

    def neighbours(self, skill: SkillAnalysis, uses: Sequence[Use]) -> set[str]:
        """Find skills whose sections wait in the residual buffer for the support that this one would give."""
        query = "SELECT folder FROM residuals JOIN skills ON skill = id WHERE shape = ? LIMIT ?"
        shapes = _residual_shapes(skill, uses)
        return {directory for shape in shapes for (directory,) in self._run(query, (shape, _MOST_NEIGHBOURS))}

    def macro_ids(self) -> list[str]:
        return [identity for (identity,) in self._run("SELECT id FROM macros ORDER BY id")]

    def macro(self, identity: str) -> Macro:
        if identity not in self._macros:
            query = "SELECT body FROM macro_bodies WHERE macro = ?"
            try:
                (body,) = self._run(query, (identity,)).fetchone()
                title, shapes, roles, rows, fixed, fields = json.loads(body)
                template = MacroTemplate(tuple(fixed), tuple(TemplateField(*field) for field in fields))
            except (TypeError, ValueError):
                raise DamagedStore(f"the record of macro {identity} is unreadable") from None
            edges = tuple(Edge(*row) for row in rows)
            self._macros[identity] = Macro(identity, title, tuple(shapes), tuple(roles), edges, template)
        return self._macros[identity]

    def macros_starting_with(self, shapes: Collection[int]) -> Iterator[Macro]:
        for shape in shapes:
            for (identity,) in self._run("SELECT id FROM macros WHERE first_shape = ?", (shape,)).fetchall():
                yield self.macro(identity)

    def add_macro(self, macro: Macro) -> None:
        template = macro.template
        body = json.dumps([macro.title, macro.shapes, macro.roles, macro.edges, template.fixed, template.fields])
        self._run("INSERT INTO macros VALUES (?, ?, ?)", (macro.id, macro.shapes[0], count_tokens(template.text)))
        self._run("INSERT INTO macro_bodies VALUES (?, ?)", (macro.id, body))

    def remove_macro(self, identity: str) -> None:
        self._run("DELETE FROM macros WHERE id = ?", (identity,))
        self._run("DELETE FROM macro_bodies WHERE macro = ?", (identity,))
        self._macros.pop(identity, None)

    def users(self, macro: str, most: int = -1) -> list[str]:
        query = "SELECT folder FROM uses JOIN skills ON skill = id WHERE macro = ? LIMIT ?"
        return sorted(directory for (directory,) in self._run(query, (macro, most)))


def _residual_shapes(skill: SkillAnalysis, uses: Sequence[Use]) -> set[int]:
    covered = {index for use in uses for index in use.sections}
    free = (node for index, node in enumerate(skill.nodes) if index not in covered)
    buffered = [node for node in free if node.tokens >= _FEWEST_BUFFERED_TOKENS and not node.is_unverified]
    return {shape for node in buffered for shape in node.shapes}
