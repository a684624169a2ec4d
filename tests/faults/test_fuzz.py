"""Seeded fuzzing of the parsers that we wrote: any text is read, or refused with a message. Patches have their own."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl._core import records
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.filetree import File, MemoryTree
from skillctl._core.settings import Settings, load_settings
from skillctl.checks.lint.run import check_tree
from skillctl.checks.screen.run import Profile, screen_files, screen_text
from skillctl.skills import frontmatter
from skillctl.skills.evidence.cases import parse_file_case
from skillctl.skills.evidence.receipts import parse_receipt
from skillctl.skills.fix.describe import describe
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.text.storage import dump_rules, load_rules
from skillctl.skills.meta import dump_meta, load_meta
from tests.fixes import apply_text_rules


def soup(*pieces, size=14):
    """Text made of a language's own pieces gets much further into its parser than random characters do."""
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


def mutated(sample, insertions):
    """The sample with up to three of its stretches replaced."""

    def mutate(edits):
        text = sample
        for start, length, insertion in edits:
            text = text[:start] + insertion + text[start + length :]
        return text

    starts = st.sampled_from([index + 1 for index, character in enumerate(sample) if character in " \n"])
    return st.lists(st.tuples(starts, st.integers(0, 8), insertions), min_size=1, max_size=3).map(mutate)


YAML = soup(
    *(
        "\n",
        "\r\n",
        "  ",
        "\t",
        ": ",
        "- ",
        "? ",
        "---\n",
        "|",
        ">-",
        "'",
        '"',
        "[",
        "]",
        "{",
        "}",
        ",",
        " #",
        "\\ud800",
    ),
    *("&a ", "*a", "<<: ", "!!bool ", "!!int ", "!!set ", "!!binary ", "~", "0x_", ".nan", "1", "no", "2025-13-45"),
    *("name", "description", "中", "\ufeff", "\0", "\x85"),
    size=5,
)
RECEIPT = """\
id: one
input_snapshot:
  file_path: a.py
  content: "get(url)\\n"
accepted_patch: |
  @@
  -get(url)
  +get(url, timeout=10)
user_correction: Every request needs a timeout.
validator: {command: ruff check, result_excerpt: All checks passed!}
known_limitation: Sessions are not covered.
"""
SETTINGS = (
    "skills_dir: skills\nhosts: [codex]\npinned: [a]\napply:\n  a:\n    paths: [app]\neval:\n  require_holdouts: no\n"
)
HEADER = "---\nname: a\ndescription: Does it. Use when asked.\nallowed-tools: Read\nmetadata:\n  team: b\n---\nDo it.\n"
PATTERN = soup(
    *("«a:word»", "«b:text»", "«:block»", "«c:nested»", "«a»", "«a|lower»", "«b|", "«^»", "«$»", "«top»", "«indent»"),
    *("«", "»", "««", "get", "(", ")", " ", "\n", '"', ":", "中"),
    size=4,
)
CHAT = soup(
    *("User: ", "Assistant: ", "用户：", "助手：", "<thinking>", "</thinking>", '{"role": "user", "content": "', '"}'),
    *("[3/4/25, 09:00:00] Reviewer: ", "31/13/2025, 25:61 - Reviewer: ", "2025-04-04 09:00 Reviewer: ", "> ", "```"),
    *("Always set a timeout on requests.", "WEBVTT\n\n", "00:00:01.000 --> 00:00:02.000\n", "<v Reviewer>", "From "),
    *("\n", "\n", "\r\n", "\u200e", "\ufeff", "\0", " ", "[", "]"),
)


@settings(max_examples=80)
@given(mutated(HEADER, YAML))
def test_frontmatter(text):
    header, body = frontmatter.split(text)
    assert text.endswith(body) and (header is not None or body == text)
    assert isinstance(frontmatter.read(text), dict)
    report = check_tree(MemoryTree({".agents/skills/a/SKILL.md": File(text.encode())}), Settings())
    assert all(1 <= finding.line <= len(text.splitlines()) + 1 for finding in report.findings)


@settings(max_examples=80)
@given(mutated(RECEIPT, YAML))
def test_receipts_and_holdouts(text):
    refusals = [item for item in screen_files({".agents/receipts/a/1.yaml": text.encode()}, Settings()) if item.code]
    with suppress(BadInput):
        assert isinstance(parse_file_case(records.parse(text.encode(), "1.yaml")).expected, str)
    try:
        parse_receipt(records.parse(text.encode(), "1.yaml"))
    except BadInput:
        assert refusals, "the screen passes what distill can't read"


@given(mutated(SETTINGS, YAML), mutated('{ "name": "a", "version": 2, "description": "B.", "frontmatter": { } }', YAML))
def test_settings_and_meta(text, meta):
    with suppress(SkillctlError):
        assert load_settings(MemoryTree({".agents/skillctl.yaml": File(text.encode())})).skills_dir
    with suppress(BadInput):
        read = load_meta(meta.encode(), "meta.json")
        assert load_meta(dump_meta(read), "meta.json") == read


@settings(max_examples=80)
@given(PATTERN, PATTERN, PATTERN, soup("get", "(", ")", "url", " ", "\n", "\r\n", '"', ":", "中"))
def test_rules(match, replace, guard, text):
    rule = {"id": "a", "match": match, "replace": replace, "unless": [{"line": guard}] if guard else []}
    with suppress(BadInput):
        rules = load_rules(json.dumps({"rules": [rule]}).encode(), "rules.json")
        assert load_rules(dump_rules(rules), "rules.json") == rules and describe(FixRule(rules[0]))
        once = apply_text_rules(rules, "a.py", text).text
        assert apply_text_rules(rules, "a.py", once).text == once


@given(CHAT, st.sampled_from(Profile))
def test_chat_in_the_screen(text, profile):
    assert all(1 <= finding.line <= text.count("\n") + 1 for finding in screen_text(text, "chat", profile))


@settings(max_examples=25)
@given(CHAT, st.sampled_from(["chat.txt", "chat.vtt", "chat.srt", "chat.json", "chat.mbox"]))
def test_chat_exports(repo, skillctl, text, name):
    repo.write({name: text})
    run = skillctl("person", "collect", "api-review", name, "--author", "Reviewer", "--consent", "Agreed by mail.")
    assert run.code == 0 or (run.code in (1, 51, 53) and "error" in run.err)
