"""A review as JSON. Unlike the Markdown, it leaves nothing out for length."""

from dataclasses import asdict

from skillctl.proposals.review.clauses import Clause
from skillctl.proposals.review.compare import SkillChange
from skillctl.proposals.review.instructions import InstructionChange
from skillctl.proposals.review.permissions import ToolChanges
from skillctl.proposals.review.run import Review, SkillReview
from skillctl.proposals.review.word_diff import line_diff, plain_word_diff

_UNCHANGED = SkillChange("", "changed", (), ToolChanges(), (), (), (0, 0), (0, 0))


def review_json(review: Review) -> dict[str, object]:
    return {
        "loosenings": [asdict(loosening) for loosening in review.loosenings],
        "base": review.base,
        "passed": not review.code,
        "findings": [finding.as_json() for finding in review.findings],
        "settings": [asdict(change) for change in review.settings],
        "skills": [_skill(skill) for skill in review.skills],
        "listing": [asdict(cost) for cost in review.listing],
    }


def _skill(skill: SkillReview) -> dict[str, object]:
    change = skill.change or _UNCHANGED
    copy = skill.copy and {"folder": skill.copy.original, "similarity": round(skill.copy.similarity, 2)}
    return {
        "name": skill.name,
        "folder": skill.directory,
        "status": change.status if skill.change else "unchanged",
        "moved_from": skill.moved_from,
        "near_copy_of": copy,
        "absorbs": list(skill.absorbs),
        "behaviour": [_change(each) for each in change.behaviour],
        "reworded": [_change(each) for each in change.changes if not each.is_behaviour],
        "tools": asdict(change.tools),
        "frontmatter": [asdict(field) for field in change.fields],
        "files": [asdict(file) for file in change.files],
        "tokens": skill.change and _both(change.tokens),
        "listing_tokens": skill.change and _both(change.listing_tokens),
        "holdouts": [asdict(holdout) for holdout in skill.holdouts],
        "receipts": [asdict(receipt) for receipt in skill.receipts],
    }


def _both(numbers: tuple[int, int]) -> dict[str, int]:
    return {"before": numbers[0], "after": numbers[1]}


def _change(change: InstructionChange) -> dict[str, object]:
    return {
        "kind": change.kind,
        "change": change.verb,
        "before": _clause(change.before),
        "after": _clause(change.after),
        "now_after": _clause(change.now_after),
        "diff": (line_diff if change.clause.is_code else plain_word_diff)(*change.sources),
    }


def _clause(clause: Clause | None) -> dict[str, object] | None:
    return {"path": clause.path, "line": clause.line, "text": clause.text, "section": clause.title} if clause else None
