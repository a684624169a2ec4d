"""An agent's command line as the executor. Only the user can name one: never the settings, and never in a workflow."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skillctl._core import layout, limits
from skillctl._core.atomic import fill_dir
from skillctl._core.errors import Blocked, WrongUsage, refuse_errors
from skillctl._core.filetree import DiskTree, File, Kind
from skillctl._core.processes import process_tree, split_command
from skillctl._core.repository import Project
from skillctl._core.sandbox import sandbox_problem
from skillctl._core.settings import Settings
from skillctl.checks.screen.run import Profile, screen_text
from skillctl.evals.agent_errors import last_words
from skillctl.evals.executors import files_for_executor
from skillctl.model.client import prompt
from skillctl.model.parallel import stop_if_interrupted
from skillctl.model.replies import without_reasoning
from skillctl.skills.evidence.cases import FileCase
from skillctl.skills.evidence.prompts import PromptCase
from skillctl.skills.hosts.headless import BY_PROGRAM, Headless
from skillctl.skills.skill import SKILL_MD, Skill

AGENT_SECONDS = 600
LOGIN_FILES = "SKILLCTL_AGENT_LOGIN"
"""Files to copy from the user's home into each fresh one, such as `.codex/auth.json`; separated as in PATH."""

_PLACEHOLDER = "{prompt}"
_SKILL_DIRS = (layout.SKILLS, ".claude/skills")
# Each would lead the agent back to the user's own skills, or to the repository and its holdouts.
_DROPPED_VARIABLES = (
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "OPENCODE_CONFIG",
    "HERMES_HOME",
    "OPENCLAW_",
    "XDG_",
    "GIT_",
    "SKILLCTL_",
    "OLDPWD",
)


@dataclass(frozen=True)
class AgentExecutor:
    command: Sequence[str]
    settings: Settings
    hidden: Sequence[Path] = ()
    """Directories that hold answers, which look empty to the agent where bubblewrap can run."""
    headless: Headless | None = None
    """Set for a host that skillctl knows. It finds the skill by itself, where any other agent is pointed to it."""

    @property
    def name(self) -> str:
        """Not the arguments, which may hold a key."""
        return Path(self.command[0]).name

    def answer(self, skill: Skill | None, case: PromptCase, run: int) -> str:
        request = case.prompt if self.headless else prompt(__package__, "agent", request=case.prompt)
        said, written = self.work(request, case.files, skill)
        return said + "".join(f"\n\nThe file {path} now holds:\n{text}" for path, text in written.items())

    def work(self, request: str, files: Mapping[str, str], skill: Skill | None = None) -> tuple[str, dict[str, str]]:
        """Give the agent a task in a directory with these files. Returns what it said, and the files that it wrote."""
        with self._trial(skill, files) as workspace:
            before = _visible_files(workspace)
            said, complaint = self._run(request, workspace)
            written = {path: text for path, text in _visible_files(workspace).items() if before.get(path) != text}
        if not said.strip() and not written and (quoted := last_words(complaint)):
            raise self._failure("printed no answer", quoted)
        return said, written

    def edit(self, skill: Skill, case: FileCase) -> str:
        with self._trial(skill, {case.path: case.before}) as workspace:
            template = "host-edit" if self.headless else "agent-edit"
            self._run(prompt(__package__, template, name=skill.name, path=case.path), workspace)
            file = workspace / case.path
            return file.read_bytes().decode(errors="replace") if file.is_file() and not file.is_symlink() else ""

    def forget(self, skill: Skill, case: PromptCase, run: int) -> None:
        """Do nothing: no answer is cached, since an agent's model and settings can change unseen."""

    @contextmanager
    def _trial(self, skill: Skill | None, files: Mapping[str, str]) -> Iterator[Path]:
        """Make a workspace with only this skill and these files, beside an empty home."""
        for path, text in {**files, SKILL_MD: skill.text(SKILL_MD) if skill else ""}.items():
            refuse_errors(screen_text(text, path, Profile.OUTBOUND, self.settings))
        with tempfile.TemporaryDirectory(prefix="skillctl-", ignore_cleanup_errors=True) as directory:
            workspace = Path(directory).resolve() / "work"
            fill_dir(workspace, {path: File(text.encode()) for path, text in files.items()})
            fill_dir(workspace.with_name("home"), _login_files())
            for skills in self.headless.host.project_dirs[:1] if self.headless else _SKILL_DIRS:
                if skill:
                    fill_dir(workspace / skills / skill.name, files_for_executor(skill))
            yield workspace

    def _run(self, request: str, workspace: Path) -> tuple[str, bytes]:
        """Run the agent, and return its answer and its stderr."""
        refuse_errors(screen_text(request, "the agent's prompt", Profile.OUTBOUND, self.settings))
        kept = {name: value for name, value in os.environ.items() if not name.startswith(_DROPPED_VARIABLES)}
        home = workspace.with_name("home")
        kept |= self.headless.variables(kept, workspace, home) if self.headless else {}
        words = [request if word == _PLACEHOLDER else word for word in self.command]
        given = workspace.with_name("request")
        given.write_bytes(b"" if _PLACEHOLDER in self.command else request.encode())
        with (
            given.open("rb") as stdin,
            process_tree(
                [*self._hiding_prefix(), *words],
                cwd=workspace,
                env=kept | {"HOME": str(home), "USERPROFILE": str(home), "PWD": str(workspace)},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            ) as process,
        ):
            said, complaint = self._wait_for(process)
        if process.returncode:
            # Claude Code prints its errors on stdout.
            raise self._failure(f"exited with {process.returncode}", last_words(complaint) or last_words(said))
        return without_reasoning(said.decode(errors="replace")), complaint

    def _wait_for(self, process: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
        complaint = b""
        for _ in range(AGENT_SECONDS):
            stop_if_interrupted()
            try:
                return process.communicate(timeout=1)
            except subprocess.TimeoutExpired as waiting:
                complaint = waiting.stderr or b""
        raise self._failure(f"was stopped after {AGENT_SECONDS} s", last_words(complaint))

    def _failure(self, what: str, quoted: str) -> Blocked:
        key = self.headless.key if self.headless else "the environment"
        advice = f"Each trial has an empty home. If it lacks a login, put its key in {key}, or set {LOGIN_FILES}."
        return Blocked(f"{self.name} {what}", quoted + advice)

    def _hiding_prefix(self) -> list[str]:
        """Return the command prefix that hides the answers. It is no sandbox: an agent needs the network."""
        if sandbox_problem():
            return []
        masks = [
            word for directory in self.hidden if directory.is_dir() for word in ("--tmpfs", str(directory.resolve()))
        ]
        return ["bwrap", "--dev-bind", "/", "/", *masks, "--die-with-parent", "--"]


def agent_executor(command: str, project: Project) -> AgentExecutor:
    if os.environ.get("GITHUB_ACTIONS"):
        raise WrongUsage(
            "an agent command can't run in a workflow, where a pull request's skill would steer it",
            "Run this on your own machine, and let the workflow use a model.",
        )
    try:
        program, *arguments = split_command(command)
    except ValueError:
        raise WrongUsage("the agent is not a command", "Check its quotes, as in --agent 'claude -p'.") from None
    found = shutil.which(os.path.expanduser(program))  # noqa: PTH111 - Path would drop a leading ./
    if found is None:
        raise Blocked(f"the agent {program} is not installed, or not on PATH", "Install it, or give its full path.")
    hidden = [project.root / directory for directory in (*project.skills().roots, layout.AGENTS, ".git")]
    headless = BY_PROGRAM.get(Path(found).stem.lower())
    arguments = headless.completed(arguments) if headless else arguments
    return AgentExecutor([str(Path(found).absolute()), *arguments], project.settings, hidden, headless)


def _login_files() -> dict[str, File]:
    names = filter(None, os.environ.get(LOGIN_FILES, "").split(os.pathsep))
    return {name: File((Path.home() / name).read_bytes()) for name in names}


def _visible_files(workspace: Path) -> dict[str, str]:
    """Read the small text files outside hidden directories, which an agent delivers besides its last message."""
    tree = DiskTree(workspace)
    paths = [path for path, kind in tree.list().items() if kind is not Kind.LINK and not path.startswith(".")]
    small = {path: tree.read(path) for path in paths if (workspace / path).stat().st_size <= limits.SCRIPT_OUTPUT_BYTES}
    return {path: data.decode(errors="replace") for path, data in small.items() if b"\0" not in data}
