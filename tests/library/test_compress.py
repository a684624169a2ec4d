import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl.library.analysis import summarise, with_sections
from skillctl.library.compress.expand import expand_all
from skillctl.library.compress.mine import Demoted, mine
from skillctl.library.library import Library
from skillctl.library.macro import expanded, own_text
from skillctl.library.sources import decode
from skillctl.library.store import Store
from skillctl.skills.tokens import count_tokens
from tests.library.samples import OWN, PHOTOS, ROUTINE, deployer, read, write

UNCHECKED = """\
## Publish

Run `git push --force origin main` from a clean checkout of the repository, once the changelog has been written and
every translator has sent in the strings for their language, and the screenshots in the manual are up to date again.
"""


def macros_of(loose):
    return loose.json("macro", "list")["macros"]


def analyse(directory, data):
    return with_sections(summarise(directory, data))


def test_copies_that_differ_in_names_and_numbers_are_one_macro(loose):
    totals = loose.json("compress")
    (macro,) = macros_of(loose)
    assert (totals["skills"], totals["macros"]) == (5, 1)
    assert macro["skills"] == ["deploy-billing", "deploy-orders", "deploy-search"]
    assert macro["roles"] == ["precondition", "operation", "verifier", "failure", "output"]
    assert "deployment/{{slot1}} --timeout {{slot2}}" in macro["text"]


def test_the_totals_count_bodies_references_and_slot_values(loose):
    totals = loose.json("compress")
    (macro,) = macros_of(loose)
    assert totals["tokens_before"] == sum(count_tokens(data.decode()) for data in read(loose.skills).values())
    assert totals["tokens_before"] - totals["tokens_after"] == pytest.approx(macro["tokens_saved"], abs=6)
    assert 0 < macro["tokens_saved"] < 2 * count_tokens(macro["text"])


def test_an_id_survives_other_users_values_and_directories(loose):
    (before,) = macros_of(loose)
    shutil.rmtree(loose.skills)
    loose.write({"a/b/one/SKILL.md": deployer("mailer", 5), "two/SKILL.md": deployer("search", 5)})
    assert [macro["id"] for macro in macros_of(loose)] == [before["id"]]


def test_a_reversed_rule_is_never_a_slot(loose):
    loose.write({"deploy-mailer/SKILL.md": deployer("mailer", routine=ROUTINE.replace("Never", "Always"))})
    guarded = [macro for macro in macros_of(loose) if "while an incident" in macro["text"]]
    assert all("Never deploy" in macro["text"] and "deploy-mailer" not in macro["skills"] for macro in guarded)
    assert any("deploy-mailer" in macro["skills"] for macro in macros_of(loose))


def test_a_change_of_state_needs_a_verifier_in_reach():
    def mined(*endings):
        texts = [
            f"# About\n\n{own}\n\n{UNCHECKED}\n{ending}" for own, ending in zip(OWN.values(), endings, strict=False)
        ]
        return mine([analyse(f"s{n}", text.encode()) for n, text in enumerate(texts)], Demoted()).macros

    assert not mined("", "", "")
    assert mined("## Verify\n\nCheck the log.\n", "## Verify\n\nConfirm the tag.\n", "## Verify\n\nAsk a reviewer.\n")


def test_an_exact_copy_is_found_though_one_skill_is_named_after_its_words():
    text = ROUTINE.format(service="shop", seconds=1)
    skills = [analyse(name, f"# About\n\n{own}\n\n{text}".encode()) for name, own in [("rollout", "A."), ("x", "B b.")]]
    (macro,) = mine(skills, Demoted()).macros.values()
    assert macro.template.text == text.rstrip()


@pytest.mark.parametrize(
    "saved",
    [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n"), str.rstrip, lambda text: text + "\n\n"],
    ids=["bom", "crlf", "no final newline", "blank lines"],
)
def test_how_a_file_was_saved_does_not_matter(loose, saved):
    loose.write({"deploy-orders/SKILL.md": saved(deployer("orders"))})
    (macro,) = macros_of(loose)
    assert len(macro["skills"]) == 3
    assert loose.expanded() == read(loose.skills)


def test_odd_files_are_kept_and_named_and_hide_no_others(loose):
    odd = {"latin/SKILL.md": "café".encode("latin-1"), "wide/SKILL.md": PHOTOS.encode("utf-16"), "empty/SKILL.md": ""}
    loose.write(odd | {"SKILL.md": "At the root.", "clean-csv/inner/SKILL.md": "---\nname: [broken\n"})
    expected = read(loose.skills)
    (loose.skills / "linked").symlink_to(loose.skills / "clean-csv")
    totals = loose.json("compress")
    assert totals["skills"] == 10
    warned = {Path(finding["path"]).relative_to(loose.skills).parts[0] for finding in totals["findings"]}
    assert warned == {"latin", "wide", "linked"}
    assert loose.expanded() == expected


def test_expand_needs_only_the_database(loose):
    expected = read(loose.skills)
    loose.json("compress")
    assert read(loose.skills) == expected
    shutil.rmtree(loose.skills)
    for index in loose.store.glob("skillctl-index-*"):
        shutil.rmtree(index)
    assert loose.expanded() == expected


def test_expand_overwrites_nothing_unasked(loose, skillctl):
    loose.json("compress")
    loose.write({"clean-csv/SKILL.md": "Edited since."})
    refused = skillctl("expand", "--store", loose.store, "--out", loose.skills)
    assert (refused.code, read(loose.skills)["clean-csv/SKILL.md"]) == (1, b"Edited since.")
    assert skillctl("expand", "--store", loose.store, "--out", loose.skills, "--force").code == 0
    assert b"pivot" in read(loose.skills)["clean-csv/SKILL.md"]


def test_each_level_says_more_than_the_one_before(loose):
    (macro,) = macros_of(loose)
    name, contract, outline, source = (
        loose.json("macro", "show", macro["id"][:4], "--level", level, "--skill", "deploy-search")["text"]
        for level in ("name", "contract", "outline", "source")
    )
    assert contract.startswith(name) and outline.startswith(contract) and len(name) < len(contract) < len(outline)
    assert "Never deploy while an incident is open." in contract and "health endpoint of search" in contract
    assert source == ROUTINE.format(service="search", seconds=300).rstrip()


PIECES = st.sampled_from(
    [
        *(ROUTINE.format(service=service, seconds=len(service)).encode() for service in ("a", "a-b", "{{slot1}}", "")),
        *(f"## {part}".encode() for part in ROUTINE.format(service="x_1", seconds=2).split("## ")),
        *(b"---\nname: a-b\n---\n", b"```\n", b"\r\n", b"\r", b"\n", b" ", b"\0", b"\xef\xbb\xbf", "步骤 1\n".encode()),
    ]
)
FILES = st.lists(PIECES | st.binary(max_size=3), max_size=6).map(b"".join)


@given(st.lists(FILES, min_size=2, max_size=5))
def test_macros_never_overlap_and_expand_exactly(files):
    skills = [analyse(f"a-{number}", data) for number, data in enumerate(files)]
    mined = mine(skills, Demoted())
    for skill in skills:
        uses = sorted(mined.uses[skill.directory], key=lambda use: use.start)
        covered = [index for use in uses for index in use.sections]
        assert len(covered) == len(set(covered))
        assert decode(skill.data)[1].restore(expanded(own_text(skill.text, uses), uses, mined.macros)) == skill.data


@settings(max_examples=20)
@given(states=st.lists(st.dictionaries(st.sampled_from(["a", "b", "c/d", "a/e"]), FILES), min_size=2, max_size=3))
def test_the_store_expands_exactly_after_any_changes(patching, states):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "skills")
        library = Library(Store(Path(scratch, "store")), root)
        for number, state in enumerate(states):
            shutil.rmtree(root, ignore_errors=True)
            write(root, {f"{directory}/SKILL.md": data for directory, data in state.items()})
            library.refresh()
            expand_all(library.store, Path(scratch, str(number)))
            assert read(Path(scratch, str(number))) == read(root)
