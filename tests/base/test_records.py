import json

import pytest
from jsonschema import Draft202012Validator

from skillctl.base import records
from skillctl.base.errors import BadInput
from skillctl.base.layout import SETTINGS, shipped
from skillctl.base.settings import load_settings
from skillctl.base.trees import File, Kind, MemoryTree


def settings_from(text, **files):
    return load_settings(MemoryTree({SETTINGS: File(text.encode()), **files}))


def test_every_schema_is_one():
    paths = sorted(shipped("schemas").iterdir())
    assert paths
    for path in paths:
        Draft202012Validator.check_schema(json.loads(path.read_text(encoding="utf-8")))


def test_an_alias_bomb_is_refused_before_it_bursts():
    levels = ["a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    levels += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    with pytest.raises(BadInput, match="counting aliases"):
        records.parse("\n".join(levels).encode(), "bomb.yaml")


@pytest.mark.parametrize(
    ("source", "path"),
    [(b"a: &a [*a]", "x.yaml"), (b"a: " + b"[" * 100_000, "x.yaml"), (b'{"a":' + b"[" * 100_000, "x.json")],
)
def test_endless_nesting_is_refused(source, path):
    with pytest.raises(BadInput, match=r"levels|nest"):
        records.parse(source, path)


@pytest.mark.parametrize("source", [b'{"a": 1,\n}', b'{"a": 1,\n"a": 2}'])
def test_broken_json_names_the_line(source):
    with pytest.raises(BadInput, match=r"x.json:[12]: "):
        records.parse(source, "x.json")


def test_an_error_never_repeats_the_value():
    with pytest.raises(BadInput) as caught:
        settings_from("pinned: hush-hush")
    assert "hush" not in caught.value.message + caught.value.remedy


def test_a_misspelt_setting_gets_a_suggestion():
    with pytest.raises(BadInput, match=r":2: unknown key 'skill_dir'") as caught:
        settings_from("format: 1\nskill_dir: skills\n")
    assert "skills_dir" in caught.value.remedy


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "apply:\n  # none\n"])
def test_empty_settings_are_the_defaults(text):
    assert settings_from(text).skills_dir == ".agents/skills"


@pytest.mark.parametrize("folder", ["../skills", "/etc", ".git/hooks"])
def test_the_skills_folder_is_inside_the_repository(folder):
    with pytest.raises(BadInput, match="inside the repository"):
        settings_from(f"skills_dir: {folder}")


def test_an_existing_skills_folder_is_found_and_links_to_it_are_not():
    files = {".claude/skills/a/SKILL.md": File(b""), ".agents/skills/a": File(b"../../.claude/skills/a", Kind.LINK)}
    assert settings_from("", **files).skills_dir == ".claude/skills"
