import json

import pytest

from skillctl._core.discovery import discover
from skillctl._core.filetree import File, Kind, MemoryTree

SKILLS = [
    ".agents/skills/test",
    ".agents/skills/fixtures/a",
    ".github/skills/a",
    "skills/a",
    "skills/.curated/a",
    "skills/test/a",
    "plugins/test/skills/a",
    "plugins/dotnet-test/skills/a",
    "apps/web/.agents/skills/a",
    "examples/shop/.claude/skills/a",
    "tdd",
    "category/tdd",
]
OTHERS = [
    "tests/a",
    "test/skills/a",
    "pkg/testdata/.claude/skills/a",
    "src/__tests__/a",
    "Lint.Tests/a",
    "lib/fixtures/skills/a",
    "e2e/app/.agents/skills/a",
    "node_modules/x/skills/a",
    "vendor/x/.claude/skills/a",
    "template",
    "docs/examples/a",
    ".agents/candidates/a",
    "api/.agents/.local/versions/a/1",
]


def dirs_of(*directories, more=None):
    files = {f"{directory}/SKILL.md": File(b"") for directory in directories}
    return discover(MemoryTree(files | (more or {})), ".agents/skills")


@pytest.mark.parametrize("directory", SKILLS + OTHERS)
def test_what_is_a_skill(directory):
    found = dirs_of(directory)
    assert (directory in found.parents, found.covers(f"{directory}/notes.md")) == (directory in SKILLS,) * 2


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".claude/skills/a", File(b"../../tests/kit/a", Kind.LINK)),
        (".claude/skills", File(b"../tests/kit", Kind.LINK)),
        (".claude-plugin/plugin.json", {"skills": ["./tests/kit/a"]}),
        (".codex-plugin/plugin.json", {"skills": "./tests/kit/"}),
        (".claude-plugin/marketplace.json", {"plugins": [{"source": "./tests", "skills": ["./kit"]}]}),
    ],
)
def test_what_a_host_is_pointed_to_is_no_fixture(path, content):
    file = content if isinstance(content, File) else File(json.dumps(content).encode())
    assert dirs_of("tests/kit/a", "tests/b", more={path: file}).by_name == {"a": "tests/kit/a"}


@pytest.mark.parametrize("text", ["", "[]", "[" * 9999, '{"plugins": [1, {"source": {}}], "skills": [1, "../x"]}'])
@pytest.mark.parametrize("name", ["plugin.json", "marketplace.json"])
def test_a_broken_manifest_hides_no_skill(name, text):
    more = {f".claude-plugin/{name}": File(text.encode())}
    assert list(dirs_of("skills/a", "tests/b", more=more).parents) == ["skills/a"]


def test_a_name_means_one_skill_in_use():
    found = dirs_of("plugins/x/skills/a", ".claude/skills/a", "skills/archive/b", "skills/c", "skills/c/part")
    assert found.by_name == {"a": ".claude/skills/a", "c": "skills/c"}
    assert found.covers("skills/archive/b/SKILL.md")


def test_a_program_that_is_a_skill_keeps_its_tests_and_other_skills_apart():
    found = dirs_of("cli", "cli/.claude/skills/a")
    assert list(found.by_name) == ["a", "cli"]
    assert (found.covers("cli/run.py"), found.covers("cli/tests/test_run.py")) == (True, False)
