"""The README's quick start on real repositories: distill the top fixes, and apply each proven one by default.

Each CLONE must be a scratch clone, since it is reset after every fix. The diffs and skills are kept in OUT to be read.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any


def skillctl(clone: Path, *arguments: str) -> tuple[int, Any]:
    command = [sys.executable, "-m", "skillctl", *arguments, "--format", "json"]
    done = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    if "Traceback" in done.stderr:
        sys.exit(f"{clone}: {arguments}\n{done.stderr}")
    return done.returncode, json.loads(done.stdout)


def try_fix(clone: Path, fix: dict[str, Any], out: Path, check: str | None) -> Counter[str]:
    name = fix["name"]
    if skillctl(clone, "mine", "--take", fix["id"], "--as", name)[0]:
        return Counter(refused=1)
    code, distilled = skillctl(clone, "distill", name)
    if code:
        return Counter(unproven=1)
    applied = skillctl(clone, "apply", name, ".", "--candidate")[1]
    shutil.copytree(clone / ".agents/candidates" / name, out / name, dirs_exist_ok=True)
    for key in ("changed", "suggested"):
        (out / f"{name}.{key}.diff").write_text("".join(change["diff"] for change in applied[key]))
    is_safe = all(rule["safe"] for rule in distilled["rules"])
    tally = Counter(proven=1, safe=int(is_safe), edited=len(applied["changed"]), suggested=len(applied["suggested"]))
    if check and applied["changed"]:
        tally["check_failed"] = int(subprocess.run(check, shell=True, cwd=clone).returncode != 0)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("clones", type=Path, nargs="+", metavar="CLONE")
    parser.add_argument("--limit", default="10")
    parser.add_argument("--check", metavar="COMMAND", help="run this after a skill has edited files")
    arguments = parser.parse_args()
    for clone in arguments.clones:
        total: Counter[str] = Counter()
        for fix in skillctl(clone, "mine", "--limit", arguments.limit)[1]["fixes"]:
            tally = try_fix(clone, fix, arguments.out / clone.name, arguments.check)
            print(f"  {fix['name']:50} {dict(+tally)}", flush=True)
            total += tally
            for command in (["reset", "--hard"], ["clean", "-fdx", "--", ".agents"]):
                subprocess.run(["git", *command], cwd=clone, check=True, capture_output=True)
        print(clone.name, dict(total), flush=True)


if __name__ == "__main__":
    main()
