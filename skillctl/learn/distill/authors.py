"""Rules from a file, a model or a coding agent.

A model or an agent is shown the receipts, and how its last try fared on them. It never sees a holdout, how one went,
or another file of the repository.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from skillctl._core.diffs import unified_diff
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.text import decode, plain
from skillctl.evals.agent import AgentExecutor
from skillctl.evals.proof import Proof, prove_on_evidence
from skillctl.model.client import Model, Request, prompt, quoted
from skillctl.model.config import Role
from skillctl.skills.evidence.patches import make_patch
from skillctl.skills.evidence.receipts import CounterExample, Evidence, Receipt
from skillctl.skills.fix.files import SYNTAX_RULES, TEXT_RULES
from skillctl.skills.fix.languages import code_language_of
from skillctl.skills.fix.replay import Replay
from skillctl.skills.fix.rule import Author, FixRule
from skillctl.skills.fix.scanner import InvalidRule, check_rules
from skillctl.skills.fix.storage import rule_files
from skillctl.skills.fix.syntax_rules import SyntaxRule, load_syntax_rules
from skillctl.skills.fix.text.storage import language_guide, load_rules

TRIES = 3
MOST_LINES = 500
"""Longer rules are too long to review."""

_SHORT_ENOUGH = 80
_CHARACTERS_PER_LINE = 120
_CODE_BLOCK = re.compile(r"^(`{3,})\w*[ \t]*\n(.*?)^\1[ \t]*$", re.DOTALL | re.MULTILINE)
_TEXT_RULES = re.compile(r'\s*\{.*"rules"\s*:', re.DOTALL)
_MOST_SHOWN = 12
_MOST_FAULTS = 3
_FAULT_LENGTH = 1_500
_AGENT_ROOM = 4_000

Writer = Callable[[Sequence[tuple[str, str]]], str]
"""From the earlier tries, each a reply and the feedback on it, to the next reply."""


def parse_rules(data: bytes, path: str, author: Author) -> list[FixRule]:
    """Read ast-grep rules, or the text rules of a rules.json. Raises unless they can be run and reviewed."""
    is_text = _TEXT_RULES.match(plain(decode(data, path)))
    rules = [FixRule(source, author) for source in (load_rules if is_text else load_syntax_rules)(data, path)]
    if not rules:
        raise BadInput(
            path, 1, "there is no rule in it", "Write an ast-grep rule with `id`, `language`, `rule`, `fix`."
        )
    if (lines := length_of(rules)) > MOST_LINES:
        message = f"the rules take {lines:,} lines, and more than {MOST_LINES} are too long to review"
        raise BadInput(path, 1, message, "Write a shorter rule, even if it leaves rare cases to people.")
    try:
        check_rules([rule.source for rule in rules if isinstance(rule.source, SyntaxRule)])
    except InvalidRule as error:
        raise BadInput(path, 1, error.message, error.remedy) from None
    return rules


def length_of(rules: Sequence[FixRule]) -> int:
    """Count the lines that a reviewer has to read. A long line counts as several."""
    files = (rule_files(rules)[name] for name in (SYNTAX_RULES, TEXT_RULES))
    return sum(1 + len(line) // _CHARACTERS_PER_LINE for file in files if file for line in file.data.splitlines())


def ask_for_rules(write: Writer, author: Author, evidence: Evidence) -> Proof | None:
    """Let an author try until its rules reproduce the evidence and are short. Returns the best try."""
    proofs, tries = list[Proof](), list[tuple[str, str]]()
    for _ in range(TRIES):
        reply = write(tries)
        blocks = [found[2] for found in _CODE_BLOCK.finditer(plain(reply))]
        text = blocks[-1] if blocks else reply
        try:
            name = "rules.json" if _TEXT_RULES.match(text) else "rules.yml"
            proofs.append(prove_on_evidence(parse_rules(text.encode(errors="replace"), name, author), evidence))
        except (BadInput, InvalidRule) as error:
            tries.append((reply, _feedback([error])))
            continue
        if proofs[-1].faults:
            tries.append((reply, _feedback(list(map(_fault, proofs[-1].faults)))))
        elif (lines := length_of(proofs[-1].rules)) > _SHORT_ENOUGH:
            tries.append((reply, prompt(__package__, "shorter", lines=str(lines))))
        else:
            break
    return min((proof for proof in proofs if any(rule.receipts for rule in proof.rules)), key=shortfall, default=None)


def shortfall(proof: Proof) -> tuple[int, bool, int]:
    """Rank proofs, best first: by the receipts left unexplained, by whether rules only memorise, then by length."""
    return len(proof.unexplained), all(len(rule.receipts) < 2 for rule in proof.rules), length_of(proof.rules)


def model_writer(model: Model, evidence: Evidence) -> Writer:
    """Have the configured model write the rules."""
    first = Request(Role.WRITER, _instructions(evidence), _shown(evidence, model.config.limits.context_tokens // 2))

    def write(tries: Sequence[tuple[str, str]]) -> str:
        if not tries:
            return model.text(first)
        history = (("user", first.message), ("assistant", tries[-1][0]))
        return model.text(replace(first, message=tries[-1][1], history=history, sample=str(len(tries))))

    return write


def agent_writer(agent: AgentExecutor, evidence: Evidence) -> Writer:
    """Have a coding agent write the rules, in a directory that holds only the evidence."""
    files = {f"examples/{number}/before/{item.path}": item.before for number, item in enumerate(evidence, 1)}
    files |= {
        f"examples/{n}/after/{item.path}": item.after for n, item in enumerate(evidence, 1) if isinstance(item, Receipt)
    }
    name = "rules.yml" if _is_code(evidence) else "rules.json"
    examples = _shown(evidence, _AGENT_ROOM * _MOST_SHOWN)
    request = prompt(__package__, "agent", instructions=_instructions(evidence), file=name, examples=examples)

    def write(tries: Sequence[tuple[str, str]]) -> str:
        last = f"\n\nYour last try was:\n{quoted(tries[-1][0])}\n\n{tries[-1][1]}" if tries else ""
        said, written = agent.work(request + last, files)
        return next((written[file] for file in ("rules.yml", "rules.yaml", "rules.json") if file in written), said)

    return write


def _is_code(evidence: Evidence) -> bool:
    return all(code_language_of(item.path) for item in evidence if isinstance(item, Receipt))


def _instructions(evidence: Evidence) -> str:
    if _is_code(evidence):
        rule_format = prompt(__package__, "syntax-rules")
    else:
        rule_format = prompt(__package__, "text-rules", language=language_guide())
    return prompt(__package__, "rules", format=rule_format, most_lines=str(MOST_LINES))


def _feedback(faults: Sequence[str | SkillctlError]) -> str:
    shown = "\n\n".join(quoted(str(fault)[:_FAULT_LENGTH]) for fault in faults[:_MOST_FAULTS])
    return prompt(__package__, "feedback", faults=shown)


def _fault(done: Replay) -> str:
    example, result = done.example, done.result
    when = "as it was" if example.is_fix else "which must stay as it is"
    difference = unified_diff(plain(example.after), plain(result.text), "expected", "actual", context=1)
    return f"{example.id}, on {example.path} {when}:\n{result.problem or difference}"


def _shown(evidence: Evidence, room: int) -> str:
    """Show the receipts first. Those that don't fit still judge each try."""
    items = sorted(evidence, key=lambda item: isinstance(item, CounterExample))[:_MOST_SHOWN]
    return "\n\n".join(_example(item, room // len(items)) for item in items)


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
