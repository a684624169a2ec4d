import ast
import json
import subprocess
import sys

import pytest

from skillctl.rules.language import Rule, dump_rules
from skillctl.rules.shipped import is_known_runtime, released_digests, runtime_digest, runtime_source

RULES = [Rule("split", "old", "new\nmore")]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root/scripts").mkdir(parents=True)
    (tmp_path / "root/scripts/fix.py").write_bytes(runtime_source())
    (tmp_path / "root/scripts/rules.json").write_bytes(dump_rules(RULES))
    return tmp_path / "root"


def fix(root, *arguments):
    command = [sys.executable, "-I", "-S", "scripts/fix.py", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)


def test_the_current_runtime_is_listed():
    digest = runtime_digest(runtime_source())
    assert digest in released_digests(), f"append {digest} to skillctl/rules/runtimes.txt"


def test_only_an_untouched_runtime_is_known():
    assert is_known_runtime(runtime_source().replace(b"\n", b"\r\n"))
    assert not is_known_runtime(runtime_source() + b"print(1)\n")


def test_the_joined_modules_do_not_shadow_each_other():
    body = ast.parse(runtime_source(), feature_version=(3, 9)).body
    names = [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names += [node.targets[0].id for node in body if isinstance(node, ast.Assign)]
    assert len(names) == len(set(names))


def test_files_keep_their_endings_encoding_and_mode(root):
    cases = {
        "crlf": (b"\xef\xbb\xbfold\r\n", b"\xef\xbb\xbfnew\r\nmore\r\n"),
        "mixed": (b"a\nold\r\nb\nc", b"a\nnew\r\nmore\r\nb\nc"),
        "latin": (b"caf\xe9 old", b"caf\xe9 new\nmore"),
        "binary": (b"\0 old", b"\0 old"),
    }
    for name, (before, _) in cases.items():
        (root / name).write_bytes(before)
        (root / name).chmod(0o755)
    reports = [json.loads(line) for line in fix(root, "--report", *cases).stdout.splitlines()]
    assert {name: (root / name).read_bytes() for name in cases} == {name: pair[1] for name, pair in cases.items()}
    assert (root / "crlf").stat().st_mode & 0o777 == 0o755
    assert reports[0] == {"path": "crlf", "fired": ["split"], "notes": []}
    assert reports[3] == {"path": "binary", "fired": [], "notes": ["it is a binary file"]}


def test_links_are_not_followed(root):
    (root.parent / "outside").write_text("old")
    (root / "link").symlink_to("../outside")
    (root / "folder").symlink_to("..")
    result = fix(root, "link", "folder/outside")
    assert (result.returncode, result.stderr.count("left alone")) == (0, 2)
    assert (root.parent / "outside").read_text() == "old"


def test_a_missing_file_does_not_stop_the_others(root):
    (root / "here").write_text("old")
    result = fix(root, "gone", "here")
    assert (result.returncode, result.stderr) == (1, "gone: No such file or directory\n")
    assert (root / "here").read_text() == "new\nmore"


@pytest.mark.parametrize(
    "content",
    [
        "{",
        "[]",
        '{"format": 2, "rules": []}',
        '{"rules": [3]}',
        '{"rules": [{"id": "a", "match": "old", "replace": 3}]}',
        '{"rules": [{"id": "a", "match": "old", "replace": "«path.__class__»"}]}',
        '{"rules": [{"id": "a", "match": "old", "replace": "", "when": [{"path": ["a"]}]}]}',
    ],
)
def test_unreadable_rules_get_a_message_and_change_nothing(root, content):
    (root / "scripts/rules.json").write_text(content, encoding="utf-8")
    (root / "file").write_text("old")
    result = fix(root, "file")
    assert result.returncode == 1
    assert result.stderr.partition(":")[0].endswith("rules.json")
    assert (root / "file").read_text() == "old"
