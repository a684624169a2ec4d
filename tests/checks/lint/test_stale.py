"""`stale-reference`, on real repositories."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl.checks.lint.stale.definitions import Subject, names_in
from skillctl.checks.lint.stale.mentions import NameFinder, mentions_of
from tests.checks.lint.skills import SETTINGS, SKILLS, check, found, only_finding, package, skill
from tests.support import Repo

PATH = f"{SKILLS}/deploy/SKILL.md"
SCRIPT = "#!/bin/sh\nset -eu\necho shipping the build\n"
CLIENT = "export function fetchWithRetry(url) {\n  return fetch(url);\n}\n"
APP = {
    "tools/ship.sh": SCRIPT,
    "src/client.ts": CLIENT,
    "Makefile": "test:\n\tpytest\n\nmigrate:\n\talembic upgrade head\n",
    "justfile": "seed env='dev':\n  ./seed\n",
    "package.json": json.dumps({"scripts": {"test": "vitest", "ship:staging": "ship --staging"}}, indent=2),
}
BODY = "1. Run `tools/ship.sh`.\n2. Run `npm run ship:staging`, `make -j2 migrate` and `just seed prod`.\n"
BODY += "3. Call `fetchWithRetry()`.\n"


def messages(*args):
    return [finding["message"] for finding in check(*args).json["findings"]]


def stage(repo, files):
    repo.write(files)
    repo.git("add", "-A")


def test_the_change_that_removes_things_hears_of_each_and_later_checks_name_it(repo, skillctl):
    repo.commit("Add", APP | skill("deploy", BODY))
    repo.git("switch", "-qc", "topic")
    stage(repo, dict.fromkeys(APP))
    assert found("--staged") == ["error stale-reference"] * 4 + ["warning stale-reference"]
    assert skillctl("hook").code == 1
    commit = repo.commit("Remove")
    repo.commit("Go on", {"notes.txt": "More.\n"})
    assert messages("--base", "main") == messages()
    assert [message.endswith(f"in commit {commit[:10]}") for message in messages()] == [True] * 5
    repo.commit("Excuse it", {SETTINGS: "check: {rules: {stale-reference: off}}\n"})
    assert skillctl("review", "--base", "main").code == 1


def test_renames_are_followed_to_the_end_and_nothing_else_changes(repo):
    page = f"\ufeff# Café\n\n{BODY}\nSee [it](../tools/ship.sh#L2), and all of `tools/`.\n".replace("\n", "\r\n")
    repo.commit("Add", APP | {"web/AGENTS.md": page.replace(", and all of `tools/`", "")})
    names = {"fetchWithRetry": "fetchAgain", "migrate": "upgrade", "ship:staging": "stage", "seed ": "fill "}
    for old, new in names.items():
        repo.write({path: repo.read(path).replace(old, new) for path in APP})
    repo.commit("Rename", {"tools/ship.sh": None, "bin/ship.sh": SCRIPT})
    repo.commit("Again", {"bin/ship.sh": None, "ops/release.sh": SCRIPT})
    expected = repo.read("web/AGENTS.md").replace("tools/ship.sh", "ops/release.sh")
    for old, new in names.items():
        expected = expected.replace(old, new)
    assert found("--fix") == []
    assert repo.read("web/AGENTS.md") == expected


def test_a_cursor_rule_s_link_is_followed_with_its_label(repo):
    rule = ".cursor/rules/ship.mdc"
    repo.commit("Add", {rule: "See [ship.sh](mdc:tools/ship.sh).\n", "tools/ship.sh": SCRIPT})
    repo.git("mv", "tools/ship.sh", "tools/release.sh")
    assert found("--fix") == []
    assert repo.read(rule) == "See [release.sh](mdc:tools/release.sh).\n"


def test_a_package_is_fixed_in_its_source_and_a_pinned_skill_not_at_all(repo):
    pages = package("deploy", "Look in `lib/net/`.\n") | skill("kept", "Look in `lib/net/`.\n")
    repo.commit("Add", pages | {"lib/net/client.ts": CLIENT, SETTINGS: "pinned: [kept]\n"})
    repo.git("mv", "lib/net", "lib/http")
    assert check("--staged", "--fix").code == 1
    assert "`lib/http/`" in repo.read(PATH)
    assert only_finding()["path"] == f"{SKILLS}/kept/SKILL.md"


def test_what_is_an_example_an_output_or_still_there_is_no_finding(repo):
    lines = [
        "Add a file such as `src/widgets/card.tsx`, or `src/<name>/client.ts`.",
        "Write the summary to `out/summary.md`.",
        "The bundle is `dist/app.js`, and the state is in `var/state.json`.",
        "Never run `tools/ship.sh`.",
        "See https://example.com/tools/ship.sh, and make migrate plans early.",
        "Run `make test`, `make db-reset` and `yarn eslint`.",
        "Call `fetchWithRetry()`.",
    ]
    made = dict.fromkeys(["out/summary.md", "dist/app.js", "var/state.json"], "1\n")
    manifests = {"Makefile": f"{APP['Makefile']}db-reset:\n\t:\n", "package.json": '{"scripts": {"eslint": "x"}}'}
    repo.commit("Add", APP | made | manifests | {"AGENTS.md": "\n".join(lines), "main.py": "open('state.json')\n"})
    now = {
        "Makefile": "include rules.mk\ndb-%:\n\t:\n",
        "rules.mk": "test:\n\tpytest\n",
        "package.json": '{"devDependencies": {"eslint": "9"}}',
        "src/http.ts": "export { fetchWithRetry } from 'retry';\n",
        ".gitignore": "dist/\n",
    }
    stage(repo, dict.fromkeys([*APP, *made]) | now)
    assert found("--staged") == found() == []


def test_a_line_written_while_the_file_was_not_there_stops_no_commit(repo):
    repo.commit("Add", {"CLAUDE.md": "Keep your plan in `notes/plan.md`.\n", "tools/ship.sh": SCRIPT})
    repo.commit("Commit a plan by mistake", {"notes/plan.md": "Think.\n"})
    stage(repo, {"notes/plan.md": None, "tools/ship.sh": None, "AGENTS.md": "`tools/ship.sh` was removed.\n"})
    assert found("--staged") == ["warning stale-reference"]


def test_editing_the_line_for_another_reason_excuses_nothing_in_any_script(repo):
    page = "Read `docs/my notes.md` and [设计](docs/设计.md).\n"
    repo.commit("Add", {"AGENTS.md": page, "docs/my notes.md": "One.\n", "docs/设计.md": "Two.\n", "docs/a.md": ""})
    stage(repo, {"AGENTS.md": f"First: {page}", "docs/my notes.md": None, "docs/设计.md": None})
    assert found("--staged") == ["error stale-reference"] * 2


def test_the_gate_warns_of_a_new_reference_to_what_is_long_gone(repo):
    repo.commit("Add", {"tools/ship.sh": SCRIPT})
    repo.commit("Remove", {"tools/ship.sh": None})
    repo.commit("Add a skill", skill("deploy", "Run `tools/ship.sh`.\n"))
    assert found("--base", "HEAD^") == ["warning stale-reference"]


def test_a_monorepo_s_commands_are_those_of_the_package_that_is_meant(repo):
    lint = '{"scripts": {"lint": "biome"}}\n'
    pages = {"web/AGENTS.md": "Run `npm run lint`.\n", "AGENTS.md": "Run `npm --prefix api run lint`.\n"}
    repo.commit("Add", pages | {"web/package.json": lint, "api/package.json": lint})
    stage(repo, {"web/package.json": "{}\n"})
    assert only_finding("--staged")["path"] == "web/AGENTS.md"


def test_fixtures_templates_and_skills_for_any_project_stop_no_commit(repo):
    text = "Edit `src/client.ts`.\n"
    general = f"{text}Then `app/page.tsx`, `app/layout.tsx` and `lib/db.ts`.\n"
    pages = {"tests/fixtures/a/AGENTS.md": text, "templates/app/AGENTS.md": text, "docs/notes.md": text}
    repo.commit("Add", APP | pages | skill("next", general, files={"assets/README.md": text}))
    stage(repo, {"src/client.ts": None})
    assert found("--staged") == ["warning stale-reference"]


def test_what_every_project_has_is_no_reference_to_this_one(repo):
    text = "Audit `.github/workflows/`, first `.github/workflows/ci.yml`, and then `docs/`.\n"
    pages = skill("audit", text) | skill("sdk", "Copy `src/client.ts`.\n", under="plugins/sdk/skills")
    repo.commit("Add", APP | pages | {".github/workflows/ci.yml": "on: push\n", "docs/a.md": "A.\n"})
    repo.git("rm", "-qr", ".github", "docs", "src")
    assert found("--staged") == ["warning stale-reference"] * 2
    assert [message.split("`")[1] for message in messages("--staged")] == [".github/workflows/ci.yml", "src/client.ts"]


def test_a_skill_s_advice_on_a_directory_of_one_word_is_general(repo):
    repo.commit("Add", APP | skill("write", "Use the `docs/` directory. See `src/client.ts`.\n") | {"docs/a.md": "A"})
    stage(repo, {"docs/a.md": None})
    assert found("--staged") == []


def test_the_users_git_settings_and_a_shallow_clone_change_nothing(repo, monkeypatch):
    repo.commit("Add", APP | skill("deploy", BODY))
    clone = Repo(repo.root.with_name("shallow"))
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), clone.root)
    monkeypatch.chdir(clone.root)
    for setting in ("color.ui=always", "diff.mnemonicPrefix=true", "diff.external=false", "blame.ignoreRevsFile=none"):
        clone.git("config", *setting.split("="))
    assert found() == []
    stage(clone, dict.fromkeys(APP))
    assert found("--staged") == ["error stale-reference"] * 4 + ["warning stale-reference"]


def test_a_link_out_of_a_skill_is_one_finding_and_a_baseline_excuses_it(repo):
    repo.commit("Add", APP | skill("deploy", "Read [the script](../../../tools/ship.sh).\n"))
    repo.commit("Remove", {"tools/ship.sh": None})
    assert found() == ["error stale-reference"]
    check("--update-baseline")
    assert found() == []


@pytest.mark.parametrize(
    "line",
    [
        "    async def load_user(self):",
        "export default async function load_user() {",
        "export const load_user = () => 1",
        "func (s *Store) load_user(id int) error {",
        "pub(crate) async fn load_user() {",
        "    public static List<User> load_user(int id) {",
        "  def self.load_user",
        "load_user() {",
        "  load_user(id: string): Promise<User> {",
    ],
)
def test_definitions_in_many_languages(line):
    assert list(names_in(Subject.SYMBOL, f"{line}\n    const local = other(1)\n")) == ["load_user"]


@given(st.text("ab/._- `\né", max_size=60), st.sets(st.text("ab._-", min_size=1, max_size=4), max_size=40))
def test_a_mention_is_where_it_says_and_the_finder_misses_no_file_name(text, names):
    mentions = list(mentions_of(text, Subject.PATH, names))
    assert [text[mention.start : mention.end] for mention in mentions] == [mention.name for mention in mentions]
    named = {mention.name.rpartition("/")[2] for mention in mentions}
    assert {name for name in named & names if name.strip(".-")} <= set(NameFinder(names).find(text.encode()))
