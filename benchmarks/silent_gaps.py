"""Count the numbered procedures of which a context gives a part, without naming a step that it leaves out.

    python benchmarks/silent_gaps.py SKILLS [--every N]

Each skill that has numbered steps is asked for by its description and the title of its middle step, within the default
budget and within 700 tokens. Steps are found line by line, without skillctl's own parser.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from skillctl.library.library import Library
from skillctl.library.search.context import Context
from skillctl.library.store import Store
from skillctl.skills import frontmatter

STEP = re.compile(r"(#{2,6} \W{0,4}(?:step |phase )?|\*\*step |)(\d{1,2})[.):\s]+(\S.*)", re.IGNORECASE)
NAMED = re.compile(r"\(lines ([\d, -]+)\)")

Procedure = list[tuple[int, str]]
"""The line and title of each step."""


def procedures(text: str) -> Iterator[Procedure]:
    """Yield each run of lines that count 1, 2, 3 in one style, outside code."""
    open_runs: dict[str, Procedure] = {}
    fence = ""
    for number, line in enumerate(text.split("\n"), 1):
        if marks := re.match(r"\s*(`{3,}|~{3,})", line):
            fence = (
                marks[1] if not fence else "" if line.strip().startswith(fence) and not line.strip("`~ \r") else fence
            )
        elif not fence and (step := STEP.match(line)):
            style = re.sub(r"[^#*a-z]", "", step[1].lower())
            if step[2] == "1":
                yield open_runs.pop(style, [])
                open_runs[style] = []
            if style in open_runs and int(step[2]) == len(open_runs[style]) + 1:
                open_runs[style].append((number, step[3]))
    yield from open_runs.values()


def gaps(root: Path, found: Context) -> Iterator[tuple[str, bool, bool]]:
    """For each procedure that is partly given: its skill, whether a step is missing, and whether one is not named."""
    for skill in dict.fromkeys(section.skill for section in found.sections):
        given = [section.lines for section in found.sections if section.skill == skill]
        block = found.text.partition(f"=== {skill}/SKILL.md\n")[2].partition("\n=== ")[0]
        notices = " ".join(line for line in block.splitlines() if line.startswith(("[steps left out", "[left out")))
        named = [tuple(map(int, span.split("-"))) for spans in NAMED.findall(notices) for span in spans.split(", ")]
        for run in procedures((root / skill / "SKILL.md").read_text(encoding="utf-8", errors="replace")):
            missing = [line for line, _ in run if not any(first <= line <= last for first, last in given)]
            if len(run) > 1 and len(missing) < len(run):
                is_silent = any(not any(first <= line <= last for first, last in named) for line in missing)
                yield f"{skill}:{run[0][0]}", bool(missing), is_silent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skills", type=Path)
    parser.add_argument("--every", type=int, default=1, help="ask for only every Nth skill")
    args = parser.parse_args()
    root, results, asked = args.skills.resolve(), [], 0
    with TemporaryDirectory() as scratch:
        library = Library(Store(Path(scratch)), root)
        library.refresh()
        for path in sorted(root.rglob("SKILL.md"))[:: args.every]:
            text = path.read_text(encoding="utf-8", errors="replace")
            longest = max(procedures(text), key=len, default=[])
            if len(longest) > 2:
                task = f"{frontmatter.read(text).get('description', '')} {longest[len(longest) // 2][1]}"
                asked += 1
                results += [gap for budget in (None, 700) for gap in gaps(root, library.context(task, budget))]
    silent = [place for place, _, is_silent in results if is_silent]
    print(
        f"{asked:,} skills, {len(results):,} procedures served, {sum(cut for _, cut, _ in results):,} of them in part."
    )
    print(f"With a silent gap: {len(silent)}", *sorted(set(silent)), sep="\n")


if __name__ == "__main__":
    main()
