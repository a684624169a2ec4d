"""The chosen rules as the next version of a skill, keeping what people changed in the last one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from skillctl._core import escape as markdown
from skillctl._core.templates import fill
from skillctl._core.text import plain
from skillctl.learn.study.players import StudyRule
from skillctl.learn.study.selfplay import Game
from skillctl.proposals.ignored import STUDIED_FILE
from skillctl.proposals.merge_edits import block_digests, merge_manual_edits, short_digest
from skillctl.skills.evidence.prompts import prompt_digest
from skillctl.skills.meta import Meta
from skillctl.skills.package import build_package, with_meta
from skillctl.skills.skill import PERSONA, SKILL_MD, WORK, Skill

DIRECTORY = "references/studied"
GUIDE = f"{DIRECTORY}/guide.md"
"""What would be work.md, in a skill that is plain."""

_INLINE_RULES_BYTES = 14_000
"""Beyond this SKILL.md would pass the 5,000 tokens that the specification advises, so the rules move to references."""
_TASK = "task-"
_TRAILER = re.compile(r"^<!-- Generated blocks: ([0-9a-f ]*)\. Digest of the documents: \w+ -->$", re.MULTILINE)


@dataclass(frozen=True)
class SelfPlayResult:
    games: Sequence[Game]
    description: str
    sources_digest: str
    model: str
    closed_book: bool

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(excerpt.path for game in self.games for excerpt in game.part.excerpts))


def assemble(name: str, start: Skill | None, result: SelfPlayResult, *, with_rules: bool = True) -> Skill:
    skill = start or build_package(Meta(name, result.description, origin={"kind": "study"}), "", "")
    work, references = _texts(name, result, with_rules)
    if not skill.is_package:
        references[GUIDE] = work.replace(f"`{DIRECTORY}/", "`")
    for path in (path for path in references if path.endswith(".md")):
        references[path] = _with_manual_edits(references[path], skill.text(path), result.sources_digest)
    skill = skill.with_files(dict.fromkeys(filter(STUDIED_FILE.fullmatch, skill.files))).with_files(references)
    if not skill.is_package:
        return _with_pointer(skill)

    texts = {WORK: work, PERSONA: _fill("persona") + "\n"}
    last = {part: digests.split() for part, digests in skill.meta.origin.get("studied", {}).items()}
    merged = {file: merge_manual_edits(text, skill.text(file), last.get(file, ())) for file, text in texts.items()}
    digests = {file: " ".join(block_digests(text)) for file, text in texts.items()} | {
        "description": short_digest(result.description)
    }
    kept = {key: value for key, value in skill.meta.evidence.items() if not key.startswith(_TASK)}
    return with_meta(
        skill.with_files(merged),
        description=result.description
        if short_digest(skill.description) in last.get("description", ())
        else skill.description,
        origin={**skill.meta.origin, **_origin(result), "studied": digests},
        evidence=kept | {task.id: prompt_digest(task.prompt) for game in result.games for task in game.tasks},
    )


def has_studied(skill: Skill, sources_digest: str) -> bool:
    if skill.is_package:
        return skill.meta.origin.get("documents_digest") == sources_digest
    return sources_digest in skill.text(GUIDE)


def inline(text: str) -> str:
    """Escape a model's sentence as one line of Markdown, keeping its code spans."""
    pieces = re.split(r"`([^`]+)`", " ".join(text.split()))
    shown = [markdown.code(piece) if index % 2 else _spaced(piece) for index, piece in enumerate(pieces)]
    return "".join(shown)


def _spaced(prose: str) -> str:
    """Escape prose, but keep the spaces beside a code span, which `escape` would trim."""
    return prose.replace(prose.strip(), markdown.escape(prose), 1)


def _texts(name: str, result: SelfPlayResult, with_rules: bool) -> tuple[str, dict[str, str]]:
    """Return the work track, and the files that it points to."""
    rule_sets = [game.rules for game in result.games if game.rules and with_rules]
    rules = _rules([rule for rules in rule_sets for rule in rules])
    references, pointers = {}, []
    if len(rules.encode()) > _INLINE_RULES_BYTES:
        rules = ""
        for number, rule_set in enumerate(rule_sets, 1):
            path = f"{DIRECTORY}/rules-{number}.md"
            references[path] = markdown.disable_load_commands(f"# Rules\n\n{_rules(rule_set)}\n")
            topics = ", ".join(dict.fromkeys(inline(rule.topic) for rule in rule_set if rule.topic))
            pointers.append(f"- {markdown.code(path)}: rules on {topics or 'the documents'}")
    for path, label, text in () if result.closed_book else _copies(result.games):
        references[path] = text
        pointers.append(f"- {markdown.code(path)}: the text of {markdown.escape(label)}")
    work = _fill(
        "work",
        title=name.replace("-", " ").capitalize(),
        rules=rules,
        sources=_fill("sources", files="\n".join(pointers)) if pointers else "",
    )
    return markdown.disable_load_commands(work) + "\n", references


def _copies(games: Sequence[Game]) -> Iterator[tuple[str, str, str]]:
    """Yield a copy of each document.

    As .txt, so that no host takes one for a skill and no link in it is mistaken for one of the skill's own.
    """
    excerpts = [excerpt for game in games for excerpt in game.part.excerpts if excerpt.text.strip()]
    for number, excerpt in enumerate(excerpts, 1):
        stem = re.sub(r"[^a-z0-9]+", "-", PurePosixPath(excerpt.path).stem.lower()).strip("-")[:60] or "document"
        suffix = f"-{number}" if len(excerpts) > 1 else ""
        # As an end-of-file or trailing-whitespace hook would leave it.
        text = re.sub(r"[ \t]+$", "", excerpt.text, flags=re.MULTILINE).rstrip("\n") + "\n"
        yield f"{DIRECTORY}/{stem}{suffix}.txt", excerpt.label, text


def _rules(rules: Sequence[StudyRule]) -> str:
    by_topic: dict[str, list[str]] = {}
    for rule in rules:
        item = f"- {inline(rule.text)}\n  > {inline(rule.passage.text)} ({markdown.escape(rule.passage.place)})"
        by_topic.setdefault(inline(rule.topic) or "Rules", []).append(item)
    return "\n\n".join(f"## {topic}\n\n" + "\n".join(items) for topic, items in by_topic.items())


def _with_manual_edits(generated: str, current: str, sources_digest: str) -> str:
    """Merge manual edits into a regenerated reference. A plain skill has no meta.json, so the file holds its marks."""
    last = _TRAILER.search(plain(current))
    text = merge_manual_edits(generated, _TRAILER.sub("", plain(current)), last[1].split()) if last else generated
    digests = " ".join(block_digests(generated))
    return f"{text}\n<!-- Generated blocks: {digests}. Digest of the documents: {sources_digest} -->\n"


def _with_pointer(skill: Skill) -> Skill:
    """Add a pointer to a plain skill's SKILL.md, which stays plain."""
    text = skill.text(SKILL_MD)
    if GUIDE not in plain(text):
        pointer = "\n\n" + _fill("pointer", guide=GUIDE) + "\n"
        text = text.rstrip("\r\n") + (pointer.replace("\n", "\r\n") if "\r\n" in text else pointer)
    return skill.with_files({SKILL_MD: text})


def _origin(result: SelfPlayResult) -> dict[str, Any]:
    return {
        "model": result.model,
        "documents": result.documents,
        "documents_digest": result.sources_digest,
        "parts": list(map(scores_as_json, result.games)),
    }


def scores_as_json(game: Game) -> dict[str, object]:
    rounds = [
        {
            "round": number,
            "solved": played.solved,
            "tasks": len(played.attempts),
            "rules": len(played.rules),
            "hard": round(float(score.hard.smoothed), 3),
            "easy": round(float(score.easy.smoothed), 3),
            "score": round(float(score.product), 3),
        }
        for number, (played, score) in enumerate(zip(game.rounds, game.scores, strict=True), 1)
    ]
    return {"part": game.part.label, "chosen": game.chosen, "rounds": rounds}


def _fill(template: str, **values: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", fill(__package__, f"templates/{template}.md", **values)).strip("\n")
