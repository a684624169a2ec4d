import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl.skills.sections.edges import unverified
from skillctl.skills.sections.graph import build_graph, closure, with_references
from skillctl.skills.sections.section import ROLES

RELEASE = """\
---
name: release
description: Ship a service.
---

# Release

Ships one service to production.

## When to use

- A release is due.

## Inputs

- `service`: what to ship

## Prerequisites

Never deploy without approval. You must be on the main branch.

## Steps

### Step 1: Build

```bash
python scripts/build.py $SERVICE -o dist/plan.json
```

### Step 2: Apply

Run `kubectl apply -f dist/plan.json`.

## Verification

Verify that every pod is ready.

## Troubleshooting

Roll back with `kubectl rollout undo`.

## Output format

- `url`: where it runs

## References

- [Runbook](references/runbook.md)
"""

RELEASE_ZH = """\
# 发布

把一个服务发布到生产环境。

## 适用场景

需要上线时。

## 输入

服务名。

## 前置条件

禁止在没有审批的情况下部署。

## 操作步骤

1. 构建镜像。
2. 部署到集群。

## 验证

确认所有实例运行正常。

## 故障排查

回滚到上一个版本。

## 输出格式

服务地址。

## 参考资料

运维手册。
"""

FRAGMENTS = [
    *["# A\n", "## Steps\n", "### 验证\n", "---\n", "name: x\n", "```\n", "~~~sh\n", "    code\n", "> ", "- ", "1. "],
    *[
        "| a | b |\n",
        "|---|---|\n",
        "**Verify:** it\n",
        "Never do it.\n",
        "[a](b.md)",
        "[r]: c.md\n",
        "<div>\n",
        "===\n",
    ],
    *["\n", "\r\n", "\r", "\t", "\ufeff", "\x00", "\ud800", "🚀", "word " * 200],
]
markdown = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=40).map("".join)


def titled(graph, title):
    return next(section for section in graph.sections if section.title == title)


def edges(graph, kind):
    return {(graph.sections[e.source].title, graph.sections[e.target].title) for e in graph.edges if e.kind == kind}


@given(markdown)
def test_sections_tile_any_text(text):
    graph = build_graph(text)
    assert "".join(section.text for section in graph.sections) == text
    for index, section in enumerate(graph.sections):
        start, end = section.span
        assert (section.index, section.text) == (index, text[start:end])
        assert section.lines == (text.count("\n", 0, start) + 1, text.count("\n", 0, end - 1) + 1)
        assert section in closure(graph, section)
        assert all(section.lines[0] <= statement.line <= section.lines[1] for statement in section.statements)


@given(markdown)
def test_no_block_is_cut(text):
    graph = build_graph(text)
    cuts = [section.span[0] for section in graph.sections]
    for block in graph.documents["SKILL.md"].blocks:
        assert not any(block.start < cut and text[cut : block.end].strip() for cut in cuts)


@pytest.mark.parametrize("text", [RELEASE, RELEASE_ZH, "\ufeff" + RELEASE.replace("\n", "\r\n")])
def test_all_nine_roles(text):
    roles = list(dict.fromkeys(section.role for section in build_graph(text).sections))
    assert set(roles) == set(ROLES)
    assert roles[:8] == ["intent", "trigger", "input", "precondition", "operation", "verifier", "failure", "output"]


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["Before you start, log in.", "Run `make deploy`.", "Verify that it answers.", "If it fails, roll back."],
        ["开始之前，请先登录。", "运行 `make deploy`。", "验证服务有响应。", "如果部署失败，就回滚。"],
    ],
)
def test_loose_prose_is_split_by_what_it_says(paragraphs):
    graph = build_graph("\n\n".join(paragraphs))
    assert [section.role for section in graph.sections] == ["precondition", "operation", "verifier", "failure"]
    assert closure(graph, graph.sections[1]) == graph.sections[:3]


def test_contracts():
    graph = build_graph(RELEASE)
    build, apply = titled(graph, "Step 1: Build"), titled(graph, "Step 2: Apply")
    assert build.trail == ("Release", "Steps", "Step 1: Build")
    assert (build.inputs, build.outputs) == (("SERVICE",), ("dist/plan.json",))
    assert {"python", "scripts/build.py"} <= set(build.resources)
    assert (build.changes_state, apply.state_change) == (False, "kubectl apply")
    assert titled(graph, "Inputs").inputs == ("service",)
    assert titled(graph, "Prerequisites").prohibitions == ("Never deploy without approval.",)
    assert titled(graph, "Prerequisites").guards[1] == "You must be on the main branch."
    assert titled(build_graph(RELEASE_ZH), "前置条件").prohibitions == ("禁止在没有审批的情况下部署。",)


def test_edges_and_closure():
    graph = build_graph(RELEASE)
    assert ("Step 1: Build", "Step 2: Apply") in edges(graph, "order") & edges(graph, "dependency")
    assert ("Step 2: Apply", "Verification") in edges(graph, "verifier")
    assert ("Step 2: Apply", "Troubleshooting") in edges(graph, "repair")
    served = [section.title for section in closure(graph, titled(graph, "Step 1: Build"))]
    assert served == ["Inputs", "Prerequisites", "Step 1: Build", "Verification"]


def test_a_guard_under_one_workflow_stays_there():
    workflow = "## {0}\n\n### Run {0}\n\n```sh\n{0}\n```\n\n### Constraints\n\nOnly for {0}.\n\n"
    graph = build_graph("# Tool\n\n" + workflow.format("import") + workflow.format("export"))
    assert "Only for import" not in "".join(section.text for section in closure(graph, titled(graph, "Run export")))
    assert "Only for export" in "".join(section.text for section in closure(graph, titled(graph, "Run export")))


def test_a_long_section_is_cut_between_blocks_and_code_keeps_its_introduction():
    graph = build_graph("# T\n\n## Usage\n\n" + ("Run this:\n\n```sh\n" + "echo hello\n" * 150 + "```\n\n") * 4)
    assert [section.continues for section in graph.sections] == [False, True, True, True]
    assert all(section.text.count("```") == 2 and "Run this:" in section.text for section in graph.sections)


@pytest.mark.parametrize(
    ("steps", "changes"),
    [
        ("1. Run `terraform apply`.\n", ["terraform apply"]),
        ("1. Delete the old rows.\n", ["Delete the"]),
        ("1. 删除旧数据。\n", ["删除"]),
        ("1. Run `terraform apply`.\n2. Verify that the site answers.\n", []),
        ("1. Run `terraform apply`.\n\n## Verification\n\nThe site answers.\n", []),
        ("1. Run `terraform plan`.\n", []),
    ],
)
def test_state_changes_without_a_verifier(steps, changes):
    assert [
        section.state_change for section in unverified(build_graph(f"# T\n\n## Steps\n\n{steps}").sections)
    ] == changes


def test_referenced_files_join_the_graph_and_never_leave_the_skill():
    files = {
        "references/runbook.md": "# Runbook\n\n## Steps\n\n1. See [more](more%20steps.md) and `../../secret.md`.\n",
        "references/more steps.md": "Back to [the start](../SKILL.md) or [the runbook](runbook.md#steps), /etc/a.md.\n",
    }
    asked = []
    graph = with_references(build_graph(RELEASE), lambda path: asked.append(path) or files.get(path))
    assert list(graph.documents) == ["SKILL.md", *files]
    assert len(asked) == len(set(asked))
    assert not any(path.startswith(("/", "..")) for path in asked)
    step = next(section for section in graph.sections if section.path == "references/runbook.md")
    assert titled(graph, "Prerequisites") in closure(graph, step)


def test_edges_grow_in_line_with_the_text():
    unit = "## Rules\n\nNever.\n\n## Steps\n\n1. Run it.\n\n## Verify\n\nIt works.\n\n"
    small, large = (len(build_graph("# T\n\n" + unit * count).edges) for count in (100, 400))
    assert large < 4.5 * small


@pytest.mark.parametrize("unit", ["> ", "- ", "[", "`a", "*a", "# a\n", "a.b/", " -o ", "\n", "---\n"])
def test_hostile_repetition_is_read_whole(unit):
    text = unit * 20_000
    graph = build_graph(text)
    assert "".join(section.text for section in graph.sections) == text
    assert not unverified(graph.sections)
    assert not any(section.guards or section.outputs for section in graph.sections)


def test_a_manual_that_only_shows_a_command_orders_no_change():
    topics = "".join(f"## Topic {number}\n\n```sql\nSELECT {number};\n```\n\n" for number in range(5))
    assert unverified(build_graph(f"# SQL\n\n{topics}## Tables\n\n```sql\nDROP TABLE t;\n```\n").sections) == ()
    assert unverified(build_graph(f"# SQL\n\n{topics}## Step 1\n\n```sql\nDROP TABLE t;\n```\n").sections) != ()
