from itertools import permutations

import pytest

from skillctl.proposals.review.compare import compare_skill
from tests.proposals.review.test_instructions import behaviour, skill

STEPS = ("Back up the orders table.", "Drop the orders table.", "Restart the workers.")
CHINESE = ("备份订单表。", "删除订单表。", "重启所有服务。")
PROCEDURES = {
    "numbered": "## Clean-up\n\n1. {}\n2. {}\n3. {}",
    "all ones": "## Steps\n\n1. {}\n1. {}\n1. {}",
    "nested": "## Steps\n\n1. Prepare:\n   1. {}\n   2. {}\n   3. {}\n2. Tell the team.",
    "with details": "## Steps\n\n1. {}\n   - It is slow.\n2. {}\n\n```sh\nsync\n```\n\n3. {}",
    "bold": "## Clean-up\n\n**1. {}**\n\n**2. {}**\n\n**3. {}**",
    "bold steps": "## Clean-up\n\n**Step 1:** {}\n\n**Step 2:** {}\n\n**Step 3:** {}",
    "bullets": "## Steps\n\n- {}\n- {}\n- {}",
    "sentences": "## Instructions\n\n{} {} {}",
    "paragraphs": "{}\n\n{}\n\n{}",
    "step titles": "## Step 1: {}\n\nIt is slow.\n\n## Step 2: {}\n\n## Step 3: {}",
    "under step titles": "## Step 1\n\n{}\n\n## Step 2\n\n{}\n\n## Step 3\n\n{}",
    "numbered titles": "## 1. {}\n\n## 2. {}\n\n## 3. {}",
    "titles in a workflow": "## Workflow\n\n### {}\n\n### {}\n\n### {}",
    "chinese": "## 操作步骤\n\n1、{}\n2、{}\n3、{}",
    "chinese titles": "## 第一步：{}\n\n## 第二步：{}\n\n## 第三步：{}",
}
COLLECTIONS = {
    "bullets": "## Maintenance\n\n- {}\n- {}\n- {}",
    "bullets in a step": "## Steps\n\n1. Do all of these:\n   - {}\n   - {}\n   - {}",
    "numbered rules": "## Rules\n\n1. {}\n2. {}\n3. {}",
    "numbered topics": "## Best practices\n\n### 1. {}\n\n### 2. {}\n\n### 3. {}",
    "table": "## Usage\n\n| Task |\n|---|\n| {} |\n| {} |\n| {} |",
}


def reordered(before, after):
    changes = compare_skill(skill(before), skill(after)).behaviour
    return [(change.after.text, change.now_after.text) for change in changes if change.verb == "reordered"]


@pytest.mark.parametrize("steps", [STEPS, CHINESE], ids=["en", "zh"])
@pytest.mark.parametrize("form", PROCEDURES.values(), ids=PROCEDURES)
def test_any_other_order_of_a_procedure_is_reported(form, steps):
    for other in list(permutations(steps))[1:]:
        assert set(behaviour(form.format(*steps), form.format(*other))) == {"step reordered"}


@pytest.mark.parametrize("form", COLLECTIONS.values(), ids=COLLECTIONS)
def test_a_collection_has_no_order(form):
    for other in permutations(STEPS):
        assert behaviour(form.format(*STEPS), form.format(*other)) == []


@pytest.mark.parametrize(
    "parts",
    [
        ("## Step 1: Back up\n\nCopy the table.", "## Step 2: Drop\n\nDrop the table."),
        ("## Linux\n\n1. Fetch it.\n2. Run the tests.", "## Windows\n\n1. Run the tests.\n2. Fetch it."),
        ("On Linux:\n\n1. Fetch the archive.\n2. Unpack it.", "On Windows:\n\n1. Open the store.\n2. Install it."),
        ("Never push to main.", "Build the image."),
        ("The table is large.", "Drop the table."),
    ],
)
def test_sections_alternatives_rules_and_remarks_may_move(parts):
    assert behaviour("\n\n".join(parts), "\n\n".join(reversed(parts))) == []


def test_a_step_that_moves_far_is_reported_once():
    backup = "1. Back up the table. Wait for the copy.\n"
    rest = "1. Drop the table.\n1. Restart the workers.\n1. Tell the team.\n"
    assert reordered(f"## Steps\n\n{backup}{rest}", f"## Steps\n\n{rest}{backup}") == [
        ("Back up the table.", "Drop the table.")
    ]


@pytest.mark.parametrize("first", ["`snapshot` to save the rows", "Copy the rows, which must not be locked"])
def test_a_numbered_item_is_a_step_however_it_is_put(first):
    form = "## Lifecycle\n\n1. {}\n2. {}"
    assert reordered(form.format(first, "`wipe` for the table"), form.format("`wipe` for the table", first))


def test_rewording_hides_no_new_order():
    before, after = "1. Back up the table.\n2. Delete the rows.", "1. Remove the rows.\n2. Back up the whole table."
    assert reordered(before, after) == [("Back up the whole table.", "Remove the rows.")]


@pytest.mark.parametrize("form", ["## Step {}: {}\n\n", "**{}. {}**\n\n", "## 第{}步：{}\n\n"])
def test_a_new_step_only_renumbers_the_others(form):
    before, after = ("".join(form.format(*step) for step in enumerate(steps, 1)) for steps in (STEPS[1:], STEPS))
    assert behaviour(before, after) == ["step added"]


def test_steps_that_only_swap_numbers_are_reordered():
    form = "## Step {}: Back up\n\n## Step {}: Drop"
    assert reordered(form.format(1, 2), form.format(2, 1)) == [("Back up", "Drop")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Back up the table, then drop the index.", "Drop the index, then back up the table."),
        ("Build the image and restart the workers.", "Restart the workers and build the image."),
        ("Build the image and restart the workers.", "Restart the workers. Build the image."),
        ("先备份订单，再删除索引。", "先删除索引，再备份订单。"),
        ("删除索引之前，备份订单。", "删除索引之后，备份订单。"),
        ("```sh\nbackup\n```\n\n```sh\nwipe\n```", "```sh\nwipe\n```\n\n```sh\nbackup\n```"),
        ("```sh\nbackup\n```\n\n```sh\nwipe\n```", "```sh\nwipe\nbackup\n```"),
    ],
)
def test_order_within_sentences_and_among_commands(before, after):
    assert behaviour(f"## Steps\n\n{before}", f"## Steps\n\n{after}")


def test_a_step_counts_though_another_procedure_has_the_same():
    form = "## Staging\n\n1. Run the tests.\n2. Deploy to staging.\n\n## Production\n\n{}1. Deploy to production."
    whole, cut = form.format("1. Run the tests.\n"), form.format("")
    assert (behaviour(whole, cut), behaviour(cut, whole)) == (["verifier removed"], ["verifier added"])
