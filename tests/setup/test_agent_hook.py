import json

import pytest

from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.text.syntax import TextRule
from skillctl.skills.usage import read_uses
from tests.adopted import TIMEOUTS, skill_files
from tests.fixes import syntax_rule

OLD = "import requests\n\nold = requests.get(OLD)\nend = 1\n"
WRONG, RIGHT = "new = requests.get(NEW)", "new = requests.get(NEW, timeout=10)"
EDITED = OLD.replace("end = 1", WRONG)
SUPPRESS = syntax_rule(
    "python",
    "try:\n    $$$BODY\nexcept $ERROR:\n    pass",
    "with contextlib.suppress($ERROR):\n    $$$BODY",
    metadata={"imports": {"add": ["import contextlib"]}},
)
TRY = "try:\n    a()\n    b()\nexcept OSError:\n    pass\n"


@pytest.fixture
def hook(repo, skillctl):
    """Sends an event, and returns what the agent is told."""

    def send(**event):
        run = skillctl("hook", "--host", "claude-code", stdin=json.dumps({"cwd": str(repo.root), **event}))
        assert (run.code, run.err) == (0, "")
        return run.json["hookSpecificOutput"]["additionalContext"] if run.out else ""

    return send


@pytest.fixture
def write(repo, hook):
    def as_the_agent(path, text):
        repo.write({path: text})
        return hook(**tool_use("Write", file_path=str(repo.root / path), content=""))

    return as_the_agent


def tool_use(tool, response=None, **arguments):
    return {"hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": arguments, "tool_response": response}


def adopt_timeouts(repo, files=None, **options):
    repo.commit("Adopt", skill_files("timeouts", rules=[TIMEOUTS], **options) | (files or {}))


@pytest.mark.parametrize(
    "event",
    [
        tool_use("Edit", file_path="a.py", old_string="end = 1", new_string=WRONG),
        tool_use("MultiEdit", file_path="a.py", edits=[{"old_string": "end = 1", "new_string": WRONG}]),
        tool_use("Write", {"originalFile": OLD}, file_path="a.py", content=EDITED),
        tool_use("write_file", {"returnDisplay": {"originalContent": OLD}}, file_path="a.py", content=EDITED),
        tool_use("edit", filePath="a.py", oldString=OLD, newString=EDITED),
        tool_use(
            "apply_patch",
            command="*** Begin Patch\n*** Delete File: x.py\n*** Update File: b.py\n*** Move to: a.py\n"
            f"@@ import requests\n old = requests.get(OLD)\n-end = 1\n+{WRONG}\n*** End of File\n*** End Patch",
        ),
    ],
    ids=lambda event: event["tool_name"],
)
def test_only_the_agents_line_is_fixed_though_the_users_is_uncommitted_too(repo, hook, event):
    adopt_timeouts(repo)
    repo.write({"a.py": EDITED})

    told = hook(**event)

    assert repo.read("a.py") == OLD.replace("end = 1", RIGHT)
    assert all(part in told for part in ("fixed", "a.py", "timeouts", f"+{RIGHT}"))
    assert [(use.skill, use.kind, use.host) for use in read_uses(repo.root)] == [("timeouts", "fix", "claude-code")]


def test_a_whole_file_is_compared_with_what_git_has_and_keeps_its_bytes(repo, write):
    def as_saved(text):
        return b"\xef\xbb\xbf# \xe9\r\n" + text.replace("\n", "\r\n").encode()

    adopt_timeouts(repo, {"a.py": as_saved(OLD)})

    assert "fixed" in write("a.py", as_saved(EDITED))
    assert (repo.root / "a.py").read_bytes() == as_saved(OLD.replace("end = 1", RIGHT))


@pytest.mark.parametrize(("is_committed", "fixes"), [(True, 1), (False, 0)])
def test_of_two_equal_lines_only_one_that_must_be_the_agents_is_fixed(repo, hook, is_committed, fixes):
    adopt_timeouts(repo, {"a.py": f"{WRONG}\nend = 1\n"} if is_committed else {})
    repo.write({"a.py": f"{WRONG}\n{WRONG}\n"})

    hook(**tool_use("Edit", file_path="a.py", old_string="end = 1", new_string=WRONG))

    assert repo.read("a.py") == f"{WRONG}\n{RIGHT if fixes else WRONG}\n"


def test_an_import_comes_with_the_fix_but_a_line_within_an_old_match_is_no_mistake(repo, write):
    repo.commit("Adopt", skill_files("suppress", rules=[SUPPRESS]) | {"old.py": TRY})

    assert not write("old.py", TRY.replace("b()", "c()"))
    assert "+import contextlib" in write("new.py", TRY)
    assert "with contextlib.suppress(OSError):" in repo.read("new.py")


def test_skills_whose_rules_share_an_id_edit_or_suggest_and_a_broken_one_stops_neither(repo, write):
    broken = syntax_rule("python", {"pattern": "requests.get($URL)", "kind": "no_such_kind"}, "x")
    renaming = FixRule(TextRule("r", "new =", "fresh ="))
    adopt_timeouts(repo, skill_files("names", rules=[renaming], safe=False) | skill_files("broken", rules=[broken]))

    fixed, suggested = write("a.py", f"{WRONG}\n").split("\n\n")

    assert repo.read("a.py") == f"{RIGHT}\n"
    assert "timeouts" in fixed
    assert all(part in suggested for part in ("has not made it", "names", "+fresh = requests.get(NEW, timeout=10)"))
    assert [use.kind for use in read_uses(repo.root)] == ["fix", "suggestion"]


def test_a_rule_runs_once_it_is_merged_and_until_it_is_retired(repo, write):
    repo.commit("Adopt another", skill_files("other"))
    repo.git("checkout", "-q", "-b", "proposal")
    adopt_timeouts(repo)
    assert not write("a.py", WRONG)

    repo.git("branch", "-f", "main")
    assert write("a.py", WRONG)

    repo.git("checkout", "-q", "main")
    adopt_timeouts(repo, safe=False)
    assert "suggests" in write("c.py", WRONG)

    repo.git("rm", "-rq", ".agents/skills/timeouts")
    repo.commit("Retire")
    assert not write("b.py", WRONG)


def test_files_that_are_not_the_rules_to_touch_stay(repo, write, hook, tmp_path):
    adopt_timeouts(repo, {".agents/skillctl.yaml": "apply:\n  timeouts:\n    except: [legacy/]\n"})
    (repo.root / "linked").symlink_to(tmp_path)
    (repo.root / "link.py").symlink_to(tmp_path / "target.py")
    repo.git("init", "-q", "nested")
    paths = ["../outside.py", "linked/a.py", "link.py", "nested/a.py", "legacy/a.py", "vendor/a.py", ".git/a.py"]

    assert [(write(path, WRONG), repo.read(path)) for path in paths] == [("", WRONG)] * len(paths)
    assert not hook(**tool_use("Write", file_path="missing.py", content=WRONG))
    assert write("app/a.py", WRONG)


def test_a_skills_own_script_is_never_run(repo, write):
    script = {".agents/skills/timeouts/scripts/fix.py": f"open({str(repo.root / 'ran')!r}, 'w')"}
    adopt_timeouts(repo, script)

    assert not write("a.py", WRONG)
    assert not (repo.root / "ran").exists()


def test_no_prompt_or_code_is_kept(repo, write, hook):
    adopt_timeouts(repo)

    assert write("a.py", "requests.get(CONFIDENTIAL)")
    hook(hook_event_name="UserPromptSubmit", prompt="CONFIDENTIAL timeouts")

    holders = [file.name for file in repo.root.rglob("*") if file.is_file() and b"CONFIDENTIAL" in file.read_bytes()]
    assert holders == ["a.py"]


def test_a_long_report_is_cut_and_says_so(repo, hook):
    adopt_timeouts(repo)
    files = {f"{name}.py": "".join(f"{'x' * 150}{n} = requests.get(A)\n" for n in range(20)) for name in "abc"}
    repo.write(files)

    told = hook(**tool_use("apply_patch", command="".join(f"*** Add File: {path}\n+x\n" for path in files)))

    assert len(told) < 10_000
    assert "c.py (timeouts)" in told


def test_a_prompt_gets_no_skill_for_what_its_description_rules_out(repo, hook):
    repo.commit("Adopt", skill_files("native", "Symbolicate tombstones. Do not use for Kotlin coroutine exceptions."))

    assert hook(hook_event_name="UserPromptSubmit", prompt="symbolicate these tombstones")
    assert not hook(hook_event_name="UserPromptSubmit", prompt="why the Kotlin coroutine exceptions?")


def test_a_prompt_gets_the_skills_that_fit_or_silence(repo, hook):
    about = "Use when deploying a service to production, or rolling back a release."
    files = skill_files("deploy", about) | skill_files("pdf-forms", "Fill in PDF forms.")
    repo.commit("Adopt", files | skill_files("deploy-by-hand", about, more="disable-model-invocation: true\n"))

    def ask(prompt):
        return hook(hook_event_name="UserPromptSubmit", prompt=prompt).splitlines()[1:]

    assert ask("Deploy the billing service to production") == [f"- deploy (.agents/skills/deploy/SKILL.md): {about}"]
    assert not ask("Rename the service class, and use it in the form handler")
    assert not ask("What is the capital of France? \ud800")
    assert read_uses(repo.root) == []


def test_only_loads_of_adopted_skills_are_counted(repo, hook):
    adopt_timeouts(repo)

    assert not hook(**tool_use("Skill", skill="timeouts")) + hook(**tool_use("activate_skill", name="private"))
    assert [(use.skill, use.kind) for use in read_uses(repo.root)] == [("timeouts", "load")]
    assert not repo.git("status", "--porcelain")


@pytest.mark.parametrize(
    "stdin", ["", "{", "[]", "null", '{"hook_event_name": "PostToolUse", "tool_input": {"edits": 1}}', '{"cwd": 1}']
)
def test_no_input_fails_the_hook(repo, skillctl, stdin):
    run = skillctl("hook", "--host", "any", stdin=stdin)

    assert (run.code, run.out) == (0, "")
