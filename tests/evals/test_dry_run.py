import pytest

from skillctl._core.filetree import File, MemoryTree
from skillctl.evals.dry_run import dry_run_rules, fix_files
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.text.syntax import TextRule
from tests.fixes import syntax_rule

CODE = "# café\nx = get (1)\ny = 2\n"
RULES = [
    syntax_rule("python", "get($A)", "fetch($A)"),
    FixRule(TextRule("lines", "(«a:number»)\ny = 2", "(«a»)\ny = 3")),
    FixRule(TextRule("first", "«top»", "#!\n", only="first")),
]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_no_file_that_a_rule_edits_is_passed_over_for_its_bytes(rule, encoding, ending):
    data = CODE.replace("\n", ending).encode(encoding)
    [change] = dry_run_rules([rule], MemoryTree({"a.py": File(data)}), ["a.py"])
    assert [change] == list(fix_files([rule], {"a.py": data}))
