"""Adding and removing imports, in the place and order that a file's language and style call for."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from ast_grep_py import SgNode

from skillctl.skills.fix.imports import formatting
from skillctl.skills.fix.imports.source import Binding, ImportStatement, SourceFile, contains, parent_of, shared_length
from skillctl.skills.fix.parsing import COMMENTS, Span, span_of

_FILE_COMMENT = re.compile(r"^#!|^/// *<|copyright|licen[cs]e|coding[:=]|@(file|flow|jsx|ts-nocheck)|noqa", re.I)
_NEXT_LINE_PRAGMA = re.compile(r"-next-line|@ts-(ignore|expect-error)|(prettier|biome)-ignore")


class EditableFile(SourceFile):
    """A file whose imports can be changed. Each language has a subclass, and edits return the new text."""

    blank_lines_after_imports: ClassVar[int] = 1
    separates_sections: ClassVar[bool] = True

    # What every language defines.

    @abstractmethod
    def render(self, binding: Binding) -> str:
        """Write an import of one binding in the file's style."""

    @abstractmethod
    def is_header(self, node: SgNode) -> bool:
        """Say whether a node at the top of the file must precede the imports."""

    @abstractmethod
    def section(self, binding: Binding) -> int:
        """Rank the section of the import block to which a binding belongs."""

    # What a language may refine.

    def sort_orders(self) -> Sequence[Callable[[Binding], Any]]:
        """List the orders in which the language's formatters put imports."""
        return (lambda binding: binding.module.lower(), lambda binding: binding.module)

    def sorts_as(self, statement: ImportStatement) -> Binding:
        """Return the binding that stands for a statement when imports are sorted."""
        return statement.first

    def merge(self, binding: Binding) -> str | None:
        """Add a binding to an existing statement, if one suits."""
        return None

    # Edits.

    @cached_property
    def block(self) -> list[ImportStatement]:
        """The first run of imports. Later ones follow code, which may need the new import."""
        run = self.statements[:1]
        for statement in self.statements[1:]:
            if not self.is_blank((run[-1].span[1], statement.span[0])):
                break
            run.append(statement)
        # Nothing can be inserted after an import that shares its line with code.
        return [s for s in run if self.is_blank((s.span[1], formatting.line_end(self.text, s.span[1])))]

    def has_comment(self, span: Span) -> bool:
        """Say whether any of a span's lines has a comment."""
        start, end = formatting.whole_lines(self.text, span)
        return any(first < end and start < last for first, last in self.tree.comments)

    def remove(self, binding: Binding) -> str:
        """Remove an import of the binding, unless its line has a comment."""
        statement, node = next((s, node) for s in self.statements for found, node in s.items if found == binding)
        others = [span_of(other) for _, other in statement.items if span_of(other) != span_of(node)]
        if not others:
            return self.text if self.has_comment(statement.span) else formatting.delete_lines(self.text, statement.span)
        # Braces that would be left empty go too.
        while not any(contains(span_of(parent_of(node)), other) for other in others):
            node = parent_of(node)
        return self.text if self.has_comment(span_of(node)) else formatting.delete_element(self.text, node)

    def add(self, binding: Binding) -> str:
        """Import a binding."""
        uses = self.uses(binding.name)
        if self.block and not (uses and span_of(uses[0]) < self.block[0].span):
            return self.merge(binding) or self.insert_among(self.block, binding, self.render(binding))
        return self.insert_first(self.render(binding))

    def insert_first(self, line: str) -> str:
        """Start an import block after the file's header."""
        position = 0
        has_header = False
        for node in self.tree.root.children():
            if self.is_header(node):
                position, has_header = formatting.whole_lines(self.text, span_of(node))[1], True
                end = span_of(node)[1]
                if not self.is_blank((end, position)):  # Code on the header's line may need the import.
                    code = len(self.text) - len(self.text[end:].lstrip("; \t"))
                    return self.with_text(formatting.splice(self.text, (end, code), "\n")).insert_first(line)
            elif node.is_named() and node.kind() not in {*COMMENTS, "hash_bang_line"}:
                if not has_header:
                    position = self.start_with_comments(node)
                    above = self.text[:position].rstrip()
                    position = formatting.line_end(self.text, len(above)) if above.strip("\ufeff") else position
                break
        position = max(position, formatting.line_start(self.text, 0))
        rest = self.text[position:]
        blank_lines = rest[: len(rest) - len(rest.lstrip())].count("\n")
        starts_definition = re.match(r"\s*(#.*\s*)*(@|(async )?def |class )", rest)
        wanted = self.blank_lines_after_imports if starts_definition else int(bool(rest.strip()))
        above = "\n" if self.text[:position].strip("\ufeff \t\r\n") else ""
        return formatting.insert_lines(self.text, position, above + line + "\n" * max(0, wanted - blank_lines))

    def insert_among(self, entries: Sequence[ImportStatement], binding: Binding, line: str) -> str:
        """Insert a line in the group of imports that suits it, or in a new group."""
        groups = self._split_at_blank_lines(entries)
        section = self.section(binding)
        line = formatting.indent_at(self.text, entries[0].span[0]) + line

        def kinship(entry: ImportStatement) -> tuple[bool, int]:
            paths = [re.split(r"[./:]+", found.module) for found in (entry.first, binding)]
            return self.section(entry.first) == section, shared_length(*paths)

        def fit(group: list[ImportStatement]) -> tuple[tuple[bool, int], bool, int]:
            is_pure = all(self.section(entry.first) == section for entry in group)
            return max(map(kinship, group)), is_pure, len(group)

        group = max(groups, key=fit)
        peers = [entry for entry in group if self.section(entry.first) == section]
        is_mixed = any(len({self.section(entry.first) for entry in group}) > 1 for group in groups)
        # A file that keeps its sections in one group has no place for a new one, but `__future__` must come first.
        if not peers and (len(groups) > 1 or not is_mixed or section < 0):
            gap = "\n" if len(groups) > 1 or self.separates_sections else ""
            if earlier := [group for group in groups if self.section(group[0].first) < section]:
                return self._insert_after(earlier[-1][-1], gap + line)
            return self._insert_before(entries[0], line + gap)
        # A group may be sorted as a whole, or section by section.
        for neighbours in filter(None, (group, peers) if self.separates_sections else (peers,)):
            index = formatting.sorted_position(list(map(self.sorts_as, neighbours)), binding, self.sort_orders())
            if index == 0:
                return self._insert_before(neighbours[0], line)
            if index is not None:
                return self._insert_after(neighbours[index - 1], line)
        return self._insert_after(max(reversed(group), key=kinship), line)

    def _split_at_blank_lines(self, entries: Sequence[ImportStatement]) -> list[list[ImportStatement]]:
        groups = [[entries[0]]]
        for entry in entries[1:]:
            if re.search(r"\n\s*\n", self.text[groups[-1][-1].span[1] : entry.span[0]]):
                groups.append([])
            groups[-1].append(entry)
        return groups

    def _insert_before(self, entry: ImportStatement, line: str) -> str:
        return formatting.insert_lines(self.text, self.start_with_comments(entry.node, is_import=True), line)

    def _insert_after(self, entry: ImportStatement, line: str) -> str:
        return formatting.insert_lines(self.text, formatting.line_end(self.text, entry.span[1]), line)

    def start_with_comments(self, node: SgNode, is_import: bool = False) -> int:
        """Return the start of a node's line, or of the comments right above that are about it."""
        starts = [self.statement_span(node)[0]]
        comments: list[str] = []
        for start, end in reversed(self.tree.comments):
            if end > starts[-1]:
                continue
            is_adjacent = re.fullmatch(r"[ \t\r]*\n[ \t]*", self.text[end : starts[-1]])
            if not is_adjacent or not formatting.starts_line(self.text, start) or self.text.startswith("//!", start):
                break
            starts.append(start)
            comments.append(self.text[start:end])
        opens_file = not self.text[: starts[-1]].strip("\ufeff \t\r\n")
        if any(map(_FILE_COMMENT.search, comments)) or (opens_file and is_import):
            # These comments are about the file, except for a last one that clearly isn't.
            last = comments[0] if comments else ""
            is_doc = last.startswith("/**") and not is_import and not _FILE_COMMENT.search(last)
            starts = starts[: 2 if is_doc or _NEXT_LINE_PRAGMA.search(last) else 1]
        return formatting.line_start(self.text, starts[-1])
