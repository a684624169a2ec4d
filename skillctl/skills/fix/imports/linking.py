"""Add and remove the imports that go with a codemod's edits, check them, and learn them from examples."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from ast_grep_py import SgNode

from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.imports import formatting
from skillctl.skills.fix.imports.editing import EditableFile
from skillctl.skills.fix.imports.go import GoFile
from skillctl.skills.fix.imports.java import JavaFile
from skillctl.skills.fix.imports.javascript import JavaScriptFile
from skillctl.skills.fix.imports.python import PythonFile
from skillctl.skills.fix.imports.rust import RustFile
from skillctl.skills.fix.imports.source import Binding
from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.parsing import Span, parse

_FILE_TYPES: dict[str, type[EditableFile]] = {
    "go": GoFile,
    "java": JavaFile,
    "javascript": JavaScriptFile,
    "python": PythonFile,
    "rust": RustFile,
    "tsx": JavaScriptFile,
    "typescript": JavaScriptFile,
}


@dataclass(frozen=True)
class Imports:
    """The imports that a rule carries."""

    add: tuple[str, ...] = ()
    """Whole import statements. For Go, quoted paths with an optional alias."""
    remove: tuple[str, ...] = ()
    """Names. For Go, package names or paths."""
    written_in: str | None = None
    """The file from which the relative imports in `add` start."""


def link_imports(path: str, before: str, edited: str, wanted: Sequence[Imports], written: str) -> str:
    """Add the imports that the edited text needs, and remove those that it no longer uses.

    `written` is the text that the edits wrote. Raises `CannotFix` if a name can't get the meaning that they intend.
    """
    if before == edited and not written:
        return edited
    old, file = _read(path, before), _read(path, edited)
    if not old or not file or not (file.unused_is_error or any(imports.add or imports.remove for imports in wanted)):
        return edited
    errors = len(file.tree.errors)
    removable = {name.strip('"') for imports in wanted for name in imports.remove}
    # Adding comes first, so that the imports that are about to go still show the file's style and layout.
    for binding in _additions(file, wanted):
        file = _link(file, old, binding, removable, written)
    for binding in list(file.bindings):
        if _is_obsolete(file, old, binding, removable):
            file = file.with_text(file.remove(binding))
    if len(file.tree.errors) > errors:
        raise CannotFix("changing its imports would add a syntax error")
    return file.text


def broken_import(path: str, before: str, after: str) -> str | None:
    """Describe how a change breaks the file's imports, or return None if it doesn't."""
    old, new = _read(path, before), _read(path, after)
    return next(_breakages(old, new), None) if old and new and before != after else None


def newly_unbound(path: str, before: str, after: str) -> set[str]:
    """Find the names that a change brings into use although the file neither imports nor defines them."""
    old, new = _read(path, before), _read(path, after)
    if not old or not new:
        return set()
    # Comparing counts first saves resolving every name in the file.
    names = (
        name for name in new.names_needing_import() if len(new.identifiers[name]) != len(old.identifiers.get(name, ()))
    )
    return {name for name in names if new.is_unbound(name) and not old.is_unbound(name)}


def import_set(path: str, text: str) -> frozenset[Hashable]:
    """Return what the top-level imports bind, whatever their order, grouping and layout."""
    file = _read(path, text)
    return frozenset(file.bindings if file else ())


def import_spans(path: str, text: str) -> list[Span]:
    """Return where the top-level import statements are."""
    file = _read(path, text)
    return [statement.span for statement in file.statements] if file else []


def infer_imports(path: str, before: str, after: str, written: str, erased: str) -> Imports:
    """Work out a rule's imports from one example of its fix, in which edits replaced `erased` with `written`."""
    old, new = _read(path, before), _read(path, after)
    if not old or not new:
        return Imports()
    added = [binding for binding in new.bindings if _is_used_in(new, binding.name, written)]
    # A name that now comes from elsewhere counts as removed, which lets the rule replace its import.
    moved = {b.name for b in old.bindings for other in added if b.name == other.name and not new.is_same(b, other)}
    moved -= {binding.name for binding in old.bindings if binding in new.bindings}
    # A name that the old code used too is no business of the rule.
    added = [b for b in added if b.name in moved or not _is_used_in(old, b.name, erased)]
    removed = [
        binding.name
        for binding in old.bindings
        if _is_used_in(old, binding.name, erased)
        if binding.name in moved or not _is_used_in(new, binding.name, written)
    ]
    return Imports(
        add=tuple(dict.fromkeys(map(new.render, added))),
        remove=tuple(dict.fromkeys(removed)),
        written_in=path if any(map(new.is_relative, added)) else None,
    )


@lru_cache(maxsize=64)  # each learner asks this of the same receipts
def with_imports_of(path: str, before: str, after: str) -> str:
    """Return `after` with the top-level imports of `before`, and the blank lines around them, in place of its own."""
    old, new = _read(path, before), _read(path, after)
    if not old or not new:
        return after
    old_gaps, old_lines = _split_at_code(old)
    new_gaps, new_lines = _split_at_code(new)
    gaps = [_blank_tail(gap) for gap in new_gaps]
    matcher = SequenceMatcher(None, old_lines, new_lines)
    pairs = [(i + n, j + n) for i, j, size in matcher.get_matching_blocks() for n in range(size)]
    old_start = new_start = 0
    # Between two lines that the texts share, pair the gaps that hold imports.
    for old_end, new_end in [*pairs, (len(old_lines), len(new_lines))]:
        sources = [i for i in range(old_start, old_end + 1) if old_gaps[i].strip()]
        targets = [j for j in range(new_start, new_end + 1) if new_gaps[j].strip()]
        for j in targets:
            old_gap = old_gaps[min(old_start + j - new_start, old_end)]
            gaps[j] = gaps[j] if old_gap.strip() else old_gap
        for i in sources:
            level = min(new_start + i - old_start, new_end)
            j = min(((abs(target - level), target) for target in targets), default=(0, level))[1]
            gaps[j] = (gaps[j] if gaps[j].strip() else "") + old_gaps[i]
        old_start, new_start = old_end + 1, new_end + 1
    mark = after[: formatting.line_start(after, 0)]
    pieces = [piece for pair in zip(gaps, [*new_lines, ""], strict=True) for piece in pair if piece]
    return mark + "".join(p if p.endswith("\n") else f"{p}\n" for p in pieces[:-1]) + "".join(pieces[-1:])


@lru_cache(maxsize=64)  # as many as there are cached syntax trees
def _read(path: str, text: str) -> EditableFile | None:
    language = language_of(path) or ""
    return _FILE_TYPES[language](path, language, text) if language in _FILE_TYPES else None


def _additions(file: EditableFile, wanted: Sequence[Imports]) -> list[Binding]:
    """Parse the rules' `add` entries into bindings as this file would write them."""
    found = []
    for imports in wanted:
        for entry in imports.add:
            if not (bindings := file.read_entry(entry)):
                raise CannotFix(f"the rule's `{entry}` is not an import in this file's language")
            origin = imports.written_in
            found += [file.rebase(b, origin) if origin and file.is_relative(b) else b for b in bindings]
    return list(dict.fromkeys(found))


def _link(file: EditableFile, old: EditableFile, binding: Binding, removable: set[str], written: str) -> EditableFile:
    """Import one binding if the file needs it."""
    name = binding.root
    if not name:  # There is no name to look for, so the rule's word is enough.
        is_present = any(not found.name and file.is_same(found, binding) for found in file.bindings)
        return file if is_present or file.is_self_import(binding) else file.with_text(file.add(binding))
    free, shadowed = file.resolve(name)
    old_free, old_shadowed = old.resolve(name)
    if _new_uses(file, shadowed, old, old_shadowed) and not file.is_defined_here(binding):
        raise CannotFix(f"a local `{name}` hides the import that the edit needs")
    if not file.is_used(binding.name):
        return file
    new_uses = _new_uses(file, free, old, old_free)
    for use in new_uses:
        if obstacle := file.obstacle(use):
            raise CannotFix(obstacle)
    if not (new_uses or _occurs(name, written) or file.is_unbound(name)):
        return file  # The name is only in code that the edits didn't touch.
    if file.is_defined_at_top(name):
        if file.is_defined_here(binding):
            return file
        raise CannotFix(f"`{name}` is already defined in the file, so it can't be imported")
    if file.is_self_import(binding):
        raise CannotFix(f"the edit needs `{name}` from {binding.module}, which is the file's own module")
    if _conflicts(file, binding):
        return _replace(file, binding, removable, written)
    return file.with_text(file.add(binding)) if _is_missing(file, old, binding) else file


def _replace(file: EditableFile, binding: Binding, removable: set[str], written: str) -> EditableFile:
    """Import a binding in place of the others of its name, or raise `CannotFix` if they must stay."""
    linked = file if file.is_implicit(binding) else file.with_text(file.add(binding))
    for found in _conflicts(file, binding):
        text = linked.remove(found)
        if text == linked.text or not _may_replace(file, found, binding, removable, written):
            raise CannotFix(
                f"`{found.root}` is already imported from {found.module}, and the edit needs {binding.module}"
            )
        linked = linked.with_text(text)
    return linked


def _conflicts(file: EditableFile, binding: Binding) -> list[Binding]:
    """List the imports that give the binding's name another meaning."""
    same_name = [] if binding in file.bindings else [found for found in file.bindings if found.root == binding.root]
    return [found for found in same_name if not file.is_same(found, binding) or file.is_too_weak(found, binding)]


def _may_replace(file: EditableFile, found: Binding, binding: Binding, removable: set[str], written: str) -> bool:
    """Say whether an import can give way to another of the same name without changing what untouched code means."""
    if file.is_same(found, binding):
        return True
    is_rewritten = all(_occurs(file.with_member(use), written) for use in file.uses(found.root))
    return is_rewritten and _is_listed(found, removable) and not file.is_pinned(found)


def _is_missing(file: EditableFile, old: EditableFile, binding: Binding) -> bool:
    """Say whether some use of the binding's name has no import yet."""
    uses = file.uses(binding.name)
    for use in _new_uses(file, uses, old, old.uses(binding.name)):
        if (nested := file.nested_imports(use)) and not any(file.is_same(found, binding) for found in nested):
            raise CannotFix(f"`{binding.root}` is already imported from {nested[0].module}")
    if any(found.name == binding.name for found in file.bindings) or file.is_implicit(binding):
        return False
    if not uses:  # It is only mentioned, as in a string annotation.
        return not any(found.name == binding.name for s in file.all_statements for found, _ in s.items)
    return any(binding.name not in (found.name for found in file.nested_imports(use)) for use in uses)


def _new_uses(file: EditableFile, uses: list[SgNode], old: EditableFile, old_uses: list[SgNode]) -> list[SgNode]:
    """Pick the uses that the edits wrote: those of a member that is used more often, on lines that changed."""
    grown = Counter(map(file.with_member, uses)) - Counter(map(old.with_member, old_uses))
    if not grown:
        return []
    lines = file.text.split("\n")
    changed = Counter(lines) - Counter(old.text.split("\n"))
    return [use for use in uses if file.with_member(use) in grown and lines[use.range().start.line] in changed]


def _is_listed(binding: Binding, removable: set[str]) -> bool:
    is_path = not binding.member and binding.module in removable
    return is_path or binding.name in removable or binding.root in removable


def _is_obsolete(file: EditableFile, old: EditableFile, binding: Binding, removable: set[str]) -> bool:
    """Say whether an import should go, now that the edits are made."""
    is_listed = _is_listed(binding, removable)
    if not binding.name or not (is_listed or file.unused_is_error) or file.is_pinned(binding):
        return False
    # `import a.b` also serves `a.c`, unless another import does.
    is_shared = any(found.name == binding.root for found in file.bindings)
    if file.is_used(binding.name if is_shared else binding.root):
        return False
    return old.is_used(binding.root) or (is_listed and not file.may_be_used_unnamed(binding))


def _breakages(old: EditableFile, new: EditableFile) -> Iterator[str]:
    for binding in old.bindings:
        if binding.name and new.is_unbound(binding.root) and not new.is_implicit(binding):
            yield f"`{binding.root}` is still used, but no longer imported"
    for name in _imported_twice(new) - _imported_twice(old):
        yield f"`{name}` is imported twice"
    for binding in new.bindings if new.unused_is_error else ():
        if binding.name and not new.is_pinned(binding) and not new.is_used(binding.name):
            is_new = binding not in old.bindings and not new.may_be_used_unnamed(binding)
            if is_new or old.is_used(binding.name):
                yield f"`{binding.name}` is imported, but not used"


def _imported_twice(file: EditableFile) -> Counter[str]:
    """Count the surplus imports of each name."""
    names = Counter(
        # Java's static imports may overload a method.
        (binding.name, binding.module if binding.modifier == "static" else "")
        for statement in file.statements
        if not file.text.startswith("#[cfg", statement.span[0])
        for binding, _ in statement.items
        if binding.name
    )
    return Counter({name: count - 1 for (name, _), count in names.items() if count > 1})


def _occurrences(name: str, code: str) -> Iterator[re.Match[str]]:
    """Find a name in a fragment of code, other than as a member of something else."""
    return re.finditer(rf"(?<![\w$])(?<![^.]\.)(?<!^\.)(?<!::){re.escape(name)}(?![\w$])", code)


def _occurs(name: str, code: str) -> bool:
    return name in code and any(_occurrences(name, code))


def _is_used_in(file: EditableFile, name: str, fragment: str) -> bool:
    """Say whether a fragment of the file uses an imported name, as opposed to having it in a string or a comment."""
    if not name or not _occurs(name, fragment) or not file.is_used(name):
        return False
    tree = parse(file.tree.language, fragment)
    return any(tree.region_at(match.start()) is None for match in _occurrences(name, fragment)) or not file.uses(name)


def _split_at_code(file: EditableFile) -> tuple[list[str], list[str]]:
    """Split a file into its lines of code and the gaps around them, which hold blank lines and imports."""
    text = file.text
    spans = [statement.span for statement in file.statements]
    gaps, lines = [""], []
    start = formatting.line_start(text, 0)
    while start < len(text):
        end = formatting.line_end(text, start)
        inside = spans and start < spans[-1][1] and [span for span in spans if span[0] < end and start < span[1]]
        is_import = inside and file.is_blank((start, inside[0][0])) and file.is_blank((inside[-1][1], end))
        if is_import or not text[start:end].strip():
            gaps[-1] += text[start:end]
        else:
            lines.append(text[start:end])
            gaps.append("")
        start = end
    return gaps, lines


def _blank_tail(gap: str) -> str:
    """Return the blank lines that follow a gap's imports."""
    return gap[formatting.line_end(gap, len(gap.rstrip())) :] if gap.strip() else gap
