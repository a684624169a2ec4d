"""What stands around a changed skill: its receipts, and the library that it joins."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from skillctl._core import layout, records
from skillctl._core.discovery import discover
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Tree
from skillctl._core.settings import Settings
from skillctl.checks.lint.listing import listing_costs, listing_entry
from skillctl.proposals.review.compare import WITHHELD
from skillctl.proposals.review.extract import markdown_of
from skillctl.proposals.review.trees import ComparedTrees, SkillPair
from skillctl.skills import frontmatter
from skillctl.skills.evidence.store import receipt_files
from skillctl.skills.similarity import NearCopy, near_copies
from skillctl.skills.skill import SKILL_MD


@dataclass(frozen=True)
class ReceiptChange:
    """A receipt or a counter-example."""

    id: str
    path: str
    status: str
    """added, changed, removed or kept."""
    correction: str


@dataclass(frozen=True)
class ListingChange:
    """In characters, for one host."""

    host: str
    before: int
    after: int
    budget: int


def supporting_receipts(trees: ComparedTrees, pair: SkillPair, withheld: Collection[str]) -> Iterator[ReceiptChange]:
    old, new = receipt_files(trees.before, pair.name), receipt_files(trees.after, pair.name)
    for path, data in sorted((old | new).items()):
        status = "removed" if path not in new else "added" if path not in old else "kept"
        if status == "kept" and path in trees.changed:
            status = "changed"
        try:
            fields = {"user_correction": WITHHELD} if path in withheld else records.parse(data, path).data
        except BadInput:
            fields = {"user_correction": "(unreadable)"}
        correction = " ".join(str(fields.get("user_correction") or "(a counter-example)").split())
        yield ReceiptChange(str(fields.get("id", path.rpartition("/")[2])), path, status, correction)


def library_texts(tree: Tree, settings: Settings) -> dict[str, str]:
    """Return each SKILL.md of the repository, by the skill's directory."""
    directories = discover(tree, settings.skills_dir).by_name.values()
    return {directory: tree.read(f"{directory}/{SKILL_MD}").decode(errors="replace") for directory in directories}


def copies_among(library: Mapping[str, str], pairs: Sequence[SkillPair]) -> dict[str, NearCopy]:
    """Find new skills that nearly repeat another, by directory."""
    new = {pair.after.directory: markdown_of(pair.after) or "" for pair in pairs if pair.after and not pair.before}
    if not new:
        return {}
    texts = {**library, **new}
    copies = {copy.copy: copy for copy in near_copies(texts, of=new)}
    # A very short skill has too few words to sample, but the very same text is a copy at any length.
    originals: dict[str, str] = {}
    for directory in sorted(texts, key=new.__contains__):
        body = " ".join(frontmatter.split(texts[directory])[1].split())
        if body and originals.setdefault(body, directory) != directory and directory in new:
            copies.setdefault(directory, NearCopy(directory, originals[body], 1.0))
    return copies


def listing_change(library: Mapping[str, str], pairs: Sequence[SkillPair], settings: Settings) -> list[ListingChange]:
    """Return the change in listing cost for each host with a budget, or nothing if there is none."""
    # Hosts list a plugin's or a subproject's skills apart from the project's own.
    listed = (settings.skills_dir, *layout.USUAL_SKILLS_DIRS)
    library = {directory: text for directory, text in library.items() if directory.rpartition("/")[0] in listed}
    touched = {pair.after.directory for pair in pairs if pair.after and pair.after.directory in library}
    olds = (pair.before for pair in pairs if pair.before and pair.before.directory.rpartition("/")[0] in listed)
    old = [listing_entry(markdown_of(skill) or "") for skill in olds]
    new = [listing_entry(library[directory]) for directory in touched]
    if sorted(old) == sorted(new):
        return []
    rest = [listing_entry(text) for directory, text in library.items() if directory not in touched]
    both = zip(listing_costs(rest + old, settings), listing_costs(rest + new, settings), strict=True)
    return [
        ListingChange(after.host.title, before.characters, after.characters, after.budget) for before, after in both
    ]
