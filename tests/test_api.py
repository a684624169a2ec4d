import re
from pathlib import Path

import pytest

from skillctl import api
from tests.support import Repo, fetcher

MANUAL = Path(__file__).parent.parent / "docs/reference/api.md"
DEPLOY = "---\nname: deploy\ndescription: Deploys the shop to staging.\n---\n\nRun `make deploy` for staging.\n"


def test_it_works_on_a_repository_elsewhere_and_prints_nothing(tmp_path, capsys):
    repo = Repo.create(tmp_path / "elsewhere")
    repo.add_evidence()
    repo.commit("Add a skill", {".agents/skills/deploy/SKILL.md": DEPLOY})

    assert api.screen(repo.root / ".agents").code == api.Exit.OK
    distilled = api.distill("http-timeouts", repository=repo.root)
    assert distilled.evaluation.verdict == api.Verdict.PROVEN
    assert api.check(distilled.candidate) == api.Findings(1, ())
    assert [(each.name, each.passed) for each in api.evaluate(repository=repo.root)] == [
        ("deploy", 0),
        ("http-timeouts", 2),
    ]
    assert "make deploy" in api.context("deploy the shop to staging", repository=repo.root).text
    assert capsys.readouterr() == ("", "")


def test_a_refusal_carries_its_code_and_findings(repo):
    repo.add_receipt("a", "one", "a.py", fetcher("a"), fetcher("a", fixed=True), contains_sensitive_material=True)
    with pytest.raises(api.SkillctlError) as caught:
        api.distill("a")
    assert (caught.value.code, caught.value.findings[0].path) == (52, ".agents/receipts/a/one.yaml")


def test_the_manuals_example_runs(repo, capsys):
    repo.add_evidence()
    repo.commit("Add a skill", {".agents/skills/deploy/SKILL.md": DEPLOY})
    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1], {})
    assert "script passed 2 of 2" in capsys.readouterr().out
