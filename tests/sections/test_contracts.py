from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from skillctl.sections import contracts

BEFORE = ["", "\n", "1. ", "\n 2) ", "\n## Step 3: ", "Done. Then ", "Then ", "\n4. **", "然后", "\n1、", "We ", "`"]
VERBS = ["Deploy it", "delete rows", "RESTART `db`", "deploying", "部署", "git push", "GIT PUSH", "gh release create"]
COMMANDS = ["gh repo delete", "gh pr merge", "docker push", "rm -rf", "DROP TABLE", "pnpm publish", "deploy.sh"]


@settings(max_examples=400)
@given(st.lists(st.tuples(st.sampled_from(BEFORE), st.sampled_from(VERBS + COMMANDS)), min_size=1, max_size=2))
def test_the_hints_hide_no_change_of_state(parts):
    text = " ".join(before + words for before, words in parts)
    found, command = contracts.state_change(text), contracts._CHANGING_COMMAND.search(text)
    with mock.patch.object(contracts._HINTS, "found_in", lambda _: list(contracts._VERB_STARTS)):
        assert found == (command[0] if command else contracts.state_change(text))
