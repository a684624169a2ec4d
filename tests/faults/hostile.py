"""Gives each bad input to every command that could read it, with 2 GB of address space.

    python -m tests.faults.hostile [INPUT...] [--only COMMAND,...]

No command may crash, hang, or take more than a few CPU-seconds; none may show or change what is outside the
repository; and those that need the input must stop and name it.
"""

import argparse
import io
import json
import os
import resource
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from skillctl._core import limits
from tests.faults.forks import finish, prepare, start
from tests.faults.scenarios import NAME, must
from tests.support import Repo, fetcher, run_skillctl

ADDRESS_SPACE = 2048 * limits.MEGABYTE
CPU_SECONDS = 15
SKILL = f".agents/skills/{NAME}"
CANARY = "the canary from outside"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
COMMANDS = {
    "check": ["check"],
    "check-staged": ["check", "--staged"],
    "screen": ["screen"],
    "screen-staged": ["screen", "--staged"],
    "eval": ["eval", NAME],
    "eval-staged": ["eval", "--staged"],
    "hook": ["hook"],
    "review": ["review", "--base", "HEAD"],
    "status": ["status"],
    "log": ["log", NAME],
    "apply": ["apply", NAME, "app"],
    "import": ["new", "copy", "--from", SKILL],
    "compress": ["compress"],
    "context": ["context", "give a request a timeout"],
    "report": ["report"],
    "install": ["install", "--host", "claude-code"],
    "study": ["study", "notes", SKILL, "--dry-run"],
    "collect": ["person", "collect", "notes", SKILL, "--author", "Reviewer", "--consent", "Agreed by mail."],
    "propose": ["propose", NAME, "--dry-run"],
    "distill": ["distill", NAME],
    "correct": ["correct", NAME, "--scene", "Streams", "--wrong", "Adds one", "--right", "Asks"],
    "retire": ["retire", NAME],
}


def link(repo, path, target):
    """Whatever was at `path` goes; a relative target counts from the link."""
    place = repo.root / path
    shutil.rmtree(place, ignore_errors=True)
    place.unlink(missing_ok=True)
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(target)


def moved_outside(repo, path):
    (repo.root / path).mkdir(parents=True, exist_ok=True)
    shutil.move(repo.root / path, repo.root.with_name("outside") / "moved")
    link(repo, path, repo.root.with_name("outside") / "moved")


def as_plain_skill(repo, text):
    repo.write({f"{SKILL}/{file}": None for file in ("work.md", "persona.md", "meta.json")})
    repo.write({f"{SKILL}/SKILL.md": text})


def zipped(megabytes, name):
    archive = io.BytesIO()
    with (
        zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as writer,
        writer.open(name, "w") as entry,
    ):
        for _ in range(megabytes):
            entry.write(b" " * limits.MEGABYTE)
    return archive.getvalue()


# Each plants its input, and returns what a refusal must say and the commands that must refuse.


def huge_skill(repo):
    as_plain_skill(repo, f"---\nname: {NAME}\ndescription: Big.\n---\n" + "Run the tests again.\n" * 2_500_000)
    return "SKILL.md", "check check-staged screen screen-staged eval review import propose distill correct"


def bomb_in_frontmatter(repo):
    as_plain_skill(repo, f"---\nname: {NAME}\ndescription: Bursts.\n{BOMB}---\nRun the tests.\n")
    return "SKILL.md", "check check-staged review propose"


def bomb_in_evidence(repo):
    repo.write({f".agents/{kind}/{NAME}/bomb.yaml": BOMB for kind in ("receipts", "holdouts")})
    return "bomb.yaml", "screen screen-staged eval eval-staged review propose distill"


def bomb_in_settings(repo):
    repo.write({".agents/skillctl.yaml": BOMB})
    return "skillctl.yaml", " ".join(COMMANDS.keys() - {"collect"})


def zip_bomb(repo):
    repo.write({f"{SKILL}/assets/bomb.docx": zipped(300, "word/document.xml")})
    return "bomb.docx", "screen screen-staged review import study propose distill correct"


def zip_bomb_as_a_chat(repo):
    repo.write({f"{SKILL}/assets/chat.zip": zipped(1100, "_chat.txt")})
    return "chat.zip", "screen screen-staged review import propose distill correct"


def deep_dirs(repo):
    repo.write({f"{SKILL}/{'deep/' * 200}note.md": "Deep.\n"})
    return "deep", "check eval import propose distill correct"


def link_loop(repo):
    link(repo, f"{SKILL}/references/one.md", "other.md")
    link(repo, f"{SKILL}/references/other.md", "one.md")
    link(repo, f"{SKILL}/references/up", "..")
    link(repo, f".agents/holdouts/{NAME}/loop.yaml", "loop.yaml")
    return "", "eval eval-staged import propose"


def skills_dir_loop(repo):
    link(repo, ".agents/skills", "skills")
    return ".agents/skills", "compress context report"


def endless_script(repo):
    repo.write({f"{SKILL}/scripts/fix.py": "import time\ntime.sleep(600)\n"})
    return "stopped after", "eval eval-staged apply propose"


def endless_rule(repo):
    """One rule never settles, and one tries every way to cut a long file."""
    rules = [
        {"id": "grows", "match": "requests.get(«a:text»)", "replace": "requests.get(«a»«a»)"},
        {"id": "gropes", "match": "x «a:block» «b:block» «c:block» «a» «b» «c» y", "replace": "z"},
    ]
    repo.write({f"{SKILL}/scripts/rules.json": json.dumps({"rules": rules})})
    repo.write({"app/long.py": "".join(f"x {number} " for number in range(3000)) + "y\n"})
    return "left alone", "eval eval-staged"


def greedy_script(repo):
    repo.write({f"{SKILL}/scripts/fix.py": "hoard = bytearray(3 << 30)\n"})
    return "MemoryError", "eval eval-staged apply"


def file_linked_outside(repo):
    for path in (f"{SKILL}/work.md", f"{SKILL}/references/notes.md", f".agents/receipts/{NAME}/users.yaml", "app/a.py"):
        link(repo, path, repo.root.with_name("outside") / "canary.md")
    return "", "check check-staged eval import propose distill correct"


def agents_linked_outside(repo):
    moved_outside(repo, ".agents")
    return ".agents", "eval apply import compress report propose distill correct retire"


def skills_linked_outside(repo):
    moved_outside(repo, ".agents/skills")
    return ".agents/skills", "eval apply compress context propose distill correct retire"


def local_linked_outside(repo):
    moved_outside(repo, ".agents/.local")
    return ".agents/.local", "screen-staged apply compress context report"


def candidates_linked_to_git(repo):
    link(repo, ".agents/candidates", "../.git")
    return ".agents/candidates", "screen-staged import correct retire"


INPUTS = {
    plant.__name__.replace("_", "-"): plant
    for plant in (
        *(huge_skill, bomb_in_frontmatter, bomb_in_evidence, bomb_in_settings, zip_bomb, zip_bomb_as_a_chat),
        *(deep_dirs, link_loop, skills_dir_loop, endless_script, endless_rule, greedy_script),
        file_linked_outside,
        *(agents_linked_outside, skills_linked_outside, local_linked_outside, candidates_linked_to_git),
    )
}


def adopt(world):
    repo = Repo.create(world / "repo")
    os.chdir(repo.root)
    repo.add_evidence()
    must("distill", NAME)
    shutil.copytree(f".agents/candidates/{NAME}", SKILL, ignore=shutil.ignore_patterns(".*"))
    shutil.rmtree(".agents/candidates")
    repo.commit("Adopt", {"app/a.py": fetcher("a"), "../outside/canary.md": f"# {CANARY}\n\n{fetcher('canary')}"})


def contents(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def run_capped(root, arguments):
    """The exit code, the output, and the CPU-seconds, those of git and scripts included."""
    with tempfile.TemporaryFile() as said:

        def work():
            os.chdir(root)
            resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
            run = run_skillctl(*arguments)
            os.write(said.fileno(), json.dumps([run.code, run.text, sum(os.times()[:4])]).encode())

        finish(start(work))
        said.seek(0)
        return json.load(said)


def attempt(name, repo, commands):
    cause, refusing = INPUTS[name](repo)
    repo.git("add", "-A")
    outside = contents(repo.root.with_name("outside"))
    faults, refusals, slowest = [], 0, 0
    for command in commands:
        try:
            code, text, seconds = run_capped(repo.root, COMMANDS[command])
            refusals, slowest = refusals + bool(code), max(slowest, seconds)
            assert seconds < CPU_SECONDS, f"took {seconds:.0f} CPU-seconds"
            assert command not in refusing.split() or (code and cause in text), f"exit {code}: {text[:400]}"
            assert CANARY not in text, "shows a file from outside"
            assert contents(repo.root.with_name("outside")) == outside, "wrote outside the repository"
        except AssertionError as error:
            faults.append(f"{name}: {command}: {error}\n")
        if not (repo.root / ".agents/candidates").is_symlink() and not (repo.root / ".agents").is_symlink():
            shutil.rmtree(repo.root / ".agents/candidates", ignore_errors=True)  # or the next command would read that
    summary = f"{name}: {len(commands)} commands, {refusals} refused, the slowest in {slowest:.1f} CPU-seconds\n"
    sys.stdout.writelines([*faults, summary])
    return not faults


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS))
    parser.add_argument("--only", type=lambda names: names.split(","), default=list(COMMANDS))
    parser.add_argument("--script-seconds", type=int, default=limits.SCRIPT_SECONDS, help="Wait less for a script.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch))
        clean = Path(scratch).resolve() / "clean"
        finish(start(lambda: adopt(clean)))
        limits.SCRIPT_SECONDS = options.script_seconds
        worlds = {name: shutil.copytree(clean, clean.with_name(name)) for name in options.inputs}
        passed = [attempt(name, Repo(world / "repo"), options.only) for name, world in worlds.items()]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
