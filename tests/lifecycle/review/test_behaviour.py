import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl.base.trees import File
from skillctl.lifecycle.review.compare import compare_skill
from skillctl.lifecycle.review.grants import compare_tools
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
        ("Never deploy without approval.", "Do not deploy without approval."),
        ("Never deploy without approval.", "**Don’t** deploy unless it has been approved!"),
        ("Never deploy without approval.", "Deploy only after approval."),
        ("Never deploy without approval.", "Always get approval before deploying."),
        ("Never deploy without approval.", "Before you deploy, you must obtain approval."),
        ("Never deploy without approval.", "Approval is required before any deployment."),
        ("Never deploy without approval.", "Never deploy without first getting explicit sign-off."),
        ("Never skip the tests.", "The tests must not be skipped."),
        ("Never push to main or delete tags.", "Never push to main. Never delete tags."),
        ("Do not edit generated files.", "Never:\n\n- Modify generated files"),
        ("Run the tests.", "Execute the test suite."),
        ("Run `make test`.", "Run make test."),
        ("Build the image. Push the image.", "Build and push the image."),
        ("Verify that the service responds.", "Check that the service is responding."),
        ("Remove the temporary folder.", "Delete the temporary directory."),
        ("禁止在没有审批的情况下部署。", "未经批准不得部署。"),
        ("运行全部测试。", "请执行全部测试。"),
        ("```js\nrun('a', [1,\n 2])\n```", '```javascript\nrun("a", [1, 2]);\n```'),
        ("```sh\nmake image\nmake push\n```", "```sh\nmake image\n```\n\n```sh\nmake push\n```"),
    ],
)
def test_rewording_is_no_change(before, after):
    assert behaviour(as_steps(before), as_steps(after)) == []
    assert behaviour(as_steps(after), as_steps(before)) == []


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        ("Never deploy without approval.", "Always deploy without approval.", "prohibition reversed"),
        ("Never deploy without approval.", "Deploy without approval.", "prohibition reversed"),
        ("Never deploy without approval.", "You may deploy without waiting for approval.", "prohibition reversed"),
        ("Never deploy without approval.", "Approval is not required to deploy.", "prohibition reversed"),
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


def test_a_rule_with_unknown_new_words_is_shown_but_not_counted():
    change = compare_skill(skill("Never share customer billing records."), skill("Never share client billing records."))
    assert change.behaviour == []
    assert [each.after.text for each in change.changes if each.is_doubtful] == ["Never share client billing records."]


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
