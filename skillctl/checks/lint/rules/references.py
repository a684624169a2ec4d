"""The files that a skill names are there, in that letter case, and inside it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from skillctl._core import layout
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Kind
from skillctl._core.findings import Severity
from skillctl._core.layout import ancestors
from skillctl._core.text import Lines
from skillctl.checks.lint.links import OWN_DIR, SHELLS, Mention, find_mentions
from skillctl.checks.lint.rule import LintEdit, LintRule, Problem
from skillctl.checks.lint.rules.skill_file import unreadable
from skillctl.checks.lint.target import LintTarget
from skillctl.checks.lint.voices import home_of
from skillctl.skills.skill import PERSONA, SKILL_MD, WORK

MISSING = LintRule(
    "missing-reference",
    Severity.ERROR,
    "A file that the skill sends the agent to is not there",
    "Add the file, or correct the path.",
)
WRONG_CASE = LintRule(
    "reference-case",
    Severity.ERROR,
    "A file is named in another letter case than it has",
    "Linux won't find it. Write the name as the file has it; `skillctl check --fix` does that outside code blocks.",
)
OUTSIDE = LintRule(
    "outside-reference",
    Severity.WARNING,
    "A link leads out of the skill's directory",
    "An installed copy won't have it. Move the file into the skill, or link to a URL.",
)
RULES = (MISSING, WRONG_CASE, OUTSIDE)

_ON_ONE_MACHINE = re.compile(r"file:|~/|/(?:home|Users|root|etc|tmp|var|opt|mnt)/|[A-Za-z]:[\\/]")
_PLUGIN_MANIFESTS = (".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json")
_NEARBY = 200
_QUOTED_NAME = re.compile(r"`([a-z0-9-]{2,64})`")
_DEAD_LINKS_OF_A_COPY = 3
_SAMPLE = re.compile(r"(?i)(?:^|/)assets/|(?<![a-z])(?:template|example|sample)s?(?![a-z])")
_PLACEHOLDER = re.compile(r"(?i)(?:^|/)(?:x{3,}|xyz|foo|bar|baz|example|(?:file)?name|file|(?:my|your)[-_]\w+)\.\w+$")
_READ_IT = re.compile(r"(?:\b(?:see|read|load|consult|follow|refer to|open)|参见|参考|详见|阅读)[\s:*`@]*$", re.I)
_RUN_IT = re.compile(r"(?:\b(?:run|execute|python3?|bash|sh|node)|运行|执行)[\s:*`\"]*$", re.I)
_IN_THE_PROJECT = re.compile(r"\b(?:in|from|at) (?:the|your) (?:project|repo|repository)\b|(?:项目|仓库)根", re.I)
_AN_EXAMPLE = re.compile(r"\b(?:e\.g\.|for example\b|example\W*:)", re.I)
_HYPOTHETICAL = re.compile(
    r"\b(?:e\.g\.|for example|examples?\W*:|such as|would|could|might|create|write|save|generate|add|put|if)(?!\w)"
    r"|例如|比如|创建|生成",
    re.I,
)


def check(skill: LintTarget) -> Iterator[Problem]:
    files = _Files(skill)
    queue = [file for file in (WORK, PERSONA) if file in skill.files] if skill.is_package else [skill.entry]
    own, seen = set(queue), {*queue, skill.entry}
    for file in queue:
        try:
            text = skill.text if file == skill.entry else skill.read(file)
        except BadInput as error:
            yield unreadable(error, doubtful=True)
            continue
        page = _Page(skill, files, file, text, Lines(text), is_own=file in own)
        reached, problems = page.read()
        yield from problems
        queue += [path for path in reached if path.lower().endswith(".md") and path not in seen and path in skill.files]
        seen.update(reached)
    yield from _symlinks(skill)


def _symlinks(skill: LintTarget) -> Iterator[Problem]:
    # A SKILL.md that leads nowhere is `unreadable` already.
    links = (file for file, kind in skill.files.items() if kind is Kind.LINK and (skill.text or file != skill.entry))
    for path in map(skill.path, links):
        target = skill.context.follow(path)
        if target is None or not skill.context.exists(target):
            yield MISSING.at(path, 1, "this symbolic link leads to nothing in the repository")
        elif not layout.is_under(target, skill.directory):
            yield OUTSIDE.at(path, 1, "this symbolic link leads out of the skill")


@dataclass(frozen=True)
class _Files:
    skill: LintTarget

    @cached_property
    def paths(self) -> set[str]:
        """Files and directories."""
        return {".", *self.skill.files, *(directory for file in self.skill.files for directory in ancestors(file))}

    @cached_property
    def linked_dirs(self) -> tuple[str, ...]:
        return tuple(f"{file}/" for file, kind in self.skill.files.items() if kind is Kind.LINK)

    @cached_property
    def by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in sorted(self.paths)}

    @cached_property
    def known_names(self) -> set[str]:
        """A word can only mean one of the skill's files, or a lost one, if it ends in one of these."""
        lost = (path for path in self.skill.context.absent if layout.is_under(path, self.skill.skills_dir))
        return {path.rpartition("/")[2].lower() for path in (*self.skill.files, *lost)} - {SKILL_MD.lower()}

    @cached_property
    def plugin(self) -> str | None:
        """The directory of the plugin that the skill belongs to, which hosts install whole."""
        root, _, name = self.skill.skills_dir.rpartition("/")
        manifests = (posixpath.join(root, manifest) for manifest in _PLUGIN_MANIFESTS)
        return root if name == "skills" and any(map(self.skill.context.exists, manifests)) else None

    def travels_along(self, path: str) -> bool:
        return self.plugin is not None and layout.is_under(path, self.plugin)

    def has(self, path: str) -> bool:
        is_beside = not self.skill.directory and self.skill.context.exists(path)  # the root's skill reaches all others
        return path in self.paths or path.startswith(self.linked_dirs) or is_beside


@dataclass(frozen=True)
class _Page:
    """One Markdown file of the skill."""

    skill: LintTarget
    files: _Files
    file: str
    text: str
    lines: Lines
    is_own: bool
    """It is the skill's instructions. A file that they reference may be a copy of some other project's page."""

    def read(self) -> tuple[list[str], list[Problem]]:
        """Return the skill's files that the page names, and what is wrong with the rest."""
        reached: dict[str, None] = {}
        problems, reported = [], set()
        for mention in find_mentions(self.text, self.files.known_names):
            outcome = None if mention.target in reported else self.resolve(mention)
            if isinstance(outcome, Problem):
                problems.append(outcome)
                if not outcome.fix:  # each place that can be fixed is a finding of its own
                    reported.add(mention.target)
            elif outcome:
                reached[outcome] = None
        # A page whose links all lead nowhere was copied from another project, and is there to be read.
        is_a_copy = not self.is_own and not reached and len(problems) >= _DEAD_LINKS_OF_A_COPY
        return list(reached), [problem for problem in problems if not (is_a_copy and problem.doubtful)]

    def resolve(self, mention: Mention) -> str | Problem | None:
        """Return the file that is meant, or what is wrong, or None if this is no file of the skill."""
        if mention.is_link and _ON_ONE_MACHINE.match(mention.target):
            return self._problem(OUTSIDE, mention, f"`{mention.target}` is a path on one machine")
        if mention.target.startswith("/"):
            return None
        target = mention.target.removeprefix(f"{self.skill.directory}/")
        # Authors write paths from the file that they are in, or from the skill's directory.
        ways = (posixpath.join(posixpath.dirname(self.file), target), target) if "/" in self.file else (target,)
        options = [posixpath.normpath(way) for way in ways]
        inside = [path for path in options if not layout.is_under(path, "..")]
        if found := next(filter(self.files.has, inside), None):
            return found
        reasons = (self.skill.context.absent.get(posixpath.normpath(self.skill.path(path))) for path in options)
        reason = next(filter(None, reasons), None) if self.skill.context.absent else None
        actual = next(filter(None, (self.files.by_lower_case.get(path.lower()) for path in inside)), None)
        if not mention.is_link and not (mention.is_resource or reason or actual):
            return None if inside else self._named_outside(mention, options[0])
        if not mention.is_link and self._belongs_to_the_project(mention):
            return None
        if actual:
            return self._wrong_case(mention, actual)
        if reason:
            return self._problem(MISSING, mention, f"`{mention.target}` {reason}")
        if options[0] not in inside:
            return self._outside(mention, posixpath.normpath(self.skill.path(options[0])))
        return self._missing_link(mention) if mention.is_link else self._missing_name(mention)

    def _belongs_to_the_project(self, mention: Mention) -> bool:
        """Whether a mention names a file of the repository.

        An agent works in the repository's root, so `scripts/test.sh` may well mean the file there.
        """
        context = self.skill.context
        path = posixpath.normpath(mention.target)
        is_elsewhere = not layout.is_under(path, "..") and self.skill.directory != context.home
        return is_elsewhere and context.exists(posixpath.join(context.home, path))

    def _wrong_case(self, mention: Mention, actual: str) -> Problem | None:
        if actual == self.skill.entry != SKILL_MD:  # the file is what needs renaming
            return None
        if not mention.is_link and mention.target == actual.capitalize() and self._line_before(mention).startswith("#"):
            return None  # a heading's own capital
        is_in_doubt = mention.in_code_block and not mention.is_resource
        message = f"`{mention.target}` differs in letter case from the file `{actual}`"
        written = mention.target.rstrip("/")
        shared = min(len(actual), len(written.lstrip("./")))
        end = mention.start + len(written)
        can_fix = not mention.in_code_block and self.text[end - shared : end].lower() == actual[-shared:].lower()
        fix = LintEdit(end - shared, end, actual[-shared:]) if can_fix else None
        return self._problem(WRONG_CASE, mention, message, fix=fix, doubtful=is_in_doubt)

    def _outside(self, mention: Mention, path: str) -> Problem | None:
        if layout.is_under(path, self.skill.directory) and self.files.has(
            posixpath.relpath(path, self.skill.directory or ".")
        ):
            return None
        if layout.stays_inside(path) and self.skill.context.exists(path):
            is_lost = self.is_own and not self.files.travels_along(path)
            return self._problem(OUTSIDE, mention, f"`{mention.target}` is outside the skill") if is_lost else None
        return self._missing_link(mention, "is outside the skill, and not there")

    def _named_outside(self, mention: Mention, path: str) -> Problem | None:
        """Report a path in prose that leaves the skill.

        In words, `../x` is mostly a path in some project, unless it is there or the agent is told to read it.
        """
        in_tree = posixpath.normpath(self.skill.path(path))
        if not self.is_own or mention.in_code_block or layout.is_under(in_tree, self.skill.directory):
            return None
        is_there = layout.stays_inside(in_tree) and self.skill.context.exists(in_tree)
        if is_there and self.files.travels_along(in_tree):
            return None
        if (is_there or _READ_IT.search(self._line_before(mention))) and not self.skill.is_drawn_from_evidence:
            return self._problem(OUTSIDE, mention, f"`{mention.target}` is outside the skill")
        return None

    def _missing_link(self, mention: Mention, state: str = "is not in the skill") -> Problem | None:
        is_sample = _SAMPLE.search(self.file) or _PLACEHOLDER.search(mention.target)
        is_a_word = not re.search(r"[./]", mention.target)  # as in `[title](url)`
        if is_sample or is_a_word:
            return None
        if self._belongs_to_the_project(mention):
            return self._problem(OUTSIDE, mention, f"`{mention.target}` is in the repository, not in the skill")
        if "\\" in mention.target:
            state += "; a backslash separates directories only on Windows"
        is_a_route = "." not in posixpath.basename(mention.target) and not mention.target.endswith("/")
        is_in_doubt = not self.is_own or is_a_route or self._is_in_an_example(mention)
        return self._problem(MISSING, mention, f"`{mention.target}` {state}", doubtful=is_in_doubt)

    def _missing_name(self, mention: Mention) -> Problem | None:
        """Report a path in prose that the skill lacks.

        Words are weaker than links: a path may be an example, or a file of the project that the agent works on.
        """
        before = self._line_before(mention)
        after = self.text[mention.start : mention.start + _NEARBY].partition("\n")[0]
        if not self.is_own or " " in mention.target or _HYPOTHETICAL.search(before) or " would " in after:
            return None
        if (
            self.skill.is_drawn_from_evidence
            or _PLACEHOLDER.search(mention.target)
            or self._belongs_to_another_skill(mention)
        ):
            return None
        plugin = self.files.plugin
        if plugin is not None and self.skill.context.exists(posixpath.normpath(posixpath.join(plugin, mention.target))):
            return None
        directory = mention.target.removeprefix("./").partition("/")[0]
        if self._is_elsewhere(mention, directory):
            return None
        is_sent_there = _READ_IT.search(before) and not mention.in_code_block
        ships_the_dir = directory in self.files.paths
        is_certain = (is_sent_there and (directory == "references" or ships_the_dir)) or (
            ships_the_dir and _RUN_IT.search(before) and not mention.in_code_block
        )
        is_in_doubt = not is_certain or _IN_THE_PROJECT.search(before + after) is not None
        return self._problem(MISSING, mention, f"`{mention.target}` is not in the skill", doubtful=is_in_doubt)

    def _is_elsewhere(self, mention: Mention, directory: str) -> bool:
        """Whether a named path is one of the project that the user works in, or of a tool's own checkout."""
        before = self._line_before(mention)
        if mention.language in ("markdown", "md"):  # a sample of some other page
            return True
        if directory == "references" or re.search(f"{OWN_DIR}$", before):
            return False
        is_in_a_scaffold = any(file.endswith(f"/{mention.target}") for file in self.skill.files)
        if is_in_a_scaffold or (directory == "scripts" and mention.language not in SHELLS):
            return True
        if home_of(self.skill) is not None:  # its project is this one, which lacks the path too
            return False
        is_shipped = posixpath.dirname(posixpath.normpath(mention.target)) in self.files.paths
        if directory == "scripts":
            return not (is_shipped and (_RUN_IT.search(before) or _READ_IT.search(before)))
        return mention.in_code_block and not is_shipped

    def _belongs_to_another_skill(self, mention: Mention) -> bool:
        """Whether a mention names another skill's file, as in "the `deploy` skill's `references/hosts.md`"."""
        nearby = self.text[max(0, mention.start - _NEARBY) : mention.start + _NEARBY]
        beside = posixpath.dirname(self.skill.directory)
        paths = (posixpath.join(beside, name, mention.target) for name in _QUOTED_NAME.findall(nearby))
        return any(map(self.skill.context.exists, paths))

    def _is_in_an_example(self, mention: Mention) -> bool:
        return _AN_EXAMPLE.search(self._line_before(mention)) is not None

    def _line_before(self, mention: Mention) -> str:
        return self.text[max(0, mention.start - _NEARBY) : mention.start].rpartition("\n")[2]

    def _problem(
        self, rule: LintRule, mention: Mention, message: str, *, fix: LintEdit | None = None, doubtful: bool = False
    ) -> Problem:
        line = self.lines.number_at(mention.start)
        return rule.at(self.skill.path(self.file), line, message, fix=fix, doubtful=doubtful, identity=mention.target)
