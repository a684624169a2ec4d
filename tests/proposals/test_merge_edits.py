from hypothesis import given
from hypothesis import strategies as st

from skillctl.proposals.merge_edits import block_digests, merge_manual_edits

FIRST = "# T\n\nIntro.\n\n## A\n\n- one\n- two\n\n```\n## no heading\n```\n\n## B\n\nOld words.\n"
SECOND = "# T\n\nIntro.\n\n## A\n\n- one\n- two\n- three\n\n```\n## no heading\n```\n\n## C\n\nNew words.\n"


def regenerated(edited):
    return merge_manual_edits(SECOND, edited, block_digests(FIRST))


def test_without_edits_the_new_text_wins():
    assert regenerated(FIRST) == regenerated(FIRST.replace("\n", "\r\n")) == SECOND


def test_additions_stay_where_they_were_put():
    edited = FIRST.replace("- one\n", "- one\n- mine\n").replace("## A", "## Notes\n\nMine.\n\n## A")
    assert regenerated(edited) == SECOND.replace("- one\n", "- one\n- mine\n").replace(
        "## A", "## Notes\n\nMine.\n\n## A"
    )


def test_changes_and_removals_last_through_later_versions():
    once = regenerated(FIRST.replace("Intro.", "My intro.").replace("- two\n", ""))
    assert once == SECOND.replace("Intro.", "My intro.").replace("- two\n", "")
    assert merge_manual_edits(SECOND, once, block_digests(SECOND)) == once


def test_a_note_under_a_dropped_heading_keeps_the_heading():
    assert "## B\n\nMine.\n" in regenerated(FIRST + "\nMine.\n")


def test_a_reordering_lasts_through_later_versions():
    once = regenerated(FIRST.replace("- one\n- two\n", "- two\n- one\n"))
    assert once == SECOND.replace("- one\n- two\n- three\n", "- two\n- three\n- one\n")
    assert merge_manual_edits(SECOND, once, block_digests(SECOND)) == once


def test_distill_keeps_the_order_that_a_person_gave_the_sections(repo, skillctl):
    repo.add_evidence()
    skillctl("distill", "http-timeouts")
    path = ".agents/candidates/http-timeouts/work.md"
    title, *sections = repo.read(path).rstrip().split("\n\n## ")
    repo.write({path: (edited := "\n\n## ".join([title, *reversed(sections)]) + "\n")})
    assert (len(sections) > 1, skillctl("distill", "http-timeouts").code, repo.read(path)) == (True, 0, edited)


def test_the_generator_may_reorder_what_nobody_moved():
    swapped = FIRST.replace("- one\n- two\n", "- two\n- one\n")
    assert merge_manual_edits(swapped, FIRST, block_digests(FIRST)) == swapped


def test_a_reflowed_paragraph_stays_reflowed():
    edited = FIRST.replace("Old words.", "Old\nwords.")
    assert merge_manual_edits(FIRST, edited, block_digests(FIRST)) == edited


@given(st.permutations(["A", "B", "C", "Mine"]), st.permutations(["- one", "- two", "- three", "- mine"]))
def test_any_order_of_sections_and_items_is_kept(titles, items):
    def text(titles, items):
        return "# T\n\n" + "\n\n".join(f"## {title}\n\n" + "\n".join(items) for title in titles) + "\n"

    generated, edited = text("ABC", ["- one", "- two", "- three"]), text(titles, items)
    assert merge_manual_edits(generated, edited, block_digests(generated)) == edited


@given(st.lists(st.tuples(st.integers(0, 20), st.sampled_from(["note {}", "- item {}", "## Title {}", "> {}"]))))
def test_no_added_line_is_lost(additions):
    lines = FIRST.split("\n")
    added = [form.format(number) for number, (_, form) in enumerate(additions)]
    for line, (position, _) in zip(added, additions, strict=True):
        lines.insert(position, line)
    assert set(added) <= set(regenerated("\n".join(lines)).split("\n"))
