import skills_ref
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core.atomic import replace_dir
from skillctl._core.filetree import File
from skillctl.skills import frontmatter
from skillctl.skills.meta import Meta
from skillctl.skills.package import DERIVED, build_package, stale_files, with_meta
from skillctl.skills.skill import Skill

PIECES = [*"a:#'\"\\\n-[{&*!|>%@ 中", "---", ": ", " #", "yes"]


def package(description="Deploys. Use when shipping."):
    return build_package(Meta("deploy", description), "# Deploy\n\nShip it.\n", "## Limits\n\n- Never on Fridays.\n")


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_description_passes_the_reference_validator_unchanged(tmp_path, text):
    skill = package(f"{text}x")
    replace_dir(tmp_path / "deploy", skill.files)
    assert skills_ref.validate(tmp_path / "deploy") == []
    assert frontmatter.read(skill.text("SKILL.md"))["description"] == f"{text}x"


def test_an_edited_source_makes_its_derived_files_stale():
    assert stale_files(package()) == []
    assert stale_files(package().with_files({"work.md": "# Other\n"})) == ["SKILL.md", "work_skill.md"]


def test_a_windows_checkout_is_not_stale():
    skill = package()
    checkout = skill.with_files({path: file.data.replace(b"\n", b"\r\n") for path, file in skill.files.items()})
    assert stale_files(checkout) == []
    assert checkout.digest == skill.digest


def test_derived_files_do_not_change_with_the_version():
    later = with_meta(package(), version=7)
    assert [later.files[path] for path in DERIVED] == [package().files[path] for path in DERIVED]


def test_a_manifest_that_is_only_a_resource_names_no_fix():
    files = {"SKILL.md": File(b""), "manifest.json": File(b'{"format": "a4", "scripts": {"fix": "eslint"}}')}
    assert Skill("a", files).fix_command == ()
