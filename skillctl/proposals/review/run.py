"""The review of a whole change, and its verdict."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from skillctl._core import layout
from skillctl._core.findings import Exit, Finding, Severity, exit_code
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl.proposals.review import base_checks, related
from skillctl.proposals.review.absorption import heirs
from skillctl.proposals.review.compare import WITHHELD, SkillChange, compare_skill
from skillctl.proposals.review.holdouts import HoldoutReview, holdout_findings, review_holdouts
from skillctl.proposals.review.loosenings import Loosening, added_loosenings, added_waivers, holdout_item, setting_item
from skillctl.proposals.review.permissions import ValueChange
from skillctl.proposals.review.trees import ComparedTrees, SkillPair, changed_skills, open_trees
from skillctl.skills.similarity import NearCopy
from skillctl.skills.skill import Skill


@dataclass(frozen=True)
class SkillReview:
    name: str
    directory: str
    moved_from: str | None
    change: SkillChange | None
    """None if only its evidence changed."""
    copy: NearCopy | None
    holdouts: Sequence[HoldoutReview]
    receipts: Sequence[related.ReceiptChange]
    absorbs: Sequence[str]
    """The removed skills whose cases it must pass."""


@dataclass(frozen=True)
class Review:
    base: str
    loosenings: Sequence[Loosening]
    findings: Sequence[Finding]
    settings: Sequence[ValueChange]
    skills: Sequence[SkillReview]
    listing: Sequence[related.ListingChange]

    @property
    def code(self) -> Exit:
        """A secret matters most; and what could not run is reported only where nothing is known to be wrong."""
        codes = {exit_code([finding]) for finding in self.findings}
        gravest_first = (Exit.PRIVATE, Exit.SENSITIVE, Exit.EVIDENCE_POOR, Exit.NOT_PROVEN, Exit.FAILED, Exit.BLOCKED)
        return next((code for code in gravest_first if code in codes), Exit.OK)


def review(project: Project, revision: str, progress: Progress = silent) -> Review:
    """Compare the work tree with where it left `revision`, and judge it by that revision's settings and holdouts."""
    trees = open_trees(project, revision)
    base, before = base_checks.load_base_config(trees.base), base_checks.load_base_config(trees.before)
    own = base_checks.load_config(trees.after)
    loosenings = added_loosenings(trees.before, trees.after) + added_waivers(before.settings, own.settings)
    gate_config = base_checks.loosened(base, own, loosenings)
    pairs = changed_skills(trees, before.settings, own.settings)

    directories = {skill.directory for pair in pairs for skill in (pair.before, pair.after) if skill}
    screened = base_checks.screen_changes(trees.after, trees.changed, directories, gate_config.settings)
    # What a change removes, or newly refers to, is quoted too.
    pages = {pair.before.path_of(file) for pair in pairs if pair.before for file in pair.before.files}
    quotable = {*trees.changed, *(path for path in pages if path.lower().endswith(".md"))}
    screened_before = base_checks.screen_changes(trees.before, quotable, directories, gate_config.settings)
    withheld = base_checks.paths_to_withhold(screened + screened_before)

    library = related.library_texts(trees.after, own.settings) if pairs else {}
    copies = related.copies_among(library, pairs)
    removed = [pair.before for pair in pairs if pair.before and not pair.after]
    absorbed = heirs(removed, [(pair.before, pair.after) for pair in pairs if pair.after])
    skills = [_review_skill(trees, pair, copies, absorbed, withheld) for pair in progress(pairs, "Reviewing")]
    settings = base_checks.changed_settings(before, own)

    findings = screened + [
        _quotable(finding, withheld) for finding in base_checks.check_changes(trees, gate_config, own)
    ]
    items = {setting_item(change.key) for change in settings}
    excused = {loosening.item for loosening in loosenings}
    for pair, skill in zip(pairs, skills, strict=True):
        items |= {holdout_item(pair.old_name, holdout.id) for holdout in skill.holdouts}
        if pair.before and any(file.startswith("evals/") for file in pair.before.files):
            # `eval` knows the cases that a skill carries itself.
            items |= {item for item in excused if item.startswith(holdout_item(pair.old_name, ""))}
        findings += [finding for item, finding in holdout_findings(pair, skill.holdouts) if item not in excused]
    findings += _unused_loosenings(loosenings, items)
    findings.sort(key=lambda finding: finding.severity is not Severity.ERROR)

    if layout.SETTINGS in withheld:
        settings = [ValueChange(change.key, WITHHELD, WITHHELD) for change in settings]
    loosenings = [replace(record, reason=WITHHELD) if record.path in withheld else record for record in loosenings]
    listing = related.listing_change(library, pairs, own.settings)
    return Review(trees.base_commit, loosenings, findings, settings, skills, listing)


def _review_skill(
    trees: ComparedTrees,
    pair: SkillPair,
    copies: dict[str, NearCopy],
    absorbed: dict[str, list[Skill]],
    withheld: Collection[str],
) -> SkillReview:
    directories = [skill.directory for skill in (pair.before, pair.after) if skill]
    within = {path.removeprefix(f"{directory}/") for path in withheld for directory in directories}
    return SkillReview(
        name=pair.name,
        directory=directories[-1] if directories else "",
        moved_from=directories[0] if len(set(directories)) > 1 else None,
        change=compare_skill(pair.before, pair.after, within) if pair.differs else None,
        copy=copies.get(pair.after.directory) if pair.after else None,
        holdouts=review_holdouts(trees, pair),
        receipts=list(related.supporting_receipts(trees, pair, withheld)),
        absorbs=[parent.name for parent in absorbed.get(pair.after.directory, ())] if pair.after else [],
    )


def _quotable(finding: Finding, withheld: Collection[str]) -> Finding:
    """Make a finding safe to show.

    Unlike those of `screen`, a message of `check` may quote its file, and another that it names.
    """
    is_quoted = any(path == finding.path or f"{path}:" in finding.message for path in withheld)
    return replace(finding, message=WITHHELD) if is_quoted else finding


def _unused_loosenings(loosenings: Sequence[Loosening], items: Collection[str]) -> Iterator[Finding]:
    for loosening in loosenings:
        is_used = any(item == loosening.item or item.startswith(f"{loosening.item}.") for item in items)
        if not is_used and not loosening.item.startswith("waiver:"):
            message = f"{loosening.item} is no holdout of a changed skill, and no changed setting"
            remedy = "Check its spelling, or remove the record."
            yield Finding("idle-loosening", Severity.WARNING, loosening.path, 1, message, remedy)
