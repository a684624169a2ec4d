"""Skills that must not leave this machine."""

import os

from skillctl._core.errors import refuse_errors
from skillctl._core.findings import Exit, Finding, Severity
from skillctl.model.client import Model
from skillctl.skills.person_policy import is_local_only
from skillctl.skills.skill import META, Skill

CONSENT = "SKILLCTL_ALLOW_REMOTE_MODEL"


def keep_local(skill: Skill, model: Model | None) -> None:
    """`model` is None for an agent command, which may send the skill anywhere."""
    if is_local_only(skill) and not (model and model.config.is_on_this_machine) and os.environ.get(CONSENT) != "1":
        message = "this skill is private to this machine, and what would read it may be elsewhere"
        remedy = f"Use a model on loopback, or set {CONSENT}=1 to send it."
        refuse_errors(
            [Finding("person-local-only", Severity.ERROR, skill.path_of(META), 1, message, remedy, Exit.SENSITIVE)]
        )
