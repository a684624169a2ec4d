import pytest

from skillctl.learn.conventions.phrases import Phrase, Words


@pytest.mark.parametrize(
    ("cue", "text", "matches"),
    [
        ("drop|copy the-row", "Copies the rows.", True),
        ("drop|copy the-row", "Dropping the row", True),
        ("local", "localized", False),
        ("move .. helper", "Move it to a helper", False),
        ("move ... helper", "Move it to a helper", True),
        ("move .. helper", "Move `a.b(c, d, e, f)` to helpers", True),
        ("use ` assert*", "Use `assertIn`", True),
        ("line-limit", "Set `LINE_LIMIT`", False),
        ("let's-not", "lets not", True),
        ("don't cast", "Dont cast", True),
        ("early-return", "https://example.org/early-return", False),
    ],
)
def test_the_notation(cue, text, matches):
    assert bool(Phrase(tuple(cue.split())).search(Words(text))) is matches
