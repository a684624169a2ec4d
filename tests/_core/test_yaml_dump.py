import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skillctl._core import yamlio

AWKWARD = "a \t\n\n\n:#-\"'|\r\0\x1b\x7f\x85\x9f\xa0é\u2028\ufeff\ufffe\U00010000\U0010ffff"


@given(st.text(st.sampled_from(AWKWARD), max_size=8))
def test_any_text_reads_back_as_it_was(text):
    assert yamlio.parse(yamlio.dump({"text": text}), "file")[0] == {"text": text}


@given(st.text(st.sampled_from("a #\n\n"), max_size=8))
def test_a_block_is_written_as_pyyaml_writes_it(text):
    value = {"items": [{"text": text}, text], "last": text}
    written = yamlio.dump(value)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(yamlio._Dumper, "write_literal", yaml.SafeDumper.write_literal)
        assert written == yamlio.dump(value)


@given(st.text(st.sampled_from(AWKWARD + "\\\ud7ff\ud800\ue000\ufffd"), max_size=8))
def test_quoted_text_is_written_as_pyyaml_writes_it(text):
    value = {text: [text], "last": text}
    written = yamlio.dump(value, quote_all=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(yamlio._Dumper, "write_double_quoted", yaml.SafeDumper.write_double_quoted)
        assert written == yamlio.dump(value, quote_all=True)


@pytest.mark.parametrize(
    ("text", "is_block"),
    [
        ("a\n\tb\n", True),
        ("é\n中", True),
        ("a \nb\n", False),
        ("a\t\nb\n", False),
        ("\n\ta\n", False),
        ("a\r\n", False),
    ],
)
def test_lines_are_written_as_a_block_unless_that_would_hide_something(text, is_block):
    assert yamlio.dump({"text": text}).startswith("text: |") == is_block
