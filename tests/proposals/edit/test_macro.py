import io

import pytest

from skillctl.skills.package import regenerate, stale_files
from skillctl.skills.skill import read_skill
from tests.library.samples import ROUTINE, deployer, sample_files
from tests.support import fetcher

SKILLS = ".agents/skills"
OLD, NEW = "while an incident is open.", "{{slot1}} on a Friday."


@pytest.fixture
def team(repo):
    repo.commit("Add skills", sample_files(f"{SKILLS}/"))
    return repo


@pytest.fixture
def edit(team, skillctl):
    def run(*flags, new=NEW, saved=str):
        (macro,) = skillctl("macro", "list", "--format", "json").json["macros"]
        text = saved(skillctl("macro", "show", macro["id"]).out.replace(OLD, new))
        return skillctl("macro", "edit", macro["id"], "--from", "-", *flags, "--format", "json", stdin=text)

    return run


def adopt_package(team, skillctl):
    """A learned skill with holdouts, whose work.md has the macro too."""
    team.add_evidence()
    assert skillctl("distill", "http-timeouts").code == 0
    package = read_skill(team.project.tree, ".agents/candidates/http-timeouts")
    macro = ROUTINE.format(service="api_v2", seconds=5)
    work = f"{package.text('work.md')}\n# Deployment\n\nShip it as we ship the rest.\n\n{macro}"
    files = regenerate(package.with_files({"work.md": work})).files
    team.commit("Adopt", {f"{SKILLS}/http-timeouts/{path}": file.data for path, file in files.items()})


def test_one_proposal_changes_every_user_with_its_own_values(team, edit):
    team.commit("Windows", {f"{SKILLS}/deploy-search/SKILL.md": deployer("search", 300).replace("\n", "\r\n")})
    sent = edit(saved=lambda text: "\ufeff" + text.replace("\n", "\r\n")).json
    tree = team.project.git.at(sent["commit"])
    assert len(sent["paths"]) == 3 and team.git("status", "--porcelain") == ""
    for path, service in zip(sent["paths"], ("billing", "orders", "search"), strict=True):
        assert tree.read(path).decode() == team.read(path).replace(OLD, f"{service} on a Friday.")


def test_a_slot_may_be_typed_with_spaces(team, edit):
    tree = team.project.git.at(edit(new="{{ slot1 }} on a Friday.").json["commit"])
    assert b"orders on a Friday" in tree.read(f"{SKILLS}/deploy-orders/SKILL.md")


def test_a_pinned_skill_is_never_changed(team, edit):
    team.commit("Pin", {".agents/skillctl.yaml": "pinned: [deploy-billing]\n"})
    sent = edit().json
    assert sent["pinned"] == ["deploy-billing"] and len(sent["paths"]) == 2
    assert not any("billing" in path for path in sent["paths"])


@pytest.mark.parametrize(
    ("new", "code", "said"),
    [
        (OLD, 1, "unchanged"),
        ("{{slot9}}", 1, "has no {{slot9}}"),
        ("with gh" + "p_" + "a1B2c3D4e5F6" * 3, 52, "secret"),
    ],
    ids=["unchanged", "unknown slot", "secret"],
)
def test_a_bad_edit_sends_nothing(team, edit, new, code, said):
    done = edit(new=new)
    assert done.code == code and said in done.out
    assert team.git("branch", "--list", "skillctl/*") == ""


def test_a_package_changes_through_its_source_and_passes_its_holdouts(team, skillctl, edit):
    adopt_package(team, skillctl)
    sent = edit().json
    package = read_skill(team.project.git.at(sent["commit"]), f"{SKILLS}/http-timeouts")
    assert "api_v2 on a Friday" in package.text("work.md") and not stale_files(package)
    assert package.meta.version == 2
    assert [(skill["passed"], skill["total"]) for skill in sent["skills"] if skill["total"]] == [(2, 2)]


def test_a_failing_holdout_stops_the_proposal(team, skillctl, edit):
    adopt_package(team, skillctl)
    team.add_holdout("http-timeouts", "odd", "app/odd.py", fetcher("odd"), "something else\n")
    assert edit().code == 54
    assert team.git("branch", "--list", "skillctl/*") == ""
    assert edit("--unproven").json["draft"]


def proposed_text(team):
    [branch] = team.git("branch", "--list", "--format=%(refname)", "skillctl/*").split()
    return team.git("show", f"{branch}:{SKILLS}/deploy-orders/SKILL.md")


def test_a_second_edit_adds_to_the_first_and_wins_a_clash(team, edit):
    edit()
    assert edit(new=OLD, saved=lambda text: text.replace("Never", "Do not ever")).code == 0
    assert all(words in proposed_text(team) for words in ("on a Friday", "Do not ever"))
    assert edit(new="{{slot1}} on a Sunday.").code == 0
    assert [words in proposed_text(team) for words in ("on a Friday", "on a Sunday", "Do not ever")] == [0, 1, 1]


def test_the_editor_starts_from_the_last_text(team, skillctl, edit, monkeypatch):
    macro = edit().json["name"].removeprefix("_macro-")
    terminal = type("Terminal", (io.TextIOWrapper,), {"isatty": lambda _: True})
    monkeypatch.setattr(io, "TextIOWrapper", terminal)
    for script, code in (("s/Friday/{{slot9}}/", 1), ("s/{{slot9}}/holiday/", 0)):
        monkeypatch.setenv("VISUAL", f"sed -i '{script}'")
        assert skillctl("macro", "edit", macro).code == code
    assert "orders on a holiday" in proposed_text(team)
