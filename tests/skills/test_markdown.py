import pytest

from skillctl.skills.markdown import parse


def sources(document, spans):
    return [document.text[span.start : span.end].strip() for span in spans]


def test_blocks_have_their_kind_and_source():
    parts = [
        "---\nname: a\n---",
        "# Title",
        "Text.",
        "- item",
        "> quote",
        "| a |\n|---|\n| b |",
        "```sh\nls\n```",
        "***",
    ]
    document = parse("\n\n".join([*parts, "<div>x</div>"]))
    kinds = ["frontmatter", "heading", "paragraph", "list", "quote", "table", "code", "rule", "html"]
    assert [block.kind for block in document.blocks] == kinds
    assert sources(document, document.blocks[:-1]) == parts


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_offsets_count_characters_as_saved(bom, newline):
    document = parse(bom + "# 部署 🚀 `now`\n\n先读[说明](文档/指南.md)，再运行 `上线.sh`。\n".replace("\n", newline))
    assert document.blocks[0].label == "部署 🚀 now"
    assert [link.target for link in document.links] == ["文档/指南.md"]
    assert sources(document, document.links) == ["[说明](文档/指南.md)"]
    assert sources(document, document.code_spans) == ["`now`", "`上线.sh`"]
    assert document.line(document.links[0].start) == 3


def test_a_heading_or_link_in_a_fence_is_neither():
    document = parse("Setext\n------\n\n1. Step\n\n   ```md\n   ## Not this [a](b.md)\n   ```\n")
    assert [(block.label, block.level) for block in document.blocks if block.kind == "heading"] == [("Setext", 2)]
    assert [block.label for block in document.code_blocks] == ["md"]
    assert document.links == ()


def test_reference_links_images_and_addresses():
    document = parse("[guide][g] ![plot](a.png) <team@example.com>\n\n[g]: docs/guide.md\n")
    found = [(link.target, link.image) for link in document.links]
    assert found == [("docs/guide.md", False), ("a.png", True), ("mailto:team@example.com", False)]


@pytest.mark.parametrize(
    "frontmatter",
    [
        "---\nname: a\ndescription: Lints SQL. Trigger: any [query](x.md)\n# a comment\n---\n",
        "\ufeff---\r\nname: a\r\n---\r\n",
        "\n---  \nname: a\n...\n",
        "---\n---\n",
        "---\nname: never closed\n",
    ],
)
def test_broken_frontmatter_is_one_block_and_hides_no_heading(frontmatter):
    document = parse(f"{frontmatter}\n# Title\n\nText.\n\n---\n\nMore.\n")
    assert [block.kind for block in document.blocks] == ["frontmatter", "heading", "paragraph", "rule", "paragraph"]
    assert document.links == ()


def test_a_rule_at_the_top_is_not_frontmatter():
    assert [block.kind for block in parse("---\n\nSome text.\n\n---\n").blocks] == ["rule", "paragraph", "rule"]
