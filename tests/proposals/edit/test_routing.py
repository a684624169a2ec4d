import pytest

from skillctl.proposals.candidates import load_candidate
from tests.model_server import failure

SKILL = "---\nname: deploy\ndescription: Use when deploying.\n---\n\n## Steps\n\nShip it.\n\n## Verify\n\nLook.\n"
EMPTY = dict.fromkeys(("section", "text", "scene", "wrong", "right"), "")


@pytest.fixture
def corrected(repo):
    repo.commit("Add a skill", {".agents/skills/deploy/SKILL.md": SKILL})
    return lambda: (candidate := load_candidate(repo.project, "deploy")) and candidate.skill.text("SKILL.md")


def test_feedback_on_the_work_patches_one_section(skillctl, model_server, corrected):
    patch = EMPTY | {"kind": "section", "section": "Verify", "text": "Run the smoke test."}
    model_server.replies(patch | {"section": "Checks"}, patch | {"text": "Look.\n\n## More\n\nText."}, patch)
    assert skillctl("correct", "deploy", "Verify with the smoke test").code == 0
    assert corrected() == SKILL.replace("Look.", "Run the smoke test.")
    assert '"Steps", "Verify"' in model_server.calls[1].body["messages"][-1]["content"]


def test_feedback_on_manner_becomes_a_record(skillctl, model_server, corrected):
    model_server.replies(EMPTY | {"kind": "record", "scene": "On Fridays", "wrong": "Ships", "right": "Asks first"})
    assert skillctl("correct", "deploy", "Ask me first on Fridays").code == 0
    assert corrected().endswith("- Scene: On Fridays\n  - Wrong: Ships\n  - Right: Asks first\n")


def test_without_a_model_the_words_are_recorded(skillctl, corrected):
    assert skillctl("correct", "deploy", "Ask me first on Fridays").code == 0
    assert corrected().endswith("Right: Ask me first on Fridays\n")


def test_a_secret_or_an_outage_changes_nothing(skillctl, model_server, corrected):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    assert (skillctl("correct", "deploy", f"Use {token}").code, model_server.calls) == (52, [])
    model_server.replies(failure(500))
    assert (skillctl("correct", "deploy", "Ask first").code, corrected()) == (3, None)


def test_a_skill_without_sections_is_offered_only_a_record(repo, skillctl, model_server, corrected):
    repo.commit("Drop the headings", {".agents/skills/deploy/SKILL.md": SKILL.replace("## ", "")})
    model_server.replies(dict.fromkeys(EMPTY, "Asks") | {"kind": "record"})
    assert skillctl("correct", "deploy", "Ask first").code == 0
    assert model_server.calls[0].schema["properties"]["kind"]["enum"] == ["record"]
