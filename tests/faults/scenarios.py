"""Each command that writes, with a repository in which it has something to write."""

import shutil

from tests.support import fetcher, run_skillctl

NAME = "http-timeouts"
ROUTINE = """
## Release

1. Make sure that the work tree is clean and that the branch is up to date with its remote.
2. Run `make release` to build the archive, sign it and upload it to the artifact store.
3. Verify that `make smoke` passes against the uploaded archive before you announce anything.
4. Post the version and a link to the changelog in the team's channel, and close the ticket.
"""


def must(*args):
    run = run_skillctl(*args)
    assert run.code == 0, run.text
    return run


def with_a_sweep(repo):
    names = ("users", "orders", "prices", "stock")
    repo.commit("Add clients", {f"app/{name}.py": fetcher(name) for name in names} | {"app/empty.py": "LIMIT = 3\n"})
    repo.commit("Give requests a timeout", {f"app/{name}.py": fetcher(name, fixed=True) for name in names})


def with_a_candidate(repo):
    repo.add_evidence()
    must("distill", NAME)


def with_a_package(repo):
    with_a_candidate(repo)
    candidate = repo.root / ".agents/candidates" / NAME
    shutil.copytree(candidate, repo.root / ".agents/skills" / NAME, ignore=shutil.ignore_patterns(".*"))
    repo.commit("Adopt", {f"app/{name}.py": fetcher(name) for name in "abc"})
    must("correct", NAME, "--scene", "Streams", "--wrong", "Adds one", "--right", "Asks")


def with_a_library(repo, names=("web", "api", "worker", "billing")):
    header = "---\nname: {0}\ndescription: Releases the {0} service.\n---\n\n# {0}\n"
    repo.commit("Add skills", {f".agents/skills/{name}/SKILL.md": header.format(name) + ROUTINE for name in names})


def with_a_macro(repo):
    with_a_library(repo)
    return must("macro", "list", "--format", "json").json["macros"][0]["id"]


def collecting(repo, *messages):
    repo.write({"../chat.txt": "".join(f"2025-04-04 09:00 Reviewer: {text}\n" for text in messages)})
    return ["person", "collect", "api-review", "../chat.txt", "--author", "Reviewer", "--consent", "Agreed by mail."]


def receipt_add(repo):
    with_a_sweep(repo)
    return ["receipt", "add", NAME, "--commit", "HEAD"]


def mine_take(repo):
    with_a_sweep(repo)
    return ["mine", "--take", must("mine", "--format", "json").json["fixes"][0]["id"], "--as", NAME]


def distill(repo):
    with_a_candidate(repo)
    repo.add_receipt(NAME, "carts", "app/carts.py", fetcher("carts"), fetcher("carts", fixed=True))
    return ["distill", NAME]


def new(repo):
    return ["new", "deploy"]


def correct(repo):
    with_a_package(repo)
    return ["correct", NAME, "--section", "Verify", "--text", "Run the tests."]


def rollback(repo):
    with_a_package(repo)
    return ["rollback", NAME, "--to", "1"]


def retire(repo):
    with_a_package(repo)
    return ["retire", NAME]


def apply(repo):
    with_a_package(repo)
    return ["apply", NAME, "app"]


def apply_wrong(repo):
    with_a_package(repo)
    must("apply", NAME, "app")
    return ["apply", NAME, "app/a.py", "app/b.py", "--wrong"]


def check_fix(repo):
    with_a_package(repo)
    work = f".agents/skills/{NAME}/work.md"
    repo.write(
        {work: repo.read(work) + "\nMore.\n", ".agents/skills/a/SKILL.md": "---\nname: a\ndescription: A: b\n---\nC.\n"}
    )
    return ["check", "--fix"]


def propose(repo):
    repo.add_remote()
    with_a_candidate(repo)
    return ["propose", NAME]


def init(repo):
    repo.write({".pre-commit-config.yaml": "# Ours\nrepos: []\n"})
    return ["init", "--source", f"https://example.com/skillctl.git@{'a' * 40}"]


def install(repo):
    with_a_library(repo)
    return ["install", "--to", "../installed"]


def compress(repo):
    with_a_library(repo)
    must("compress")
    with_a_library(repo, ("search", "mail"))
    drifted = ".agents/skills/mail/SKILL.md"
    repo.commit("Drift", {drifted: repo.read(drifted).replace("close the ticket", "close the milestone")})
    return ["compress"]


def expand(repo):
    with_a_library(repo)
    must("compress")
    return ["expand", "--out", "../expanded"]


def report(repo):
    with_a_library(repo)
    return ["report", "--out", "../report.html"]


def project_install(repo):
    with_a_library(repo)
    return ["install", "--host", "claude-code"]


def update_baseline(repo):
    repo.write({".agents/skills/a/SKILL.md": "---\nname: other\ndescription: A.\n---\nC.\n"})
    return ["check", "--update-baseline"]


def feedback(repo):
    return ["feedback", with_a_macro(repo), "--expanded"]


def macro_edit(repo):
    macro = with_a_macro(repo)
    repo.add_remote()
    repo.write({"../routine.md": must("macro", "show", macro).out.replace("close the ticket", "close the issue")})
    return ["macro", "edit", macro, "--from", "../routine.md"]


def person_collect(repo):
    must(*collecting(repo, "Always set a timeout on outgoing requests.", "Never send a request without a timeout."))
    return collecting(repo, "Prefer small functions over long ones.", "Never log a password.")


def person_build(repo):
    must(*person_collect(repo))
    return ["person", "build", "api-review"]


def person_forget(repo):
    must(*person_build(repo))
    return ["person", "forget", "api-review", "--yes"]


SCENARIOS = {
    scenario.__name__.replace("_", "-"): scenario
    for scenario in (
        *(receipt_add, mine_take, distill, new, correct, rollback, retire, apply, apply_wrong),
        *(check_fix, update_baseline, propose, init, install, project_install, compress, expand, report),
        *(feedback, macro_edit, person_collect, person_build, person_forget),
    )
}
