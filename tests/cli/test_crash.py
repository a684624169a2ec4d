import json
import platform
import re
import sys
from pathlib import Path

import platformdirs
import pytest

from skillctl.cli import main, status

SECRET = "correct-" + "horse"


class Panic(BaseException):
    pass


@pytest.fixture
def crash(tmp_path, monkeypatch, capsys):
    def run(*args, kind=ValueError):
        def fail(**_):
            key = SECRET
            try:
                {}[key]
            except KeyError as error:
                error.add_note(key)
                raise kind(key) from error

        monkeypatch.setattr(status.command, "callback", fail)
        monkeypatch.setattr(status.command, "allow_extra_args", True)
        monkeypatch.setattr(sys, "argv", ["skillctl", "status", SECRET, *args])
        with pytest.raises(SystemExit) as exited:
            main.main()
        assert exited.value.code == 3
        return capsys.readouterr()

    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    monkeypatch.setattr(main.gc, "freeze", lambda: None)
    monkeypatch.setattr(platformdirs, "user_log_path", lambda *_, **__: tmp_path / "logs")
    return run


def log_in(message):
    return Path(re.search(r"the log (.*\.log)", message)[1]).read_text()


@pytest.mark.parametrize("kind", [ValueError, Panic])
def test_a_crash_names_a_log_with_versions_and_no_secret(crash, kind):
    out, err = crash(kind=kind)
    assert (out, len(err.splitlines()), kind.__name__ in err) == ("", 2, True)
    log = log_in(err)
    assert SECRET not in log + err
    for wanted in (
        "skillctl status",
        platform.python_version(),
        "git: 2.",
        "click==",
        "in fail",
        "by builtins.KeyError",
    ):
        assert wanted in log


def test_a_crash_is_json_like_any_other_failure(crash):
    out, err = crash("--format", "json")
    answer = json.loads(out)
    assert (answer["error"]["code"], answer["findings"], err) == (3, [], "")
    assert "ValueError" in log_in(answer["error"]["remedy"])


def test_the_log_goes_to_the_temporary_directory_if_need_be(crash, tmp_path, monkeypatch):
    (tmp_path / "logs").touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert "ValueError" in log_in(crash().err)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "logs"))
    assert "No log could be written" in crash().err


def test_debugging_shows_the_message_and_still_logs_none(crash, monkeypatch):
    monkeypatch.setenv("SKILLCTL_DEBUG", "1")
    err = crash().err
    assert f"ValueError: {SECRET}" in err
    assert SECRET not in log_in(err)
