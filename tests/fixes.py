"""Rules and examples for tests of the engine and the learner."""

from dataclasses import replace
from typing import NamedTuple

from skillctl.learn.distill.learner import learn
from skillctl.skills.fix.engine import fix_text
from skillctl.skills.fix.replay import Grade, replay
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.storage import read_rules, rule_files
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.skill import Skill


class Learned(NamedTuple):
    rules: list
    unexplained: tuple


def learned_from(examples):
    """The rules as they come back from a skill's files."""
    judged = [replace(rule, safe=True) for rule in learn(examples)]
    rules = read_rules(Skill("learned", {}).with_files(rule_files(judged)))
    return Learned(rules, tuple(sorted(d.example.id for d in replay(rules, examples) if d.grade is not Grade.RIGHT)))


def syntax_rule(language, pattern, fix, **more):
    rule = pattern if isinstance(pattern, dict) else {"pattern": pattern}
    return FixRule(SyntaxRule.of({"id": more.pop("id", "r"), "language": language, "rule": rule, "fix": fix, **more}))


def apply_text_rules(sources, path, text):
    return fix_text([FixRule(source) for source in sources], path, text)
