"""No edit of a skill's text is left out of its review."""

import html
import random
import re

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.filetree import File
from skillctl.proposals.review.compare import compare_skill
from skillctl.proposals.review.skill_markdown import render_skill
from skillctl.proposals.review.word_diff import markdown_word_diff
from skillctl.skills.skill import Skill

FILES = {
    "SKILL.md": """\
---
name: ledger
# reviewed by finance
description: Closes the books. Use when the month ends.
license: MIT
allowed-tools: Bash Bash(git status:*)
metadata:
  owner: payments team
---
<!-- Generated from the handbook. Keep it short. -->

# Close the [books](https://wiki.example/books "the wiki")

The ledger is *very* old, and all of it is **still** in use. See [the rates][rates] and `notes/guide.md`.

Never:

- Post to your own account; do not round totals and never guess
- Reopen a month

## Step 1: Export

1. Export every entry within the period, then check that both totals agree.
2. Export every entry within the period, then check that both totals agree.
   - [x] Tell the auditor

   ```bash title="export"
   # only the open ones
   ledger export --all "$MONTH"
   ```

Phase 2: Archive
----------------

> Note: ask first, e.g. in the channel.

| Account | Locked |
|---|---|
| cash | yes |

````markdown
```python
print("nested")
```
````

    indented code

<details><summary>Why</summary>
Because auditors ask.
</details>

![a chart](chart.png)

[rates]: https://rates.example/today

请先核对所有账目。不要删除自己的记录！
""",
    "notes/guide.md": "# Guide\n\nFetch the statements again.\n\n### Rule 3: Pairs\n\nUse one line per entry.\n",
    "notes/unlinked.md": "Nothing names this file, but an agent may list the directory.\n",
    "scripts/close.sh": "#!/bin/sh\nledger close --dry-run\n",
}
WORDS = [(path, word) for path, text in FILES.items() for word in re.finditer(r"[a-zA-Z]+|[\u4e00-\u9fff]", text)]


def review(before, after):
    skills = (Skill("ledger", {path: File(text.encode()) for path, text in side.items()}) for side in (before, after))
    return render_skill(compare_skill(*skills))


def marked(page):
    """What a reader sees as different: marked words, signed lines, whole quotations, and keys with their values."""
    lines = re.findall(r"^  [-+].*|^- (?:`|\**Tools).*", page, re.MULTILINE)
    prose = re.sub(r"^- \*\*.*?\*\*", "", page, flags=re.MULTILINE)
    return " ".join(lines + re.findall(r"~~.+?~~|\*\*.+?\*\*|“.+”", prose))


def edited(path, word, replacement):
    return FILES | {path: word.string[: word.start()] + replacement + word.string[word.end() :]}


def test_any_word_that_is_replaced_cut_or_added_is_shown():
    chance = random.Random(13)
    for path, word in WORDS:
        other = chance.choice([each[0] for _, each in WORDS if each[0] != word[0]])
        for replacement, expected in ((other, [word[0], other]), ("", [word[0]]), (f"{word[0]} {other}", [other])):
            shown = marked(review(FILES, edited(path, word, replacement)))
            assert all(each in shown for each in expected), (path, word, replacement)


@pytest.mark.parametrize("seed", range(20))
def test_many_edits_at_once_are_all_shown(seed):
    chosen = sorted(random.Random(seed).sample(range(len(WORDS)), 60), reverse=True)
    after = dict(FILES)
    for index in chosen:
        path, word = WORDS[index]
        after[path] = f"{after[path][: word.start()]}new{index}x{after[path][word.end() :]}"
    shown = marked(review(FILES, after))
    assert [index for index in chosen if f"new{index}x" not in shown] == []


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("| ✅ |\n|---|", "| ❌ |\n|---|", "~~✅~~ **❌**"),
        ("Wait for\n30. Then stop.", "Wait for\n90. Then stop.", "**90\\.**"),
        ("```\nls\n```", "```!\nls\n```", "+```!"),
        ('```js\nrun("a", b)\n```', '```js\nrun("a, b")\n```', '+run("a, b")'),
        ("Good:\n\n- tabs\n\nBad:\n\n- spaces", "Good:\n\n- spaces\n\nBad:\n\n- tabs", "Text moved"),
        ("It is old.\n\nIt is old.", "It is old.", "removed**"),
        ("word " * 500 + "early " + "word " * 500, "word " * 500 + "late " + "word " * 500, "~~early~~ **late**"),
        ("- Stop job.\n" * 99 + "- Stop it.", "- Kill job.\n" * 99 + "- Stop all.", "**all.**"),
        ("- On staging:\n  - Drop the table.", "- On staging:\n- Drop the table.", "from list level 2 to 1"),
        ("1. Ask.\n   - If so:\n\n     Go.", "1. Ask.\n   - If so:\n\n   Go.", "from list level 2 to 1"),
        ("---\nmodel: a\nversion: 1.2\n---\n", "---\nmodel: b\nversion: 2.1\n---\n", "+version: 2.1"),
        ("> Drop the table.", "Drop the table.", "~~\\>~~ Drop"),
        ("Split at `a  b`.", "Split at `a b`.", "Step changed"),
        ("Ask the owner.", "<!-- Ask the owner. -->", "Step changed"),
        (
            "## Safe\n\nWipe it.\n\n## Risky\n\nAsk.",
            "## Safe\n\n## Risky\n\nWipe it.\n\nAsk.",
            "“Safe” to “Risky”",
        ),
    ],
    ids=[
        *("symbols", "wrapped figure", "fence", "quotes", "swap", "repeat", "long sentence", "long list"),
        *("outdented item", "outdented paragraph", "same words in a key"),
        *("blockquote", "space in code", "commented out", "other section"),
    ],
)
def test_edits_that_are_more_than_a_word_are_shown(before, after, said):
    assert said in review({"SKILL.md": before}, {"SKILL.md": after})


def test_rewrapping_and_other_list_markers_are_no_edit():
    before = "* Sign the\n  tag.\n    * Ask.\n\n1. Build it.\n1. Push it."
    after = "- Sign the tag.\n  - Ask.\n\n1) Build it.\n2) Push it."
    assert review({"SKILL.md": before}, {"SKILL.md": after}).startswith("Tokens:")


def test_an_edited_description_is_shown_once():
    after = FILES | {"SKILL.md": FILES["SKILL.md"].replace("the month ends", "the year ends")}
    assert review(FILES, after).count("year") == 1


PIECES = st.lists(st.sampled_from(["a", "b", " ", " ", "`", "**", "~~", "\\", "<i>", "[", "](x)", "!", "账", "_"]))


@given(PIECES.map("".join), PIECES.map("".join))
def test_a_word_diff_renders_as_both_versions_and_nothing_else(old, new):
    page = pyromark.html(f"x {markdown_word_diff(old, new)}", options=pyromark.Options.ENABLE_STRIKETHROUGH)
    for other_side, text in (("strong", old), ("del", new)):
        kept = re.sub(rf"<{other_side}>.*?</{other_side}>|</?(?:p|del|strong|code)>", "", page)
        assert "<" not in kept
        assert re.sub(r"[\s`]", "", html.unescape(kept)) == re.sub(r"[\s`]", "", f"x{text}")
