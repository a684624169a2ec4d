"""A mined fix in words: its example, its summary and a name for its skill."""

import re
from collections import Counter
from os.path import commonprefix

from skillctl.learn.mine.changes import file_type
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.edits import LineEdit, tokens_of, words_in
from skillctl.learn.mine.sites import EditSite

_QUOTE_CHARACTERS = 40
_NAME_WORDS = 3
_PLAIN_WORD = re.compile(r"[a-z]{1,16}\d?|\d{1,4}")
"""Anything else could be part of a secret, and a name becomes a branch."""
_STEM = 5
_MOSTLY = 0.8
_COMMENT = re.compile(r"\s*(//|#\s|/?\*)")
_CONTINUES = re.compile(r"\s*[.,:?|&+]")
_FEWEST_WORDS = 3
_PIECE = re.compile(r"\w+|\s+|.")


def typical_site(cluster: Cluster) -> EditSite:
    """Pick an edit of the commonest kind, in the commonest type of file: the shortest that makes sense alone."""
    sites = cluster.by_changeset[cluster.main]
    counts = Counter((site.shape.removed, site.shape.added) for site in sites)
    places = Counter(map(_place, sites))

    def order(site: EditSite) -> tuple[int, ...]:
        old, new = site.edit.old, site.edit.new
        common = (-counts[site.shape.removed, site.shape.added], -places[_place(site)])
        return *common, _is_fragment(old) or _is_fragment(new), len(old.strip() + new.strip())

    return min(sites, key=order)


def is_announced(cluster: Cluster) -> bool:
    """Say whether the commit's subject names what changed. Stems let "timeouts" name `timeout`."""
    said = {word[:_STEM] for word in tokens_of(cluster.main.origin.correction.lower())}
    [(anchor, _)] = Counter(site.shape.anchor for site in cluster.by_changeset[cluster.main]).most_common(1)
    return any(word[:_STEM].lower() in said for word in (*cluster.words, anchor))


def summary_of(cluster: Cluster) -> str:
    """Summarise a fix in people's own words where they are about it, and otherwise by its edit."""
    said = cluster.main.origin.correction
    if said and (cluster.main.is_review or is_announced(cluster)):
        return said
    old, new = map(_quoted, differing_parts(typical_site(cluster).edit))
    described = f"Replace {old} with {new}" if old and new else f"Add {new}" if new else f"Remove {old}"
    if said and cluster.focus(cluster.main) > _MOSTLY:
        return f"{said} ({described[0].lower()}{described[1:]})"
    return f"{described} ({said})" if said else described


def name_for(cluster: Cluster) -> str:
    """Name a fix after the same edit as its id, so that the name is as stable."""
    first = cluster.first
    old = _name_words(first.edit.old, first.shape.removed)
    new = _name_words(first.edit.new, first.shape.added)
    if old and new:
        words = [*old, "to", *new]
    elif old or new:
        words = ["drop", *old] if old else ["add", *new]
    else:
        words = ["fix", *_name_words(first.shape.anchor, (first.shape.anchor,))]
    return f"{'-'.join(words)[:48].rstrip('-')}-{cluster.id}"


def differing_parts(edit: LineEdit) -> tuple[str, str]:
    """Strip the whole tokens that both sides of an edit start and end with."""
    old, new = _PIECE.findall(edit.old.strip()), _PIECE.findall(edit.new.strip())
    start = len(commonprefix([old, new]))  # noqa: RUF071 - these are lists of tokens, not paths
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    return "".join(old[start : len(old) - end]), "".join(new[start : len(new) - end])


def _place(site: EditSite) -> tuple[str, bool]:
    return file_type(site.path), bool(_COMMENT.match(site.edit.old or site.edit.new))


def _is_fragment(lines: str) -> bool:
    """Say whether lines are too little to follow: a word or two, or the start or the rest of a longer statement."""
    is_open = lines.count("(") + lines.count("[") != lines.count(")") + lines.count("]")
    return bool(lines) and (is_open or bool(_CONTINUES.match(lines)) or len(words_in(tokens_of(lines))) < _FEWEST_WORDS)


def _quoted(code: str) -> str:
    code = " ".join(code.replace("`", "'").split())
    return code and f"`{code[:_QUOTE_CHARACTERS]}{'...' if code[_QUOTE_CHARACTERS:] else ''}`"


def _name_words(text: str, changed: tuple[str, ...]) -> list[str]:
    ordered = " ".join(dict.fromkeys(word for word in words_in(tokens_of(text)) if word in changed))
    return [word for word in re.findall(r"[a-z0-9]+", ordered.lower()) if _PLAIN_WORD.fullmatch(word)][:_NAME_WORDS]
