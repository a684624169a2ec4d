import json

import pytest
from jsonschema import Draft202012Validator

from skillctl._core import records
from skillctl._core.errors import BadInput
from skillctl._core.filetree import File, Kind, MemoryTree, read_dir
from skillctl._core.layout import SETTINGS, shipped
from skillctl._core.settings import load_settings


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
    [
        (b"a: &a [*a]", "x.yaml"),
        (b"a: " + b"[" * 100_000, "x.yaml"),
        (b"a: " + b"[a: " * 32 + b"]" * 32, "x.yaml"),
        (b"a:\n" + b"- " * 64, "x.yaml"),
        (b'{"a":' + b"[" * 100_000, "x.json"),
    ],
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


@pytest.mark.parametrize("directory", ["../skills", "/etc", ".git/hooks"])
def test_the_skills_directory_is_inside_the_repository(directory):
    with pytest.raises(BadInput, match="inside the repository"):
        settings_from(f"skills_dir: {directory}")


def test_an_existing_skills_directory_is_found_and_links_to_it_are_not():
    files = {".claude/skills/a/SKILL.md": File(b""), ".agents/skills/a": File(b"../../.claude/skills/a", Kind.LINK)}
    assert settings_from("", **files).skills_dir == ".claude/skills"


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("a.yaml", "```yaml\nid: a\n```\n", "Markdown fence"),
        ("a.yaml", "a:\n\tb: c\n", "no tabs"),
        ("a.yaml", "a:\u00a0b\nc: d\n", "no-break"),
        ("a.yaml", "a：b\nc: d\n", "full-width colon"),
        ("a.yaml", "a: Note: this\n", "in quotes"),
        ("a.yaml", "a: `ruff` passes\n", "in quotes"),
        ("a.yaml", "a: !!bool perhaps\n", "tagged value"),
        ("a.json", '{\n  "a": 1,\n}\n', "comma after the last"),
        ("a.json", "// Ours\n{}\n", "comment"),
        ("a.json", "", "empty"),
        ("a.json", '{\n<<<<<<< HEAD\n  "version": 2\n=======\n  "version": 3\n>>>>>>> main\n}\n', "merge conflict"),
    ],
)
def test_a_usual_slip_is_named(path, text, cause):
    with pytest.raises(BadInput) as caught:
        records.parse(text.encode(), path)
    assert cause in str(caught.value.finding)


def test_a_linked_skills_directory_is_known_by_its_real_path():
    files = {".claude/skills": File(b"../skills/", Kind.LINK), "skills/a/SKILL.md": File(b"")}
    assert load_settings(MemoryTree(files)).skills_dir == "skills"
    files[".agents/skillctl.yaml"] = File(b"skills_dir: .claude\\skills\n")
    assert load_settings(MemoryTree(files)).skills_dir == "skills"


def test_settings_under_another_name_are_not_passed_over():
    with pytest.raises(BadInput, match="not read under this name"):
        load_settings(MemoryTree({".agents/skillctl.yml": File(b"hosts: [codex]\n")}))


@pytest.mark.parametrize("limit", ["DIR_FILES", "DIR_BYTES"])
def test_a_directory_past_its_limit_is_not_read(monkeypatch, limit):
    monkeypatch.setattr(f"skillctl._core.limits.{limit}", 1)
    with pytest.raises(BadInput, match="the directory holds more than"):
        read_dir(MemoryTree({"a/1": File(b"x"), "a/2": File(b"x")}), "a")


@pytest.mark.parametrize(
    ("source", "kind"), [(b"# nothing yet\n", "file-case"), (b"id: a\nprompt: ' '\n", "prompt-case")]
)
def test_what_is_blank_is_called_empty(source, kind):
    with pytest.raises(BadInput, match="is empty"):
        records.load(source + (b"rubrics: [x]\n" if b"id" in source else b""), "case.yaml", kind)


@pytest.mark.parametrize("text", ["a:\n  - *b c", "a: &b 1\nc: &b 2\nd: [", "a: 1\n---\nb: ["])
def test_a_fault_is_named_alike_in_a_short_file_and_a_long_one(text):
    def fault(source):
        with pytest.raises(BadInput) as caught:
            records.parse(source.encode(), "a.yaml")
        return caught.value.finding.message

    assert fault(text) == fault(f"# {'-:' * 100}\n{text}")
