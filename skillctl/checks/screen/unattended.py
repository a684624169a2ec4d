"""The stricter screen for runs that nobody watches: no personal data, and nothing that history scrubbed."""

from collections.abc import Iterator, Mapping

from skillctl._core import layout, records
from skillctl._core.errors import refuse_errors
from skillctl._core.findings import Finding, Severity
from skillctl.checks.screen.archives import texts_in
from skillctl.checks.screen.fields import passages_of
from skillctl.checks.screen.findings import PERSONAL_DATA, SCRUBBED, ScreenRule
from skillctl.checks.screen.passages import ScreenedText, TextOrigin
from skillctl.checks.screen.personal import find_personal_data
from skillctl.checks.screen.scrubbed import History, Removal, announces_a_scrub, removed_by
from skillctl.skills.evidence.store import receipt_files

_EVIDENCE = (layout.RECEIPTS, layout.HOLDOUTS, layout.PROPOSED)


def refuse_private_proposal(history: History, name: str, files: Mapping[str, bytes], description: str) -> None:
    """Raise `Refused` unless a proposal, and the receipts that it was learned from, may go without a person."""
    receipts = receipt_files(history.project.tree, name)
    refuse_errors(screen_unattended(history, {**receipts, **files, "pull request": description.encode()}))


def screen_unattended(history: History, files: Mapping[str, bytes]) -> list[Finding]:
    """Find what a person must see before these files, which have passed `screen`, are learned from or published."""
    passages: list[tuple[str, ScreenedText]] = []
    removals: list[Removal] = []
    for path, data in files.items():
        if _is_evidence(path) and path.lower().endswith(records.SUFFIXES):
            record = records.parse(data, path)
            # An id is a path and a hash, which look like a session's id where the file is `session.py`.
            passages += [(path, one) for one in passages_of(record) if one.text != record.data.get("id")]
            # A reviewer may have asked for the removal on a branch that the history doesn't have.
            if announces_a_scrub(str(record.data.get("user_correction", ""))):
                removals.append(removed_by(str(record.data.get("accepted_patch", ""))))
        else:
            passages += [(path, ScreenedText(text, TextOrigin.SKILL, name)) for name, text in texts_in(data, path)]
    personal = [found for path, passage in passages if _is_evidence(path) for found in _personal_data(path, passage)]
    if personal:
        return personal
    scrubbed = history.scrubbed_in("\n".join(passage.text for _, passage in passages), removals)
    return [
        _finding(SCRUBBED, path, passage, min(starts), "text that the repository's history removed")
        for path, passage in passages
        if (starts := [passage.text.find(piece) for piece in scrubbed if piece in passage.text])
    ]


def _is_evidence(path: str) -> bool:
    return any(layout.is_under(path, directory) for directory in _EVIDENCE)


def _personal_data(path: str, passage: ScreenedText) -> Iterator[Finding]:
    if hit := next(find_personal_data(passage.text), None):
        yield _finding(PERSONAL_DATA, path, passage, hit.start, hit.what)


def _finding(rule: ScreenRule, path: str, passage: ScreenedText, start: int, what: str) -> Finding:
    line = passage.line_of(passage.text.count("\n", 0, start))
    return Finding(rule.id, Severity.ERROR, path, line, f"{passage.name} holds {what}", rule.remedy, rule.code)
