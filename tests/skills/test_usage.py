from skillctl.skills.usage import LOG, Use, UseKind, read_uses, record_uses


def test_no_log_is_not_an_empty_log(repo):
    assert read_uses(repo.root) is None
    record_uses(repo.root, [])
    assert read_uses(repo.root) == []


def test_uses_add_up_outside_git_and_survive_a_broken_line(repo):
    record_uses(repo.root, [Use("timeouts", UseKind.FIX, "codex")])
    with (repo.root / LOG).open("ab") as log:
        log.write(b'{"skill": "ti\n[]\n\xff\n')
    record_uses(repo.root, [Use("deploy", UseKind.LOAD, "gemini")])

    assert [(use.skill, use.kind) for use in read_uses(repo.root)] == [("timeouts", "fix"), ("deploy", "load")]
    assert not repo.git("status", "--porcelain")
