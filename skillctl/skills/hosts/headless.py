"""What each host needs before it loads skills and edits files in a scratch directory, with nobody there to approve."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillctl.skills.hosts.registry import HOSTS, Host


@dataclass(frozen=True)
class Headless:
    host: Host
    key: str
    """Where its own provider takes the key from."""
    edits: tuple[str, ...] = ()
    """The options that let it edit its directory. They allow no command beyond the host's own sandbox."""
    permissions: tuple[str, ...] = ()
    """Other options with which the user has said what it may do."""
    always: tuple[str, ...] = ()
    subcommand: str = ""
    """The options follow it."""

    def completed(self, arguments: Sequence[str]) -> list[str]:
        """Add the options that are missing, before the user's own, so that none of those takes them as its values."""
        given = {argument.partition("=")[0] for argument in arguments}
        names = {option.partition("=")[0] for option in self.edits}
        more = [option for option in self.always if option not in given]
        more += self.edits if given.isdisjoint({*names, *self.permissions}) else ()
        place = list(arguments).index(self.subcommand) + 1 if self.subcommand in arguments else 0
        return [*arguments[:place], *more, *arguments[place:]] if place or not self.subcommand else list(arguments)

    def variables(self, environment: Mapping[str, str], workspace: Path, home: Path) -> dict[str, str]:
        """Return the variables that it lacks."""
        # A case may bring settings, which would run their hooks in a trusted directory.
        if self.host.id == "gemini" and not any((workspace / name).exists() for name in (".gemini", ".env")):
            return {"GEMINI_CLI_TRUST_WORKSPACE": environment.get("GEMINI_CLI_TRUST_WORKSPACE", "true")}
        # With a base URL, the key is another provider's.
        is_set_up = environment.keys() & {self.key, "OPENAI_BASE_URL"} or (home / ".codex/auth.json").exists()
        if self.host.id == "codex" and not is_set_up and "OPENAI_API_KEY" in environment:
            return {self.key: environment["OPENAI_API_KEY"]}
        return {}


BY_PROGRAM = {
    "claude": Headless(
        HOSTS["claude-code"],
        "ANTHROPIC_API_KEY",
        edits=("--permission-mode=acceptEdits",),
        permissions=("--dangerously-skip-permissions",),
    ),
    "codex": Headless(
        HOSTS["codex"],
        "CODEX_API_KEY",
        edits=("--sandbox=workspace-write",),
        permissions=("-s", "--full-auto", "--yolo", "--dangerously-bypass-approvals-and-sandbox"),
        always=("--skip-git-repo-check",),
        subcommand="exec",
    ),
    "gemini": Headless(
        HOSTS["gemini"],
        "GEMINI_API_KEY",
        edits=("--approval-mode=auto_edit",),
        permissions=("-y", "--yolo"),
        always=("--allowed-tools=activate_skill",),
    ),
    "opencode": Headless(HOSTS["opencode"], "its provider's variable"),
}
