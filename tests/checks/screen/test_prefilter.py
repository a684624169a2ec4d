import base64
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl.checks.screen import scanner
from skillctl.checks.screen.prefilter import read_prefilter, write_prefilter
from tests.checks.screen.planted import NPM_TOKEN

DISGUISES = [
    lambda data: data,
    lambda data: b"Set it: " + base64.b64encode(data) + b".",
    lambda data: base64.urlsafe_b64encode(b"???>>> " + data),
]


@pytest.fixture(autouse=True)
def prefilter(isolated):
    scanner.build_prefilter_cache()


def in_pythons_syntax(pattern):
    return re.sub(r"\(\?[is]\)", "", pattern).replace(r"\z", r"\Z").replace("[:alnum:]", "a-zA-Z0-9").encode()


@settings(max_examples=150)
@given(st.data(), st.sampled_from(DISGUISES))
def test_all_that_the_scanner_finds_is_caught(data, disguise):
    rules = scanner._scanner().rules
    rule = data.draw(st.sampled_from([rule["id"] for rule in rules.metadata() if rule["visible"]]))
    secret = data.draw(st.from_regex(in_pythons_syntax(rules.detail(rule)["pattern"]), fullmatch=True))
    text = disguise(secret.decode(errors="replace").encode().replace(b"\0", b" "))
    assert scanner._prefilter().matches(text) or not any(finding.visible for finding in scanner._scanner().scan(text))


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("padding", ["", " ", "  "])
def test_a_token_is_found_through_the_prefilter(disguise, padding):
    assert list(scanner.scan(disguise(f"{NPM_TOKEN} {padding}".encode()).decode()))


@pytest.mark.parametrize("text", ["", "Run the tests, then tag the release.", "a" * 41, "发布之前先冻结分支"])
def test_ordinary_text_needs_no_scanner(text):
    assert not scanner._prefilter().matches(text.encode())


@pytest.fixture
def kept(tmp_path):
    tmp_path.chmod(0o700)
    write_prefilter(tmp_path / "keys.prefilter", [r"key-\d{4}"])
    assert read_prefilter(tmp_path / "keys.prefilter").matches(b"a key-1234")
    return tmp_path / "keys.prefilter"


def test_a_damaged_prefilter_is_not_used(kept):
    stored = bytearray(kept.read_bytes())
    stored[len(stored) // 2] ^= 1
    for damaged in (b"", kept.read_bytes()[:-9], stored):
        kept.write_bytes(damaged)
        assert read_prefilter(kept) is None


@pytest.mark.parametrize(("part", "mode"), [(".", 0o777), (".", 0o770), ("keys.prefilter", 0o666)])
def test_a_prefilter_that_others_could_replace_is_not_used(kept, part, mode):
    (kept.parent / part).chmod(mode)
    assert read_prefilter(kept) is None


def test_another_users_prefilter_is_not_used(kept, monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: kept.stat().st_uid + 1)
    assert read_prefilter(kept) is None


def test_a_pattern_that_hyperscan_refuses_gives_no_prefilter(kept):
    write_prefilter(kept.with_name("other"), ["key", "(unclosed"])
    assert list(kept.parent.iterdir()) == [kept]


def test_without_a_prefilter_the_scanner_reads_everything(monkeypatch):
    monkeypatch.setattr(scanner, "_prefilter", lambda: None)
    assert list(scanner.scan(NPM_TOKEN))
