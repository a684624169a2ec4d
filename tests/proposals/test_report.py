import os
import re
import shutil
import subprocess
from html import unescape

import pytest

from skillctl._core.filetree import placed
from skillctl.model.failures import ModelBlocked, record_blocked
from skillctl.skills.meta import Meta
from skillctl.skills.package import build_package
from tests.support import need

MARKUP = "</summary><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
ROUTINE = """
## Release

1. Make sure that the work tree is clean and that the branch is up to date with its remote.
2. Run `make release` to build the archive, sign it and upload it to the artifact store.
3. Verify that `make smoke` passes against the uploaded archive before you announce anything.
4. Post the version and a link to the changelog in the team's channel, and close the ticket.
"""
ROUNDS = [{"round": n, "solved": n, "tasks": 5, "hard": 0.5, "easy": 0.8, "score": 0.4} for n in (1, 2, 3)]


@pytest.fixture
def page(repo, skillctl):
    for name in ("web", "api", "worker", "billing"):
        text = f"---\nname: {name}\ndescription: Releases the {name} service.\n---\n\n# {name}\n{ROUTINE}"
        repo.write({f".agents/skills/{name}/SKILL.md": text})
    origin = {"kind": "study", "parts": [{"part": MARKUP, "chosen": 2, "rounds": ROUNDS}]}
    studied = build_package(Meta("runbook", MARKUP, version=3, origin=origin), "# Runbook\n", "")
    repo.write({path: file.data for path, file in placed(studied.files, ".agents/skills/runbook").items()})
    repo.commit("Add skills", {".agents/skills/broken/SKILL.md": b"---\nname: broken\n---\n\xff"})
    repo.add_evidence()
    repo.add_holdout("http-timeouts", "odd", "a.html", MARKUP, "")
    skillctl("distill", "http-timeouts")
    record_blocked(repo.root, "study runbook", ModelBlocked("the server is down"))
    run = skillctl("report", "--format", "json")
    assert (run.code, run.json["skills"]) == (0, 7)
    return repo.root / run.json["path"]


def test_it_shows_each_part_and_keeps_text_as_text(page):
    html = page.read_text()
    assert "not proven, 2 of 3" in html
    assert "app/users.py: Every outgoing request needs a timeout." in html
    assert "is not UTF-8" in html
    assert "round 2 was chosen" in html
    assert 'class="link macro"' in html
    assert "the server is down" in html
    assert html.count("<script") == 1
    assert not re.search(r"<(img|link|iframe)|url\(", html)


def test_what_needs_attention_comes_first_and_each_skill_has_its_owner(repo, skillctl):
    text = (
        "---\nname: {0}\ndescription: Deploys the {0} service. Use when asked to ship {0}.\n---\n\nRun `bin/{0}.sh`.\n"
    )
    files = {f".agents/skills/{name}/SKILL.md": text.format(name) for name in ("api", "web")}
    owners = "\ufeff* @everyone\r\n/.agents/skills/web/ @team/web # since May\r\n/.agents/skills/* @nobody\r\n"
    repo.commit("Add", files | {"bin/api.sh": "", "bin/web.sh": "", ".github/CODEOWNERS": owners})
    repo.commit("Remove", {"bin/web.sh": None})
    assert skillctl("report", "--out", "page.html").code == 0
    attention, table = repo.read("page.html").split("<h2>Skills</h2>")
    assert ("bin/web.sh" in attention, "bin/api.sh" in attention) == (True, False)
    assert re.findall(r"<summary>(api|web)|<td>(@\S+)", table) == [
        ("web", ""),
        ("", "@team/web"),
        ("api", ""),
        ("", "@everyone"),
    ]
    assert table.count("no data") == 2


def test_an_unreadable_evals_file_is_named_and_hides_no_size(repo, skillctl):
    def report():
        assert skillctl("report", "--out", "page.html").code == 0
        html = repo.read("page.html")
        return html, re.findall(r"tokens.*<dd>.*|Releases the web[^<]*|of [\d,]+ characters|<meter.*", html)

    text = f"---\nname: web\ndescription: Releases the web service.\n---\n{ROUTINE}"
    repo.commit("Add", {".agents/skills/web/SKILL.md": text})
    _, sizes = report()
    repo.commit("Break", {".agents/skills/web/evals/evals.json": "[{"})
    html, after = report()
    assert (after, "evals.json:1: invalid JSON" in html.split("<h2>Skills</h2>")[0]) == (sizes, True)


def test_errors_are_counted_as_check_counts_them(repo, skillctl):
    text = "---\nname: web\ndescription: Releases the web service.\n---\n[One](a.md) and [two](b.md).\n"
    repo.commit("Add", {".agents/skills/web/SKILL.md": text})
    skillctl("report", "--out", "page.html")
    assert re.search("Errors.*>2 findings<.*<code>skillctl check</code>", repo.read("page.html"))


def test_an_empty_repository_gets_a_page(repo, skillctl):
    assert skillctl("report", "--out", "page.html").code == 0
    assert "No skills yet" in repo.read("page.html")


@pytest.mark.service
def test_filtering_and_sorting_in_a_browser(page, tmp_path):
    browser = shutil.which("google-chrome") or need("chromium")
    # A frame lets the test's script drive the page while the page keeps its own policy.
    (tmp_path / "driver.html").write_text(f"""<iframe src="{page.as_uri()}"></iframe><pre></pre><script>
      onload = () => {{
        const page = frames[0].document, filter = page.getElementById("filter");
        const shown = () => [...page.querySelectorAll("#skills tr:not([hidden]) summary")].map(s => s.textContent);
        page.querySelectorAll("#skills th button")[0].click();
        const first = shown()[0];
        filter.value = "RELEASES w";
        filter.dispatchEvent(new Event("input"));
        document.querySelector("pre").textContent = [page.title, first, ...shown()].join("|");
      }}</script>""")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--allow-file-access-from-files"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    command = [browser, *flags, "--dump-dom", (tmp_path / "driver.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert unescape(re.search("<pre>(.*?)</pre>", dom)[1]) == "Skills in repo|api|web|worker"
