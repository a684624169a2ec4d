"""Where the learner finds no rule, a model tries: first rules in the same language, then a script.

It is shown the receipts, and how its last try fared on them. It never sees a holdout, nor how one went.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from skillctl.base.errors import BadInput
from skillctl.base.records import dump_json
from skillctl.base.text import digest, plain
from skillctl.base.trees import File
from skillctl.evals.files import difference
from skillctl.evals.scripts import LEARNED_FIX, RULES, RUNTIME, learned_rules, run_fix
from skillctl.evidence.cases import FileCase
from skillctl.evidence.patches import make_patch
from skillctl.evidence.receipts import CounterExample, Receipt
from skillctl.llm.client import Model, Request
from skillctl.llm.config import Role
from skillctl.llm.prompts import prompt, quoted
from skillctl.llm.replies import Unusable, parse_json
from skillctl.rules.apply import apply_rules
from skillctl.rules.language import Rule, dump_rules, language_guide, load_rules
from skillctl.rules.learn import Learned
from skillctl.skills.skill import MANIFEST, Skill

TRIES = 3
RULE_PREFIX = "model-"

_SCRIPT_HEADER = re.compile(r"\A# Written by a model .*\((\w+)\)\n")
_CODE = re.compile(r"^(`{3,})(?:python3?|py)?[ \t]*\n(.*?)^\1[ \t]*$", re.DOTALL | re.MULTILINE)
_MOST_SHOWN = 12
_MOST_FAULTS = 3
_FAULT_LENGTH = 1_500

Evidence = Sequence[Receipt | CounterExample]
Fixer = Callable[[str, str], tuple[str, str]]
"""From a path and a text, the fixed text and why the run failed, if it did."""


@dataclass(frozen=True)
class Fix:
    """Rules or a script that reproduce every receipt and leave every counter-example alone."""

    rules: tuple[Rule, ...] = ()
    script: str = ""


def falls_short(learned: Learned) -> bool:
    """Rules that each rest on one receipt have only memorised them."""
    return bool(learned.unexplained) or all(len(rule.receipts) < 2 for rule in learned.rules)


def has_model_script(skill: Skill) -> bool:
    """A script that someone has edited since is theirs, and is never replaced."""
    source = plain(skill.files[RUNTIME].data.decode(errors="replace")) if RUNTIME in skill.files else ""
    header = _SCRIPT_HEADER.match(source)
    return header is not None and header[1] == _script_digest(source[header.end() :])


def earlier_fix(skill: Skill | None, evidence: Evidence) -> Fix | None:
    """What a model wrote for the last version, if it still fits. Keeping that needs no model."""
    if skill is None:
        return None
    fix = Fix(script=skill.text(RUNTIME)) if has_model_script(skill) else Fix(learned_rules(skill))
    is_from_model = fix.script or any(rule.id.startswith(RULE_PREFIX) for rule in fix.rules)
    return _credited(fix, evidence) if is_from_model and not _faults(fix, evidence) else None


def ask_for_fix(model: Model, evidence: Evidence, learned: Learned) -> Fix | None:
    """Rules come first: they are data, which a reviewer can read at a glance and which needs no sandbox."""
    return _ask_for_rules(model, evidence, learned) or _ask_for_script(model, evidence, learned)


def _ask_for_rules(model: Model, evidence: Evidence, learned: Learned) -> Fix | None:
    instructions = prompt(__package__, "rules", language=language_guide())
    so_far = (
        prompt(__package__, "rules-so-far", rules=quoted(dump_rules(learned.rules).decode())) if learned.rules else ""
    )
    message = f"{_shown(model, evidence, learned)}\n\n{so_far}".strip()
    return _converse(model, Request(Role.WRITER, instructions, message), partial(_read_rules, learned.rules), evidence)


def _ask_for_script(model: Model, evidence: Evidence, learned: Learned) -> Fix | None:
    """Every try runs in the sandbox."""
    _script_fixer("pass")("probe.txt", "")  # without a sandbox, stop before paying for a script
    request = Request(Role.WRITER, prompt(__package__, "script"), _shown(model, evidence, learned))
    return _converse(model, request, _read_script, evidence)


def _converse(model: Model, first: Request, read: Callable[[str], Fix], evidence: Evidence) -> Fix | None:
    request = first
    for number in range(1, TRIES + 1):
        reply = model.text(request)
        try:
            fix = read(reply)
        except Unusable as error:
            faults = [str(error)]
        else:
            if not (faults := _faults(fix, evidence)):
                return _credited(fix, evidence)
        shown = "\n\n".join(quoted(fault[:_FAULT_LENGTH]) for fault in faults[:_MOST_FAULTS])
        feedback = prompt(__package__, "feedback", faults=shown)
        history = (("user", first.message), ("assistant", reply))
        request = replace(first, message=feedback, history=history, sample=str(number))
    return None


def _read_rules(learned: Sequence[Rule], reply: str) -> Fix:
    try:
        rules = load_rules(dump_json(parse_json(reply, {"type": "object", "required": ["rules"]})), RULES)
    except BadInput as error:
        raise Unusable(error.message) from None
    known = {replace(rule, receipts=()) for rule in learned}
    named = [
        rule
        if replace(rule, receipts=()) in known
        else replace(rule, id=RULE_PREFIX + rule.id.removeprefix(RULE_PREFIX))
        for rule in rules
    ]
    if len({rule.id for rule in named}) < len(named):
        raise Unusable("two rules have the same id")
    return Fix(tuple(named))


def _read_script(reply: str) -> Fix:
    blocks = [found[2] for found in _CODE.finditer(plain(reply))]
    source = max(blocks, key=len, default=plain(reply)).strip("\n") + "\n"
    header = f"# Written by a model for `skillctl distill`. Read it before you merge it. ({_script_digest(source)})\n"
    return Fix(script=header + source)


def _script_digest(source: str) -> str:
    return digest(" ".join(source.split()))[:12]


def _faults(fix: Fix, evidence: Evidence) -> list[str]:
    fixer = _script_fixer(fix.script) if fix.script else partial(_apply, fix.rules)
    return [fault for item in evidence if (fault := _fault(fixer, item))]


def _fault(fixer: Fixer, item: Receipt | CounterExample) -> str:
    wanted = item.after if isinstance(item, Receipt) else item.before
    tries = {item.before: "on the file as it was"} | ({wanted: "on the fixed file"} if wanted != item.before else {})
    for text, when in tries.items():
        result, failure = fixer(item.path, text)
        if fault := failure or difference(FileCase(item.id, item.path, text, wanted), result):
            return f"{item.id}, {when}:\n{fault}"
    return ""


def _apply(rules: Sequence[Rule], path: str, text: str) -> tuple[str, str]:
    return apply_rules(rules, path, text).text, ""


def _script_fixer(source: str) -> Fixer:
    skill = Skill("draft", {MANIFEST: File(dump_json({"fix": LEARNED_FIX})), RUNTIME: File(source.encode())})

    def fix(path: str, text: str) -> tuple[str, str]:
        run = run_fix(skill, {path: text.encode()})
        return run.files[path].decode(errors="replace"), run.failure

    return fix


def _credited(fix: Fix, evidence: Evidence) -> Fix:
    """Each rule names the receipts that it really edits. One that edits none rests on nothing, and is dropped."""
    receipts = [item for item in evidence if isinstance(item, Receipt)]
    fired = {receipt.id: apply_rules(fix.rules, receipt.path, receipt.before).fired for receipt in receipts}
    rules = (replace(rule, receipts=tuple(name for name in fired if rule.id in fired[name])) for rule in fix.rules)
    return replace(fix, rules=tuple(rule for rule in rules if rule.receipts))


def _shown(model: Model, evidence: Evidence, learned: Learned) -> str:
    """The unexplained receipts first. Those that don't fit still judge each try."""
    items = sorted(evidence, key=lambda item: (item.id not in learned.unexplained, isinstance(item, Receipt)))
    items = items[:_MOST_SHOWN]
    room = model.config.limits.context_tokens // 2 // len(items)
    return "\n\n".join(_example(item, room) for item in items)


def _example(item: Receipt | CounterExample, room: int) -> str:
    values = {"id": item.id, "path": item.path, "content": quoted(_start_of(plain(item.before), room))}
    if isinstance(item, CounterExample):
        return prompt(__package__, "counter-example", **values)
    diff = _start_of(make_patch(item.path, plain(item.before), plain(item.after)), room)
    return prompt(
        __package__, "receipt", **values, correction=item.correction, limit=item.limitation, diff=quoted(diff)
    )


def _start_of(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room]}\n[the rest is not shown]"
