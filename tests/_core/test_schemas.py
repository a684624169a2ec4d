import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl._core.schemas import is_plainly_valid, validator

RECORDS = {
    "settings.v1.json": {
        "format": 1,
        "skills_dir": ".claude/skills",
        "hosts": ["codex"],
        "check": {"rules": {"near-copy": False}, "ignore": [{"paths": ["old"], "reason": "Vendored"}]},
        "screen": {"waivers": [{"fingerprint": "27067cc18b0bf14b", "reason": "A sample"}]},
        "mine": {"max_open": 3},
    },
    "meta.v1.json": {"name": "a", "version": 1, "description": "b", "origin": {"kind": "manual"}, "evidence": {}},
    "manifest.v1.json": {"format": 1, "fix": ["python", "scripts/fix.py"]},
    "check-baseline.v1.json": {"format": 1, "findings": {"a/SKILL.md": {"unknown-key": "0a1b"}}},
}
ODD = [None, True, False, 0, 1, 1.0, -1, 2.5, float("nan"), "", " ", "off", "codex", [], [1], ["a"], {}, {1: "a"}]


@pytest.mark.parametrize("name", RECORDS)
def test_everyday_records_need_no_validator(name):
    assert validator(name).is_valid(RECORDS[name])
    assert is_plainly_valid(RECORDS[name], name)


@settings(max_examples=600)
@given(st.sampled_from(list(RECORDS)), st.data())
def test_what_is_plainly_valid_is_valid(name, data):
    holder = record = copy.deepcopy(RECORDS[name])
    while True:
        key = data.draw(st.sampled_from([*holder, "other"] if isinstance(holder, dict) else range(len(holder))))
        if key == "other" or not (holder[key] and isinstance(holder[key], dict | list) and data.draw(st.booleans())):
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from(ODD))
    if data.draw(st.integers(0, 9)) == 0:
        del holder[key]
    assert validator(name).is_valid(record) or not is_plainly_valid(record, name)
