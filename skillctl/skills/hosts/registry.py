"""The agent hosts: where each looks for skills, which keys it reads, and how much it lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillctl._core import layout, limits
from skillctl._core.filetree import Tree
from skillctl._core.settings import Settings

SPECIFICATION_KEYS = frozenset({"name", "description", "license", "compatibility", "metadata", "allowed-tools"})


@dataclass(frozen=True)
class ListingBudget:
    """How much a host tells its model about all skills together, in characters."""

    least: int
    per_token: float = 0
    """How it grows with the model's context."""
    context_tokens: int = 0
    """That of the host's default model."""
    built_in: int = 0
    """What the host's own skills and framing take of it."""
    most_skills: int | None = None
    entry: str = "{name}{description}"

    def characters(self, context_tokens: int | None) -> int:
        return max(round((context_tokens or self.context_tokens) * self.per_token) - self.built_in, self.least)


@dataclass(frozen=True)
class Host:
    id: str
    title: str
    project_dirs: tuple[str, ...]
    """Where it looks in a repository. skillctl delivers to the first."""
    user_dirs: tuple[str, ...]
    """The same, under the home directory."""
    signs: tuple[str, ...]
    """Files and directories that show it is in use, in a repository or a home directory."""
    moved_by: tuple[str, str] | None = None
    """An environment variable, and the directory in the home that it replaces for this host alone."""
    searches_parents: bool = True
    """Whether it searches the directories above the one where it starts, up to the repository's root."""
    depth: int = limits.DIR_DEPTH
    """How many directories deep it finds a skill."""
    looks_inside_skills: bool = False
    skips_hidden_dirs: bool = False
    skipped_dirs: frozenset[str] = frozenset()
    skipped_in_skills: frozenset[str] = frozenset()
    """Directories that it leaves out where they lie beside a SKILL.md."""
    follows_project_links: bool = True
    """Whether a link in a repository may lead out of the directory that it searches."""
    follows_file_links: bool = True
    reads_bom: bool = True
    forgives_yaml: bool = False
    """Whether it still reads a value that lacks the quotes YAML needs."""
    needs_description: bool = True
    needs_matching_name: bool = False
    names_by_directory: bool = False
    keys: frozenset[str] = frozenset()
    """Frontmatter keys that it reads beyond the specification's."""
    listed_characters: int | None = None
    """Where it cuts each description in the list that the model chooses from."""
    listing: ListingBudget | None = None

    def enters(self, directory: str, *, in_skill: bool = False) -> bool:
        """Whether its search goes into a directory of this name."""
        if in_skill and (not self.looks_inside_skills or directory in self.skipped_in_skills):
            return False
        return directory not in self.skipped_dirs and not (self.skips_hidden_dirs and directory.startswith("."))

    def reaches(self, directories: Sequence[str]) -> bool:
        """Whether it finds a skill at the end of these directories, counted from one that it searches."""
        return len(directories) <= self.depth and all(map(self.enters, directories))


_CLAUDE_KEYS = """when_to_use argument-hint arguments disable-model-invocation user-invocable disallowed-tools
    model effort context agent background hooks paths shell"""
_OPENCLAW_KEYS = "homepage user-invocable disable-model-invocation command-dispatch command-tool command-arg-mode"

CLAUDE_CODE = Host(
    "claude-code",
    "Claude Code",
    project_dirs=(".claude/skills",),
    user_dirs=(".claude/skills",),
    signs=(".claude", "CLAUDE.md"),
    moved_by=("CLAUDE_CONFIG_DIR", ".claude"),
    depth=1,
    skipped_dirs=frozenset({"synced"}),  # reserved for the skills that it downloads
    needs_description=False,  # it takes the first paragraph
    names_by_directory=True,
    keys=frozenset(_CLAUDE_KEYS.split()),
    listed_characters=1536,
    listing=ListingBudget(1_500, 0.03, 1_000_000, built_in=6_500, entry="- {name}: {description}\n"),
)
_OTHERS = (
    Host(
        "codex",
        "Codex",
        project_dirs=(layout.SKILLS, ".codex/skills"),
        user_dirs=(layout.SKILLS, ".codex/skills"),
        signs=(".codex",),
        moved_by=("CODEX_HOME", ".codex"),
        depth=6,
        looks_inside_skills=True,
        skips_hidden_dirs=True,
        follows_file_links=False,
        reads_bom=False,
        # It lists no descriptions.
        listing=ListingBudget(1_500, 0.08, 272_000, built_in=1_200, entry="- {name}: (file: r1/{name}/SKILL.md)\n"),
    ),
    Host(
        "cursor",
        "Cursor",
        project_dirs=(layout.SKILLS, ".cursor/skills", ".claude/skills", ".codex/skills"),
        user_dirs=(layout.SKILLS, ".cursor/skills", ".claude/skills", ".codex/skills"),
        signs=(".cursor",),
        looks_inside_skills=True,
        needs_matching_name=True,
        keys=frozenset({"paths", "globs", "disable-model-invocation"}),
    ),
    Host(
        "copilot",
        "Copilot",
        project_dirs=(layout.SKILLS, ".claude/skills", ".github/skills"),
        user_dirs=(layout.SKILLS, ".claude/skills", ".copilot/skills"),
        signs=(".copilot", ".github/copilot-instructions.md"),
        depth=1,  # its docs show no deeper layout
        needs_matching_name=True,
        keys=frozenset({"argument-hint", "user-invocable", "disable-model-invocation", "context"}),
        listed_characters=1024,
    ),
    Host(
        "gemini",
        "Gemini CLI",
        project_dirs=(layout.SKILLS, ".gemini/skills"),
        user_dirs=(layout.SKILLS, ".gemini/skills"),
        signs=(".gemini", "GEMINI.md"),
        searches_parents=False,
        depth=1,
        skips_hidden_dirs=True,
    ),
    Host(
        "opencode",
        "OpenCode",
        project_dirs=(layout.SKILLS, ".claude/skills", ".opencode/skills"),
        user_dirs=(layout.SKILLS, ".claude/skills", ".config/opencode/skills"),
        signs=(".opencode", ".config/opencode", "opencode.json"),
        looks_inside_skills=True,
    ),
    Host(
        "openclaw",
        "OpenClaw",
        project_dirs=(layout.SKILLS, "skills"),
        user_dirs=(layout.SKILLS, ".openclaw/skills"),
        signs=(".openclaw",),
        depth=6,
        follows_project_links=False,
        forgives_yaml=True,
        keys=frozenset(_OPENCLAW_KEYS.split()),
        listing=ListingBudget(18_000, most_skills=150),
    ),
    Host(
        "hermes",
        "Hermes",
        project_dirs=(layout.SKILLS, ".hermes/skills"),
        user_dirs=(".hermes/skills",),
        signs=(".hermes",),
        looks_inside_skills=True,
        skipped_dirs=frozenset({".archive", ".github", ".hub", ".venv", "venv", "node_modules"}),
        skipped_in_skills=frozenset({"references", "templates", "assets", "scripts"}),
        reads_bom=False,
        forgives_yaml=True,
        keys=frozenset({"platforms", "environments"}),
        listed_characters=60,
    ),
)
HOSTS = {host.id: host for host in (CLAUDE_CODE, *_OTHERS)}


def targeted_hosts(settings: Settings) -> tuple[Host, ...]:
    """Return the hosts that the settings name, or all of them."""
    return tuple(HOSTS[name] for name in settings.hosts or HOSTS)


def hosts_in_use(tree: Tree) -> tuple[Host, ...]:
    """Return the hosts that have left a sign in a repository."""
    return tuple(host for host in HOSTS.values() if any(tree.is_dir(sign) or tree.list(sign) for sign in host.signs))
