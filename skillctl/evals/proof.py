"""The proof: which rules are dropped, which may edit by default, and which only suggest."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from skillctl._core.filetree import Tree
from skillctl._core.repository import Project
from skillctl._core.text import counted, plain
from skillctl._core.validator import Validation, validate_changes
from skillctl.evals.commit_replay import conflicts_with_commits
from skillctl.evals.dry_run import FileChange, dry_run_rules, fix_files, within_reach
from skillctl.evals.scope import TrackedFiles
from skillctl.skills.evidence.receipts import REJECTED, CounterExample, Evidence, Receipt
from skillctl.skills.fix.compare import changed_lines
from skillctl.skills.fix.engine import Depth
from skillctl.skills.fix.imports.linking import with_imports_of
from skillctl.skills.fix.replay import Example, Grade, Replay, culprits, fit, replay, with_fixed_files
from skillctl.skills.fix.rule import FixRule


@dataclass(frozen=True)
class Proof:
    """The verdict on a set of rules."""

    rules: Sequence[FixRule]
    """Those that stay, each safe or unsafe."""
    dropped: Sequence[FixRule] = ()
    """Each with its reason."""
    faults: Sequence[Replay] = ()
    """Where the rules mis-edited the evidence, and then where those that stay fall short of it."""
    remaining: Sequence[FileChange] = ()
    """Matches in tracked files that nobody has confirmed."""
    validation: Validation | None = None

    @property
    def unexplained(self) -> tuple[str, ...]:
        """The receipts that the rules don't reproduce whole."""
        return tuple(sorted({done.example.id for done in self.faults if not done.is_mis_edit}))


@dataclass
class _UnsafeReasons:
    """By rule, the first reason found why it may not edit by default."""

    reasons: dict[str, str] = field(default_factory=dict)

    def add(self, rule_ids: Collection[str], reason: str) -> None:
        self.reasons = dict.fromkeys(rule_ids, reason) | self.reasons


def as_examples(evidence: Evidence) -> list[Example]:
    """Reduce receipts and counter-examples to what the engine needs."""
    return [
        Example(item.id, item.path, item.before, item.after, item.correction)
        if isinstance(item, Receipt)
        else Example(item.id, item.path, item.before, item.before)
        for item in evidence
    ]


def prove_on_evidence(rules: Sequence[FixRule], evidence: Evidence, keep: Collection[str] = ()) -> Proof:
    """Judge rules by the receipts and counter-examples alone. Those in `keep` are never dropped, only unsafe."""
    examples, unsafe = as_examples(evidence), _UnsafeReasons()
    kept = _sparing_rejected_files(fit(rules, examples), evidence, unsafe)
    dropped, faults = list[FixRule](), list[Replay]()
    trusted = kept
    while wrong := next((done for done in replay(trusted, with_fixed_files(examples)) if done.is_mis_edit), None):
        blamed, reason = culprits(trusted, wrong), describe_mis_edit(wrong, examples)
        faults.append(wrong)
        unsafe.add([rule.id for rule in blamed], reason)
        dropped += [replace(rule, safe=False, reason=reason) for rule in blamed if rule.id not in keep]
        trusted = [rule for rule in trusted if rule not in blamed]
    if faults:  # a rule may have needed a dropped one's result
        kept = fit([rule for rule in kept if rule in trusted or rule.id in keep], examples)
    unsafe.add([rule.id for rule in kept if not rule.receipts], "no receipt shows its edit")
    faults += [done for done in replay(trusted, examples) if done.grade is not Grade.RIGHT]
    return Proof(_judged(kept, examples, unsafe), dropped, faults)


def prove(
    project: Project,
    name: str,
    rules: Sequence[FixRule],
    evidence: Evidence,
    *,
    keep: Collection[str] = (),
    tree: Tree | None = None,
    validator: str | None = None,
) -> Proof:
    """Judge rules by their evidence, by the commits that it came from, and by the tracked files of `tree`."""
    proof = prove_on_evidence(rules, evidence, keep)
    return prove_on_repository(project, name, proof, evidence, tree or project.tree, validator)


def prove_on_repository(
    project: Project, name: str, proof: Proof, evidence: Evidence, tree: Tree, validator: str | None = None
) -> Proof:
    """Go on from `prove_on_evidence`. The same rules stay, but more of them may turn out unsafe."""
    unsafe = _UnsafeReasons({rule.id: rule.reason for rule in proof.rules if not rule.safe})
    files = TrackedFiles(project, tree)
    receipts, paths = [item for item in evidence if isinstance(item, Receipt)], files.in_scope(name)
    matches = _edited(proof.rules, _matches(proof.rules, files, paths, Depth.FIRST_EDITS))
    remaining = [change for change in matches if not _is_confirmed(change, receipts)]
    validation, fixable = None, {change.path: change.after for change in remaining if not change.problem}
    if validator and fixable:
        validation = validate_changes(project.git, validator, fixable)
        remaining = [change for change in remaining if change.problem or not validation.passed]
    for rule in proof.rules:
        if count := sum(rule.id in change.rule_ids for change in remaining):
            unsafe.add([rule.id], f"it also matches in {counted(count, 'tracked file')} that nobody has confirmed")
        if reason := unsearched(rule, files.absent(name)):
            unsafe.add([rule.id], reason)
    settled = {change.path for change in matches} - {change.path for change in remaining}
    conflicts = conflicts_with_commits(project.git, proof.rules, receipts, tree, set(paths) - settled)
    # Replaying whole commits is slow, and a rule needs only one reason to be unsafe.
    while any(rule.id not in unsafe.reasons for rule in proof.rules) and (conflict := next(conflicts, None)):
        unsafe.add(*conflict)
    judged = _judged(proof.rules, as_examples(evidence), unsafe)
    for index, rule in enumerate(judged):
        confirmed = sum(rule.id in change.rule_ids for change in matches)
        witness = "passed the validator" if validation else "were confirmed"
        rest = f"its matches in {counted(confirmed, 'file')} {witness}" if confirmed else "it matches no other file"
        judged[index] = replace(rule, reason=f"{rule.reason}, and {rest}") if rule.safe else rule
    return replace(proof, rules=judged, remaining=remaining, validation=validation)


def forecast_on_repository(files: TrackedFiles, name: str, proof: Proof, evidence: Evidence) -> tuple[bool, list[str]]:
    """Say whether `prove_on_repository` would find every rule safe, and which files would remain.

    It is for the learner's rules, and takes a fraction of the time, as it works out no suggested edits and no reasons.
    """
    rules, paths = proof.rules, files.in_scope(name)
    receipts = [item for item in evidence if isinstance(item, Receipt)]
    matches, recorded = _matches(rules, files, paths, Depth.FORECAST), {receipt.path for receipt in receipts}
    with_receipts = _edited(rules, [change for change in matches if change.path in recorded])
    settled = {change.path for change in with_receipts if _is_confirmed(change, receipts)}
    remaining = [change.path for change in matches if change.path not in settled]
    if remaining or not all(rule.safe and not unsearched(rule, files.absent(name)) for rule in rules):
        return False, remaining
    return not any(conflicts_with_commits(files.project.git, rules, receipts, files.tree, set(paths) - settled)), []


def unsearched(rule: FixRule, absent: Sequence[str]) -> str:
    """Say why a rule is unsafe, if one of the tracked files that are absent could hold a match."""
    path = next(within_reach([rule], absent), None)
    return f"it may match in {path}, which is tracked but can't be read in this checkout" if path else ""


def _matches(rules: Sequence[FixRule], files: TrackedFiles, paths: Sequence[str], depth: Depth) -> list[FileChange]:
    """Find the tracked files in which a rule matches. An edit that isn't even staged settles nothing."""
    found = [change for change in dry_run_rules(rules, files, paths, depth) if change.edits]
    unstaged = files.unstaged.intersection(paths) - {change.path for change in found}
    found += dry_run_rules(rules, files.project.git.index(), sorted(unstaged), depth)
    return sorted((change for change in found if change.edits), key=lambda change: change.path)


def _edited(rules: Sequence[FixRule], matches: Sequence[FileChange]) -> list[FileChange]:
    """Work out the edits of files that match. A rule's match stays listed where the engine never got to it."""
    whole = {change.path: change for change in fix_files(rules, {match.path: match.before for match in matches})}
    pairs = ((match, whole.get(match.path, match)) for match in matches)
    return [
        replace(change, edits=(*change.edits, *(edit for edit in match.edits if edit.rule.id not in change.rule_ids)))
        for match, change in pairs
    ]


def describe_mis_edit(wrong: Replay, examples: Sequence[Example]) -> str:
    """Say what a rule did to a piece of evidence."""
    example = wrong.example
    if example.is_fix:
        return f"its edit of {example.path} differs from the receipt {example.id}"
    if example in examples:
        return f"it edits the counter-example {example.id}"
    return f"it edits {example.path} again once the receipt {example.id} has fixed it"


def _sparing_rejected_files(rules: Sequence[FixRule], evidence: Evidence, unsafe: _UnsafeReasons) -> list[FixRule]:
    """Have each rule skip the files in which a person rejected an edit that it can't tell from the others."""
    rejected = [item for item in evidence if isinstance(item, CounterExample) and item.source == REJECTED]
    spared = []
    for rule in rules:
        for path in set(rule.spared) - {item.path for item in rejected}:
            unsafe.add([rule.id], f"it can't tell the counter-example in {path} from its receipts")
        edited = {done.example.path for done in replay([rule], as_examples(rejected)) if done.is_mis_edit}
        spared.append(replace(rule, spared=tuple(sorted({*rule.spared, *edited}))))
    return spared


def _judged(rules: Sequence[FixRule], examples: Sequence[Example], unsafe: _UnsafeReasons) -> list[FixRule]:
    """Mark each rule safe or unsafe. Safe rules must finish their receipts alone, or files would be left half fixed."""
    while True:
        safe = [rule for rule in rules if rule.id not in unsafe.reasons]
        for done in replay(safe, [example for example in examples if example.is_fix]):
            if done.grade is not Grade.RIGHT:
                reason = done.result.problem or "safe rules make only part of that fix"
                unsafe.add(
                    {edit.rule.id for edit in done.result.edits}, f"it doesn't reproduce {done.example.path}: {reason}"
                )
        if not any(rule.id in unsafe.reasons for rule in safe):
            break
    return [
        replace(
            rule,
            safe=rule in safe,
            reason=unsafe.reasons.get(rule.id) or f"it reproduces {counted(len(rule.receipts), 'receipt')}",
        )
        for rule in rules
    ]


def _is_confirmed(change: FileChange, receipts: Sequence[Receipt]) -> bool:
    """Whether the receipts for this file change all the lines that the rules would."""
    own = [changed_lines(plain(item.before), plain(item.after)) for item in receipts if item.path == change.path]
    if not own or change.problem:
        return False
    before, after = (plain(data.decode(errors="replace")) for data in (change.before, change.after))
    lines = changed_lines(before, with_imports_of(change.path, before, after))
    lines = lines if lines.removed or lines.added else changed_lines(before, after)
    if lines.removed:
        return all(any(line in known.removed for known in own) for line in lines.removed)
    return all(any(line in known.added for known in own) for line in lines.added)
