"""Measure how often the prompt hook names the right skill, and how often it speaks when it shouldn't.

    python -m benchmarks.prompt_hook SKILLS [--tuning]

SKILLS is a corpus, laid out as SOURCE/NAME/SKILL.md. Each source is a library. Short prompts and long tasks are put to
the library that has their skill; unrelated prompts to every library; long tasks also to libraries of another field.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import yaml

from benchmarks.intervals import rate
from skillctl.setup.hooks import fit
from skillctl.setup.hooks.adopted import AdoptedSkill
from skillctl.skills.agent_index import offered_description

HERE = Path(__file__).parent
TEMPLATED = "composiohq-awesome-claude-skills"
NARROW = ("anthropics-skills", "openai-skills", "googleworkspace-cli", "k-dense-ai-claude-scientific-skills")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skills", type=Path)
    parser.add_argument("--tuning", action="store_true", help="use the tuning half, and show its mistakes")
    arguments = parser.parse_args()
    files = [file for file in sorted(arguments.skills.glob("*/*/SKILL.md")) if file.parts[-3] != TEMPLATED]
    libraries = defaultdict(list)
    for file in files:
        source, name = file.parts[-3:-1]
        libraries[source].append(AdoptedSkill(name, f"{source}/{name}", offered_description(file.read_bytes())))

    half = slice(0 if arguments.tuning else 1, None, 2)
    prompts = yaml.safe_load((HERE / "data" / "prompts.yaml").read_bytes())
    lines = (HERE / "library-tasks.jsonl").read_text(encoding="utf-8").splitlines()
    tasks = [(task["relevant"][0], task["query"]) for task in map(json.loads, lines) if task["relevant"]]
    tasks = [(skill, text) for skill, text in tasks if skill.partition("/")[0] in libraries][half]
    whole = [source for source, skills in libraries.items() if len(skills) >= 10]
    groups = {
        "right skill named, short prompts": [(s.partition("/")[0], s, text) for s, text in prompts["fitting"][half]],
        "right skill named, long tasks": [(skill.partition("/")[0], skill, text) for skill, text in tasks],
        "silent, unrelated prompts": [(source, "", text) for text in prompts["unrelated"][half] for source in whole],
        "silent, tasks of another field": [(s, "", text) for skill, text in tasks for s in NARROW if s not in skill],
    }
    for title, cases in groups.items():
        right = []
        for source, wanted, text in cases:
            named = [skill.directory for skill in fit.fitting_skills(text, libraries[source])]
            right.append(wanted in named if wanted else not named)
            if arguments.tuning and not right[-1]:
                print(f"  {text[:90]!r}: wanted {wanted or 'silence'}, got {named}")
        print(f"{title:<34} {rate(right)}")


if __name__ == "__main__":
    main()
