"""A review comment as a prompt case: given the same change, does a model raise the same point?"""

from skillctl.model.client import prompt, quoted
from skillctl.skills.evidence.prompts import PromptCase, Rubric


def review_case(case_id: str, change: str, comment: str) -> PromptCase:
    criterion = f"Raises the main point of this review comment, in any words: {comment}"
    return PromptCase(case_id, prompt(__package__, "review-case", change=quoted(change)), (Rubric(criterion),))
