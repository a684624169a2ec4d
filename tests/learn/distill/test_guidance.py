from dataclasses import replace

from skillctl.learn.distill.guidance import write_guidance
from skillctl.skills.evidence.store import load_evidence
from skillctl.skills.fix.engine import fix_text
from tests.fixes import syntax_rule


def guidance_for(repo, rule, path, before):
    repo.add_receipt("skill", "one", path, before, fix_text([rule], path, before).text)
    return write_guidance("skill", [replace(rule, receipts=("one",))], load_evidence(repo.project.tree, "skill"), [])


def test_an_example_shows_the_whole_statement_and_its_import(repo):
    rule = syntax_rule(
        "python",
        "try:\n    $$$BODY\nexcept $ERROR:\n    pass",
        "with contextlib.suppress($ERROR):\n    $$$BODY",
        metadata={"imports": {"add": ["import contextlib"]}},
    )

    work = guidance_for(repo, rule, "a.py", "def f():\n    try:\n        g()\n    except OSError:\n        pass\n").work

    assert "Use `contextlib.suppress` instead of `except`" in work
    assert "```python\ntry:\n    g()\nexcept OSError:\n    pass\n```" in work
    assert "```python\nimport contextlib\n\nwith contextlib.suppress(OSError):\n    g()\n```" in work


def test_an_operand_that_stands_twice_gets_one_letter(repo):
    rule = syntax_rule("javascript", "$A[$A.length - 1]", "$A.at(-1)")

    description = guidance_for(repo, rule, "a.js", "use(items[items.length - 1]);\n").description

    assert description.endswith("Write `x.at(-1)` instead of `x[x.length - 1]`.")
