"""Measure `context` on the prompts of libraries' own evals, and on prompts that need none of their skills.

    python benchmarks/short_prompts.py CHECKOUTS [--tuning]

CHECKOUTS holds a checkout of each library below, named OWNER+NAME. A library gets the prompts of its evals, and then
the terse ones of data/. Each time it also gets some that it has no skill for: everyday ones, and another field's.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import yaml

from skillctl._core.escape import table
from skillctl.library.library import Library
from skillctl.library.store import Store

EVERYDAY = Path(__file__).parent / "data" / "everyday-prompts.txt"
TERSE = EVERYDAY.with_name("terse-prompts.yaml")
SHORT_WORDS = 60

Prompts = Callable[[Path, str], list[tuple[str, str]]]


@dataclass(frozen=True)
class Source:
    name: str
    skills: str
    other_fields: tuple[str, ...]
    is_for_tuning: bool = False


MARKETING, DOTNET = "coreyhaines31+marketingskills", "dotnet+skills"
GO, AZURE = "samber+cc-skills-golang", "microsoft+GitHub-Copilot-for-Azure"
SOURCES = (
    Source(MARKETING, "skills", (DOTNET,), is_for_tuning=True),
    Source(DOTNET, "plugins", (MARKETING,), is_for_tuning=True),
    Source("addyosmani+agent-skills", "skills", (MARKETING,), is_for_tuning=True),
    Source(GO, "skills", (MARKETING, AZURE)),
    Source(AZURE, "plugins", (MARKETING, GO)),
)


def authors_prompts(checkout: Path, skills: str) -> list[tuple[str, str]]:
    """Return each prompt with the name of the skill whose evals have it."""
    names = {path.parent.name for path in (checkout / skills).rglob("SKILL.md")}
    found = {prompt.strip(): name for prompt, name in _cases(checkout) if name in names}
    return sorted(found.items())


def _cases(checkout: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(checkout.rglob("evals/evals.json")):
        data = json.loads(file.read_text(encoding="utf-8"))
        cases = data if isinstance(data, list) else data.get("evals", ())
        yield from ((case["prompt"], file.parent.parent.name) for case in cases if "prompt" in case)
    for file in sorted(checkout.rglob("eval.yaml")):
        data = yaml.safe_load(file.read_text(encoding="utf-8"))
        for case in data.get("scenarios", ()):
            if case.get("expect_activation", True) and "prompt" in case:
                yield case["prompt"], file.parent.name
        for case in data.get("stimuli", ()):
            graders = (
                grader.get("config", {}) for grader in case.get("graders", ()) if grader["type"] == "skill-invocation"
            )
            required = [name for config in graders for name in config.get("required", ())]
            if "prompt" in case and len(required) == 1:
                yield case["prompt"], required[0]


def terse_prompts(checkout: Path, _skills: str) -> list[tuple[str, str]]:
    prompts = yaml.safe_load(TERSE.read_text(encoding="utf-8")).get(checkout.name, {})
    return [(prompt, name) for name, own in prompts.items() for prompt in own]


def foreign_prompts(checkouts: Path, source: Source, count: int, prompts_of: Prompts) -> list[str]:
    everyday = [line for line in EVERYDAY.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    others = [one for one in SOURCES if one.name in source.other_fields]
    prompts = [prompt for one in others for prompt, _ in prompts_of(checkouts / one.name, one.skills)]
    random.Random(0).shuffle(prompts)
    return [*everyday[source.is_for_tuning :: 2], *prompts][:count]


def measure(checkouts: Path, source: Source, store: Path, prompts_of: Prompts) -> list[str] | None:
    if not (own := prompts_of(checkouts / source.name, source.skills)):
        return None
    library = Library(Store(store), (checkouts / source.name / source.skills).resolve())
    library.refresh()
    answers = [(library.context(prompt), name) for prompt, name in own]
    foreign = [library.context(prompt) for prompt in foreign_prompts(checkouts, source, max(len(own), 80), prompts_of)]
    shares = (
        [any(name in first.split("/") for first in found.ranking[:1]) for found, name in answers],
        [any(name in section.skill.split("/") for section in found.sections) for found, name in answers],
        [not found.sections for found, _ in answers],
        [bool(found.sections) for found in foreign],
    )
    short = sum(len(prompt.split()) <= SHORT_WORDS for prompt, _ in own)
    sizes = [str(len(library.listing.stamps)), f"{len(own)} ({short})", str(len(foreign))]
    tokens = fmean(found.tokens for found, _ in answers)
    return [source.name, *sizes, *(f"{100 * fmean(share):.0f}" for share in shares), f"{tokens:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--tuning", action="store_true", help="only the libraries that may be tuned on")
    args = parser.parse_args()
    chosen = [source for source in SOURCES if source.is_for_tuning or not args.tuning]
    shares = ["Right first", "In the text", "Silent", "Foreign answered"]
    with TemporaryDirectory() as scratch:
        for title, prompts_of in (("Authors' prompts (short)", authors_prompts), ("Terse prompts", terse_prompts)):
            rows = filter(None, (measure(args.checkouts, one, Path(scratch, one.name), prompts_of) for one in chosen))
            print(table(["Library", "Skills", title, "Foreign", *shares, "Tokens"], list(rows)), end="\n\n")


if __name__ == "__main__":
    main()
