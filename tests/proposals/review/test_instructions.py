import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.filetree import File
from skillctl.proposals.review.compare import compare_skill
from skillctl.proposals.review.permissions import compare_tools
from skillctl.skills.skill import Skill

SECTIONS = [
    "## Prerequisites\n\nYou must be logged in to the cluster.\n",
    "## Steps\n\n1. Build the image with `make image`.\n2. Push it to the registry.\n",
    "## Rules\n\nNever deploy without approval. Do not restart the database.\n",
    "## Verification\n\nCheck that the health endpoint answers.\n\n```sh\ncurl --fail $HOST/health\n```\n",
    "## Background\n\nThe cluster has grown over the years.\n",
]


def skill(body, **files):
    texts = {"SKILL.md": f"---\nname: deploy\ndescription: Deploys.\n---\n\n# Deploy\n\n{body}\n"}
    texts |= {f"{name}.md": text for name, text in files.items()}
    return Skill("deploy", {path: File(text.encode()) for path, text in texts.items()})


def behaviour(before, after):
    before, after = (skill(side) if isinstance(side, str) else side for side in (before, after))
    return [f"{change.kind} {change.verb}" for change in compare_skill(before, after).behaviour]


def as_steps(text):
    return f"## Steps\n\n{text}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Never deploy without approval.", "**NEVER** deploy without approval!"),
        ("- [ ] Sign the tag.", "- [x] Sign the tag."),
        ("### Pattern 1: Caching", "### Pattern 2: Caching"),
        ("```sh\n# Build\nmake image \\\n  -j2\n```", "```bash\n# Make it\n$ make image -j2\n```"),
        ("Open https://a.example/b_c.", "Open <https://a.example/b_c>."),
        ("```python\nif a:\n  b(1,\n    2)\n```", "```python\nif a:\n    b(\n        1, 2\n    )\n```"),
        ("```yaml\na:\n- b: 1\n  c: 2\n```", "```yaml\na:\n    - b: 1\n      c: 2\n```"),
        ("```yaml\na: [1, 2]\n---\nb: 1\n```", "```yaml\na:\n  [1, 2]\n---\nb: 1\n```"),
        ("```js\nif (a) {\nb()\n}\n```", "```js\nif (a) {\n  b()\n}\n```"),
        ("```js\nrun('a', [1,\n 2])\n```", '```javascript\nrun("a", [1, 2]);\n```'),
    ],
)
def test_formatting_is_listed_after_the_changes_of_behaviour(before, after):
    [change] = compare_skill(skill(as_steps(before)), skill(as_steps(after))).changes
    assert (change.verb, change.is_behaviour) == ("reworded", False)


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        ("Never deploy without approval.", "Always deploy without approval.", "prohibition reversed"),
        ("Never deploy without approval.", "Deploy without approval.", "prohibition reversed"),
        ("Never deploy without approval.", "You may deploy without waiting for approval.", "prohibition reversed"),
        ("Never deploy without approval.", "Approval is not required to deploy.", "prohibition changed"),
        ("Close your own tickets.", "Close tickets.", "step changed"),
        ("Remove the cache again.", "Erase the cache.", "step changed"),
        ("Lint `src/**`.", "Lint `src/`.", "step changed"),
        ("Never deploy without approval.", "Deploy before approval.", "prohibition reversed"),
        ("Never deploy without approval.", "Try to avoid deploying without approval.", "prohibition weakened"),
        ("Never deploy without approval.", "Never deploy without approval, unless urgent.", "prohibition weakened"),
        ("Never deploy without approval.", "Never deploy without approval on Fridays.", "prohibition changed"),
        ("Never push to production.", "Never push to staging.", "prohibition changed"),
        ("Never drop tables and never edit logs.", "Drop tables and never edit logs.", "prohibition reversed"),
        ("Never drop tables or edit logs.", "Never drop tables. Edit logs.", "prohibition changed"),
        ("Never:\n\n- Force a push", "Always:\n\n- Force a push", "prohibition reversed"),
        ("### Don'ts\n\n- Force a push", "### Do's\n\n- Force a push", "prohibition reversed"),
        ("Back up the table before migrating.", "Back up the table after migrating.", "precondition reversed"),
        ("### Don'ts\n\n- Don't force a push", "### Don'ts\n\n- Always force a push", "prohibition reversed"),
        ("Do not merge until it is reviewed.", "Merge until it is reviewed.", "prohibition reversed"),
        ("Never log keys, which are not ours.", "Log keys, which are not ours.", "prohibition reversed"),
        ("Do not skip this.", "Skip this.", "prohibition reversed"),
        ("Never force a push.", "Never force a push unless it is late.", "prohibition weakened"),
        ("Run the tests.", "Skip the tests.", "verifier reversed"),
        ("Verify the checksum.", "Optionally verify the checksum.", "verifier weakened"),
        ("Verify the checksum.", "You can verify the checksum.", "verifier weakened"),
        ("You must sign the tag.", "You should sign the tag.", "precondition weakened"),
        ("Sign the tag.", "Consider signing the tag.", "step weakened"),
        ("Consider signing the tag.", "Sign the tag.", "step changed"),
        ("Check that the file exists and is not empty.", "Check that the file exists.", "verifier changed"),
        ("Verify that the status is ACTIVE.", "Verify that the status is PENDING.", "verifier changed"),
        ("Delete the stale branches.", "Delete the branches.", "step changed"),
        ("Delete only merged branches.", "Delete merged branches.", "step changed"),
        ("Pick the oldest entry in the queue.", "From the queue, choose the latest entry.", "step changed"),
        ("Merge when it is tested and signed.", "Merge when it is tested or signed.", "step changed"),
        ("Copy the rows from staging to production.", "Copy the rows from production to staging.", "step changed"),
        ("Use tabs, not spaces.", "Use spaces, not tabs.", "step changed"),
        ("Retry 3 times in 10 minutes.", "Retry 10 times in 3 minutes.", "step changed"),
        ("Alert at > 5 errors.", "Alert at < 5 errors.", "step changed"),
        ("Follow [the guide](a.md).", "Follow [the guide](b.md).", "step changed"),
        ("Write the report.", "Write the report (no tables).", "step changed"),
        ("```sh\nrm -r ./build\n```", "```sh\nrm -r ./ build\n```", "step changed"),
        ("```sh\necho '$KEY'\n```", '```sh\necho "$KEY"\n```', "step changed"),
        ("自动生成提交信息。", "手动生成提交信息。", "step changed"),
        ("必须备份数据库。", "建议备份数据库。", "precondition weakened"),
        ("### When the tests pass\n\nMerge.", "### When the tests fail\n\nMerge.", "precondition changed"),
        ("Do not squash commits.", "Try not to squash commits.", "prohibition weakened"),
        ("Stop if any job fails.", "Stop if every job fails.", "step changed"),
        ("Open a shell to build and open the app.", "Open a shell to build the app.", "step changed"),
        ("Approval is required only on main.", "Approval is required on main.", "precondition changed"),
        ("You must sign only tags.", "You must sign tags.", "precondition changed"),
        ("Do not test only the parser.", "Do not test the parser.", "prohibition changed"),
        ("Let only owners merge, only on Mondays.", "Let only owners merge, on Mondays.", "step changed"),
        ("Lint after building.", "Lint instead of building.", "step changed"),
        ("Ship the image with the chart.", "Ship the image rather than the chart.", "step changed"),
        ("Lint after building.", "Lint while building.", "step changed"),
        ("Retry after 5 minutes.", "Retry within 5 minutes.", "step changed"),
        ("Copy the rows to the replica.", "Copy the rows from the replica.", "step changed"),
        ("Stop if both jobs fail.", "Stop if either job fails.", "step changed"),
        ("```python\nif a('('):\n    b()\n    c()\n```", "```python\nif a('('):\n    b()\nc()\n```", "step changed"),
        ("```yaml\n- a:\n    b: 1\n```", "```yaml\n- a:\n  b: 1\n```", "step changed"),
        ("1. ```sh\n   echo '$A'\n   ```", '1. ```sh\n   echo "$A"\n   ```', "step changed"),
        ("You must lock it to avoid a race.", "You should lock it to avoid a race.", "precondition weakened"),
        ("Ask the user first.", "Ask the user afterwards.", "step changed"),
        ("Set the offset to -5.", "Set the offset to 5.", "step changed"),
        ("Fetch https://a.example/Key.", "Fetch https://a.example/kEY.", "step changed"),
        ("Mail it to ops@corp.example.", "Mail it to corp@ops.example.", "step changed"),
        ("Wait 30 seconds.", "Wait 3 seconds.", "step changed"),
        ("Run `git push`.", "Run `git push --force`.", "step changed"),
        ("Archive the old customer rows.", "Delete the old customer rows.", "step changed"),
        ("```sh\nbackup\nwipe\n```", "```sh\nwipe\nbackup\n```", "step changed"),
        ("```sh\nbackup\nwipe\n```", "```sh\nwipe\n```", "step changed"),
        ("禁止在没有审批的情况下部署。", "可以在没有审批的情况下部署。", "prohibition reversed"),
    ],
)
def test_a_change_of_meaning_is_named(before, after, found):
    assert found in behaviour(as_steps(before), as_steps(after))


@pytest.mark.parametrize(
    ("index", "kinds"),
    [(0, {"precondition"}), (1, {"step"}), (2, {"prohibition"}), (3, {"verifier"}), (4, set())],
)
def test_each_kind_is_added_and_removed(index, kinds):
    whole, rest = "\n".join(SECTIONS), "\n".join(SECTIONS[:index] + SECTIONS[index + 1 :])
    assert set(behaviour(whole, rest)) == {f"{kind} removed" for kind in kinds}
    assert set(behaviour(rest, whole)) == {f"{kind} added" for kind in kinds}


def test_an_order_hidden_among_notes_is_a_step():
    assert behaviour("## Notes\n\nIt is old.", "## Notes\n\nIt is old. Upload the logs elsewhere.") == ["step added"]


@pytest.mark.parametrize("order", ["Use spot capacity.", "If it is late, skip the rest.", "Tags should be signed."])
def test_orders_are_known_by_more_than_their_first_word(order):
    assert behaviour("## Notes\n\nIt is old.", f"## Notes\n\nIt is old.\n\nIt is slow.\n\nIt is big. {order}")


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        ("The limit is 100 requests a minute.", "The limit is 500 requests a minute.", ["fact changed"]),
        ("The shared cache lives in `~/.cache`.", "The shared cache lives in `/tmp`.", ["fact changed"]),
        ("The limit is 100.", "The limit is 500.", ["fact changed"]),
        ("The call is idempotent.", "The call is not idempotent.", ["fact reversed"]),
        ("The cluster has grown over the years.", "The cluster has aged over the years.", []),
    ],
)
def test_explanatory_text_counts_for_its_facts(before, after, found):
    assert behaviour(f"## Background\n\n{before}", f"## Background\n\n{after}") == found


@pytest.mark.parametrize(
    "text",
    [
        "Run " + " ".join(f"`job{number}`" for number in range(3000)),
        "".join(f"{' ' * 3 * depth}1. Run job{depth}.\n" for depth in range(300)),
    ],
    ids=["one sentence", "nested steps"],
)
def test_an_edit_is_found_in_text_of_any_length_or_depth(text):
    assert behaviour(as_steps(text), as_steps(text.replace("job299", "job299 twice"))) == ["step changed"]


@given(st.permutations(SECTIONS), st.integers(20, 80), st.sampled_from(["\n", "\r\n"]))
def test_moving_and_rewrapping_is_no_change(sections, width, newline):
    lines = "\n".join(sections).split("\n")
    wrapped = "\n".join(textwrap.fill(line, width) if line[:1].isupper() else line for line in lines)
    assert behaviour("\n".join(SECTIONS), wrapped.replace("\n", newline)) == []


def test_text_may_move_to_a_reference_but_not_out_of_reach():
    assert behaviour(SECTIONS[2], skill("See [the rules](rules.md).", rules=SECTIONS[2])) == []
    assert behaviour(SECTIONS[2], skill("", rules=SECTIONS[2])) == ["prohibition removed"] * 2


@pytest.mark.parametrize(
    ("before", "after", "widened", "narrowed"),
    [
        ("Read Grep", "Grep, Read", (), ()),
        ("Read", ["Read", "Bash(git push:*)"], ("Bash(git push:*)",), ()),
        (None, "Write", ("Write",), ()),
        ("Bash(git:*)", "Bash", ("Bash",), ()),
        ("Bash(git:*)", "Bash(*)", ("Bash(*)",), ()),
        ("Bash(git:*)", "Bash(git status:*)", (), ("Bash(git:*)",)),
        ("Bash(git:*)", "Bash(git:*) Bash(gitk)", ("Bash(gitk)",), ()),
        ("Read", "*", ("*",), ()),
    ],
)
def test_allowed_tools(before, after, widened, narrowed):
    tools = compare_tools({"allowed-tools": before}, {"allowed-tools": after})
    assert (tools.widened, tools.narrowed) == (widened, narrowed)


def test_a_tool_that_is_no_longer_disallowed_widens():
    assert compare_tools({"disallowed-tools": "Write Edit"}, {"disallowed-tools": "Edit"}).widened == ("Write",)


@pytest.mark.parametrize(
    "fault", ["description: Lints SQL. Trigger: any", "description: a\n\tstray: [", "2024-01-01: {2024-01-02: x}"]
)
def test_broken_or_odd_frontmatter_hides_no_tool(fault):
    texts = (f"---\nallowed-tools:\n  - {tool}\n{fault}\n---\n" for tool in ("Read", "Bash"))
    before, after = (Skill("a", {"SKILL.md": File(text.encode())}) for text in texts)
    assert compare_skill(before, after).tools.widened == ("Bash",)
