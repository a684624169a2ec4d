import pytest


@pytest.mark.parametrize("pattern", ["docs\\", "[z-a]"])
@pytest.mark.parametrize(
    ("settings", "command", "named"),
    [
        ("mine: {exclude: ['PATTERN']}", "mine", "mine.exclude"),
        ("check: {ignore: [{paths: ['PATTERN'], reason: Vendored.}]}", "check", "check.ignore"),
        ("study: {documents: {a: ['PATTERN']}}", "study a --dry-run", "study.documents"),
    ],
)
def test_a_bad_pattern_names_its_setting(repo, skillctl, settings, command, named, pattern):
    skill = "---\nname: a\ndescription: Deploys.\nowner: web\n---\n\nDeploy.\n"
    repo.write({".agents/skillctl.yaml": settings.replace("PATTERN", pattern), ".agents/skills/a/SKILL.md": skill})
    run = skillctl(*command.split())
    assert (run.code, named in run.err) == (1, True), run.text
