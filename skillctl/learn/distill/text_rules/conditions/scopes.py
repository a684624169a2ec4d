"""Guards on where a match is: its path, its region and the lines that it is nested under."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath

from skillctl.learn.distill.text_rules.conditions.condition import Condition, commonest, leading_key
from skillctl.learn.distill.text_rules.costs import DISTINCTIVE_LENGTH, literal_text, strength
from skillctl.learn.distill.text_rules.drafts import TextDraft
from skillctl.learn.distill.text_rules.tokens import stems, words
from skillctl.learn.distill.text_rules.trials import MatchSite
from skillctl.skills.fix.text.syntax import Guard, escape, slots

SUFFIX_FAMILIES = (
    (".md", ".mdx", ".markdown"),
    (".yml", ".yaml"),
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
    (".py", ".pyi"),
    (".c", ".h", ".cc", ".cpp", ".hpp"),
    (".sh", ".bash", ".zsh"),
    (".css", ".scss", ".less"),
)


def regions(draft: TextDraft, site: MatchSite) -> Iterator[Condition]:
    """Offer the places that all examples had in common. A pattern that says little always keeps them."""
    is_weak = not words(literal_text(draft.rule.match)) and draft.rule.match not in ("«top»", "«bottom»")
    is_markdown = PurePosixPath(site.document.path).suffix in SUFFIX_FAMILIES[0]
    for region in site.document.regions(site.match.start):
        is_telling = region == "frontmatter" or (is_weak and is_markdown and region != "body")
        yield Condition(Guard("region", region), 0.5, cautious=is_telling)
    if not draft.rule.match.startswith("«top»"):
        yield Condition(Guard("before", "«top»"), 0.5, cautious=is_weak)
    if not draft.rule.match.startswith(("«top»", "«^»")):
        yield Condition(Guard("before", "«^»«indent»"), 0.6, cautious=is_weak)
    yield Condition(Guard("file", "«top»---\n"), 0.7, negated=True)


def path_scopes(
    draft: TextDraft, good: Sequence[MatchSite], bad: Sequence[MatchSite], hint: str
) -> Iterator[Condition]:
    """Offer guards on the types, directories and names that edited files share, or that only spared files have."""
    paths = sorted({PurePosixPath(site.document.path) for site in good})
    named = stems(hint)
    yield from _file_types(draft, paths)
    for depth, directory in enumerate(paths[0].parts[:-1]):
        glob = f"{_glob(directory)}/*" if depth == 0 else f"*/{_glob(directory)}/*"
        cost = 0.5 if stems(directory) <= named else 1.2 if len(paths) > 1 else 2.5
        yield Condition(Guard("path", glob), cost + depth / 100, cautious=f"{directory}/" in hint.split())
    if len(paths) > 1:
        name = paths[0].name
        yield Condition(Guard("path", f"*/{_glob(name)}"), 0.5)
        yield from (
            Condition(Guard("path", "*" + _glob(tail)), 0.9) for tail in re.findall(r"[._-][^._-]+\.\w+$", name)
        )
        yield from (Condition(Guard("path", f"*/{_glob(head)}*"), 1.0) for head in re.findall(r"^\w+?[_-]", name))
    spared = {PurePosixPath(site.document.path) for site in bad if site.case.solved}
    for directory in commonest(directory for path in spared for directory in path.parts[:-1]):
        yield Condition(
            Guard("path", f"*/{_glob(directory)}/*"), 1.0 if stems(directory) <= named else 2.0, negated=True
        )
    # The last resort: the fix is right in general, and a person spared this one file.
    yield from (Condition(Guard("path", _glob(path)), 2.4, negated=True) for path in commonest(map(str, spared)))


def _file_types(draft: TextDraft, paths: Sequence[PurePosixPath]) -> Iterator[Condition]:
    """Offer the file types seen. Only distinctive plain text, such as an address, means the same in every type."""
    seen = {path.suffix for path in paths}
    if all(seen) and len(seen) <= 2:
        suffixes = seen.union(*(family for family in SUFFIX_FAMILIES if seen.intersection(family)))
        has_holes = any(slot.kind for slot in slots(draft.rule.match))
        is_plain = strength(draft.rule.match) > DISTINCTIVE_LENGTH and not has_holes and not draft.frame.inserts
        globs = "|".join("*" + _glob(suffix) for suffix in sorted(suffixes))
        yield Condition(Guard("path", globs), 0.4, cautious=not is_plain)


def _glob(text: str) -> str:
    return re.sub(r"[*?\[]", r"[\g<0>]", text).replace("|", "?")


def parents(site: MatchSite, named: frozenset[str]) -> Iterator[Condition]:
    """Return the lines that a site is nested under. A key that the correction names is always kept."""
    for height, parent in enumerate(islice(site.document.parents(site.match.start), 3)):
        if key := leading_key(site.document.line(parent)):
            is_named = stems(key) <= named and key.endswith((":", "="))
            yield Condition(Guard("under", escape(key)), 0.9 + height / 10, cautious=is_named)
