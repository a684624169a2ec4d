"""The edits that one rule would make in one text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.formatting import replacement
from skillctl.skills.fix.hazards import calls_itself
from skillctl.skills.fix.languages import code_language_of, language_of
from skillctl.skills.fix.parsing import COMMENTS, SourceTree, Span, parse, span_of
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.scanner import SyntaxMatch
from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.rewrite import replacements
from skillctl.skills.fix.text.syntax import TextRule

_WORD = re.compile(r"\w+|[?*!&]")
_WILDCARD = re.compile(r"\$_|\$\$\$(?![A-Z])")


@dataclass(frozen=True)
class Edit:
    """One replacement."""

    rule: FixRule
    span: Span
    line: int
    old: str
    new: str
    region: str = ""
    """`strings` or `comments`, if it changes or drops one."""
    captures: tuple[Span, ...] = ()
    """Where in `new` the code stands that was carried over from `old`."""
    origins: tuple[Span, ...] = ()
    """Where in `old` it stood."""

    @property
    def written(self) -> str:
        """The new text without what was carried over."""
        return _blanked(self.new, self.captures)

    @property
    def erased(self) -> str:
        """The old text without what was carried over."""
        return _blanked(self.old, self.origins)


def syntax_edit(rule: FixRule, match: SyntaxMatch, tree: SourceTree, path: str) -> Edit | None:
    """Turn a match into an edit, unless that would change nothing, or the match is not what the rule is about."""
    (start, end), text = match.span, tree.text
    new, captures, origins = "", [], []
    for piece in replacement(match, tree):
        new += piece.gap + piece.text
        if piece.origin:
            captures.append((len(new) - len(piece.text), len(new)))
            origins.append((max(piece.origin[0] - start, 0), max(piece.origin[1] - start, 0)))
    old, line = text[start:end], text.count("\n", 0, start) + 1
    if new == old or _drops_code(match, tree) or calls_itself(tree, path, match.span, old, new):
        return None
    if _reindents_a_string(match.span, tree, new):
        raise CannotFix(f"rule {rule.id} would indent the lines of a string at line {line}")
    comments = Counter(text[slice(*span)] for span in tree.comments if start <= span[0] < end)
    drops_comment = any(_squeezed(new).count(_squeezed(comment)) < count for comment, count in comments.items())
    span = match.span if new else _with_spare_space(match.span, text)
    return Edit(rule, span, line, old, new, "comments" if drops_comment else "", tuple(captures), tuple(origins))


def text_edits(rule: FixRule, source: TextRule, document: TextDocument) -> Iterator[Edit]:
    """List a text rule's edits. In code, a match within a string or a comment counts only if the evidence has such."""
    text, line, counted_to = document.text, 1, 0
    for (start, end), new in replacements(source, document):
        line, counted_to = line + text.count("\n", counted_to, start), start
        if new == text[start:end] or _cuts_an_expression(document, (start, end), new):
            continue
        region = _region_of_match(document.path, text, (start, end), new)
        if not region or region in rule.edits_in:
            yield Edit(
                rule, (start, end), line, text[start:end], new, region or _lost_comment(document, (start, end), new)
            )


def _cuts_an_expression(document: TextDocument, span: Span, new: str) -> bool:
    """Whether a match in code takes the start of an expression and drops it, as `yield i` does of `yield i.name`."""
    language, (start, end) = code_language_of(document.path), span
    last = re.search(r"(\w+|[)\]])\Z", document.text[max(start, end - 80) : end])
    if not language or not last or new.endswith(last[0]) or not document.text.startswith((".", "(", "["), end):
        return False
    tree = parse(language, document.text)
    return not tree.region_at(end) and span_of(tree.covering((end - 1, end + 1)))[0] > start


def _region_of_match(path: str, text: str, span: Span, new: str) -> str:
    if not (language := _commented_language(path)):
        return ""
    tree, old = parse(language, text), text[slice(*span)]
    # An insertion at the end of a comment's line goes into the comment.
    is_appended = new.startswith(old) and not new[len(old) :].startswith("\n")
    in_comment = is_appended and any(end == span[1] and "\n" not in text[start:end] for start, end in tree.comments)
    return tree.region_at(span[0]) or tree.region_at(span[1]) or ("comments" if in_comment else "")


def _lost_comment(document: TextDocument, span: Span, new: str) -> str:
    language = _commented_language(document.path)
    comments = parse(language, document.text).comments if language else []
    is_lost = any(span[0] <= start < span[1] and document.text[start:end] not in new for start, end in comments)
    return "comments" if is_lost else ""


def _commented_language(path: str) -> str | None:
    return "yaml" if language_of(path) == "yaml" else code_language_of(path)


def _drops_code(match: SyntaxMatch, tree: SourceTree) -> bool:
    """Whether ast-grep matched the pattern by skipping something, such as `async` or a block's last statements."""
    config = match.rule.config
    if "pattern" not in config["rule"]:
        return False
    has_wildcard = isinstance(config["fix"], dict) or _WILDCARD.search(str(config["rule"]["pattern"]))
    known = {*_WORD.findall(" ".join([match.rule.text.replace("\\n", " "), *match.transformed.values()]))}
    captured = {*match.nodes.values(), *(span for spans in match.lists.values() for span in spans)}
    repeated = {tree.text[slice(*span)] for span in match.nodes.values()}  # only one of the places is reported
    nodes = [tree.covering(match.span)]
    while nodes:
        node = nodes.pop()
        start, end = span_of(node)
        if (start, end) in captured or end <= match.span[0] or start >= match.span[1] or node.kind() in COMMENTS:
            continue
        if node.text() in repeated:
            continue
        if not node.is_leaf():
            nodes += [] if has_wildcard and node.is_named() and (start, end) != match.span else node.children()
        elif not (has_wildcard and node.is_named()) and not known.issuperset(_WORD.findall(node.text())):
            return True
    return False


def _reindents_a_string(span: Span, tree: SourceTree, new: str) -> bool:
    if "\n" not in tree.text[slice(*span)]:
        return False
    strings = (tree.text[start:end] for start, end in tree.strings if span[0] <= start < span[1])
    return any("\n" in text and text not in new and _squeezed(text) in _squeezed(new) for text in strings)


def _with_spare_space(span: Span, text: str) -> Span:
    """Widen a deletion to the line that it empties, or to the second of two spaces."""
    start, end = text.rfind("\n", 0, span[0]) + 1, text.find("\n", span[1])
    if end >= 0 and not (text[start : span[0]] + text[span[1] : end]).strip():
        is_between_blank_lines = text.endswith("\n\n", 0, start) and text.startswith("\n", end + 1)
        return start, end + 1 + is_between_blank_lines
    return span[0], span[1] + (text.startswith(" ", span[1]) and not text[span[0] - 1 : span[0]].strip())


def _blanked(text: str, spans: Sequence[Span]) -> str:
    for start, end in spans:
        text = text[:start] + " " * len(text[start:end]) + text[end:]
    return text


def _squeezed(text: str) -> str:
    return "".join(text.split())
