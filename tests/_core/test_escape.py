import re

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core import escape as markdown

PIECES = [*"`*_[]()<>!#|\\\n &-+=~.1@a", "<img src=x>", "```", "[a](b)", "&amp;", "1. ", " `x` ", "http://a", "www."]
HOSTILE = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def tags(text):
    return set(re.findall(r"<(\w+)", pyromark.html(text, options=pyromark.Options.ENABLE_TABLES)))


@given(HOSTILE)
def test_escaped_text_makes_no_markup(text):
    assert tags(markdown.escape(text)) <= {"p", "code"}
    assert tags(f"a {markdown.code(text)}") == {"p", "code"}
    assert tags(markdown.fence(text)) == {"pre", "code"}


@given(HOSTILE)
def test_a_cell_stays_one_cell(text):
    page = markdown.table(["a", "b"], [[markdown.code(text), "last"]])
    assert "<td>last</td>" in pyromark.html(page, options=pyromark.Options.ENABLE_TABLES)


def test_ordinary_words_stay_readable():
    sentence = "Pass `timeout=10` to fetch_user (always)."
    assert markdown.escape(sentence) == sentence


@pytest.mark.parametrize("path", ["s?a=1&b=2", "~me", "_a_/", "@scope/pkg", "#12", "$top", "a[]=*", "A_(b)"])
@pytest.mark.parametrize("site", ["https://example.com/", "www.example.com/"])
@pytest.mark.parametrize("sentence", ["Open {}.", "(see {}), then", "url={} here", "打开{}。"])
def test_an_address_keeps_every_character(sentence, site, path):
    assert markdown.escape(sentence.format(site + path)) == sentence.format(f"`{site}{path}`")


def test_an_address_that_needs_no_escape_stays_bare():
    assert markdown.escape("See https://example.com/a_b?c=1#d.") == "See https://example.com/a_b?c=1#d."


def test_an_address_never_becomes_a_command():
    assert "!`" not in markdown.escape("run !https://example.com/?a&id or !www.example.com/?a&id")


def test_nobody_is_notified():
    assert markdown.escape("ask @team/owners about #12") == "ask `@team/owners` about `#12`"
    assert markdown.escape("ask @www.team") == "ask `@www.team`"


def test_nothing_runs_on_load():
    assert markdown.disable_load_commands("run !`id` and\n```!\nid\n```") == "run ! `id` and\n``` !\nid\n```"


def test_a_long_list_or_table_counts_what_it_leaves_out():
    assert markdown.bullets("abc", most=2) == "- a\n- b\n\n… and 1 more."
    assert markdown.table(["x"], [["a"], ["b"]], most=1) == "| x |\n| --- |\n| a |\n\n… and 1 more."
