import pytest

from skillctl.skills.sections.classify import title_role
from skillctl.skills.sections.section import ROLES


@pytest.mark.parametrize("role", ROLES)
def test_a_heading_that_names_a_role_has_it(role):
    assert title_role(role.title()) == role


@pytest.mark.parametrize(
    ("title", "role"), [("Validators", "verifier"), ("Post-conditions", "verifier"), ("Guards", "precondition")]
)
def test_the_fields_other_words_for_a_contract(title, role):
    assert title_role(title) == role
