"""The screen's rules, and a place in a text that breaks one."""

from dataclasses import dataclass

from skillctl._core.findings import Exit


@dataclass(frozen=True)
class ScreenRule:
    id: str
    code: Exit
    summary: str
    remedy: str


@dataclass(frozen=True)
class ScreenMatch:
    rule: ScreenRule
    start: int
    end: int
    what: str
    """Such as "an e-mail address". Never the matched text."""


MISSING_EVIDENCE = ScreenRule(
    "missing-evidence",
    Exit.EVIDENCE_POOR,
    "A layer of evidence is missing, or is a placeholder",
    "Record what really happened; `skillctl receipt add` takes it from a commit.",
)
BAD_PATCH = ScreenRule(
    "bad-patch",
    Exit.EVIDENCE_POOR,
    "The patch doesn't apply, or changes nothing",
    "Make the patch again from the snapshot. A file that must stay as it is takes `expect: unchanged`.",
)
FLAGGED_SENSITIVE = ScreenRule(
    "flagged-sensitive",
    Exit.SENSITIVE,
    "The record says that it holds sensitive material",
    "Remove that material, and then the flag.",
)
SECRET = ScreenRule("secret", Exit.SENSITIVE, "A key, token or password", "Remove it, and revoke it if it is real.")
EMAIL = ScreenRule("email-address", Exit.SENSITIVE, "An e-mail address", "Name the role instead.")
HOME_PATH = ScreenRule(
    "home-path", Exit.SENSITIVE, "A path in someone's home directory", "Use a relative path, or `~`."
)
SESSION_ID = ScreenRule("session-id", Exit.SENSITIVE, "The id of a session or conversation", "Remove the id.")
_BY_NAME = "Remove it; or read the skill and its evidence, and propose it yourself, without --automatic."
PERSONAL_DATA = ScreenRule("personal-data", Exit.SENSITIVE, "Personal data in an unattended run's evidence", _BY_NAME)
SCRUBBED = ScreenRule("scrubbed-data", Exit.SENSITIVE, "Text that history removed for privacy", _BY_NAME)
PRIVATE_DIR = ScreenRule(
    "private-folder",
    Exit.SENSITIVE,
    "A file of candidates/ or .local/ is entering git",
    "Take it out with `git rm --cached`. A candidate enters git through `skillctl propose`.",
)
FLAGGED_PRIVATE = ScreenRule(
    "flagged-private",
    Exit.PRIVATE,
    "The record says that it holds a transcript, or asks for hidden reasoning",
    "Keep only the input, the patch, the correction, the validator and the limitation.",
)
TRANSCRIPT = ScreenRule(
    "transcript", Exit.PRIVATE, "A raw conversation", "Write down what was decided, not who said what."
)
AGENT_LOG = ScreenRule(
    "agent-log", Exit.PRIVATE, "An AI agent's session log", "Keep the fix that came of the session, and drop the log."
)
HIDDEN_REASONING = ScreenRule(
    "hidden-reasoning",
    Exit.PRIVATE,
    "A model's hidden reasoning",
    "Replace it with a decision record or a reasoning summary.",
)
REASONING_REQUEST = ScreenRule(
    "reasoning-request",
    Exit.PRIVATE,
    "A request for a model's hidden reasoning",
    "Ask for a decision record or a reasoning summary instead.",
)

RULES = (
    *(MISSING_EVIDENCE, BAD_PATCH),
    *(FLAGGED_SENSITIVE, SECRET, EMAIL, HOME_PATH, SESSION_ID, PRIVATE_DIR),
    *(FLAGGED_PRIVATE, TRANSCRIPT, AGENT_LOG, HIDDEN_REASONING, REASONING_REQUEST),
)
