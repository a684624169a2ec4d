import base64
import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kingfisher_sdk import __version__

from skillctl.screen import lookout
from tests.screen import make_lookout
from tests.screen.planted import NPM_TOKEN

TABLE = json.loads(lookout.TABLE.read_bytes())
WATCHED = [rule for rule in TABLE["rules"] if rule["pattern"]]
current = pytest.mark.skipif(TABLE["scanner"] != __version__, reason="run `python -m tests.screen.make_lookout`")


@current
def test_the_table_is_what_the_installed_scanner_gives():
    assert make_lookout.table() == TABLE


@current
@settings(max_examples=30)
@given(st.data())
def test_whatever_a_pattern_matches_has_its_words(data):
    pattern = data.draw(st.sampled_from(WATCHED))["pattern"]
    assert lookout.may_hold_secret(data.draw(st.from_regex(re.compile(pattern.encode()))))


def test_it_looks_inside_base64():
    assert lookout.may_hold_secret(base64.b64encode(f"key {NPM_TOKEN} ".encode()))


def test_another_release_of_the_scanner_always_runs(monkeypatch):
    monkeypatch.setattr("importlib.metadata.version", lambda _: "0")
    monkeypatch.setattr(lookout, "_rules", lookout._rules.__wrapped__)
    assert lookout.may_hold_secret(b"Nothing here.")


@current
def test_clean_text_never_starts_the_scanner():
    program = (
        "import sys; from skillctl.screen.boundary import *;"
        f"assert not screen_text('GitHub token, API key, digest: {'3fa9' * 16}', 'file', Profile.SKILL);"
        "assert 'kingfisher_sdk' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
