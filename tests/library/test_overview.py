import pytest

from skillctl.library.overview import overview
from tests.library.samples import CSV, ROUTINE, deployer

SKILLS = ".agents/skills"


def test_slots_are_not_drift_and_unrelated_skills_are_not_duplicates(team):
    found = overview(team.project)
    assert found.drift == ()
    assert not {"clean-csv", "resize-photos"} & {skill for group in found.duplicates for skill in group.skills}


def test_a_copy_under_another_name_is_a_near_duplicate(team):
    team.write({f"{SKILLS}/tidy-csv/SKILL.md": CSV.replace("clean-csv", "tidy-csv")})
    assert ("clean-csv", "tidy-csv") in [group.skills for group in overview(team.project).duplicates]


def test_a_reworded_copy_has_drifted(team):
    team.write({f"{SKILLS}/deploy-mailer/SKILL.md": deployer("mailer", routine=ROUTINE.replace("Never", "Rarely"))})
    (drift,) = overview(team.project).drift
    assert (drift.title, drift.drifted, len(drift.usual)) == ("Prerequisites", ("deploy-mailer",), 3)
    changed = [line for line in drift.diff.splitlines()[2:] if line[0] in "+-"]
    assert changed == ["-- Never deploy while an incident is open.", "+- Rarely deploy while an incident is open."]


@pytest.mark.parametrize(("seconds", "drifted"), [(60, []), (600, [("deploy-search",)])])
def test_one_value_against_a_consensus_has_drifted(team, seconds, drifted):
    team.write({f"{SKILLS}/deploy-billing/SKILL.md": deployer("billing")})
    team.write({f"{SKILLS}/deploy-search/SKILL.md": deployer("search", seconds)})
    assert [drift.drifted for drift in overview(team.project).drift] == drifted


def test_a_template_that_is_filled_in_for_each_subject_gives_nothing_to_act_on(team, skillctl):
    routine = ROUTINE.replace("the error rate", "the rate of bounced newsletters")
    team.write({f"{SKILLS}/deploy-mailer/SKILL.md": deployer("mailer", routine=routine)})
    found = overview(team.project)
    assert (bool(found.macros), found.drift, found.duplicates) == (True, (), ())
    assert (skillctl("compress").code, (team.root / ".agents/library").exists()) == (0, False)
