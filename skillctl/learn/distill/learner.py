"""The built-in learner: syntax rules for code, and text rules for the rest."""

from collections.abc import Sequence
from dataclasses import replace

from skillctl._core.text import plain
from skillctl.learn.distill.import_changes import without_import_changes
from skillctl.learn.distill.rule_names import changed_words, is_named_in, name_for
from skillctl.learn.distill.syntax_rules.search import learn_syntax_rules
from skillctl.learn.distill.text_rules.costs import literal_text
from skillctl.learn.distill.text_rules.search import learn_text_rules
from skillctl.skills.fix.compare import changed_lines
from skillctl.skills.fix.replay import Example, Grade, culprits, fit, replay, with_fixed_files
from skillctl.skills.fix.rule import Author, FixRule
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.fix.text.syntax import TextRule


def learn(examples: Sequence[Example]) -> list[FixRule]:
    """Find rules that make the examples' edits and no others. They are still to be judged safe or unsafe."""
    ordered = sorted(examples, key=lambda example: (example.path, example.before, example.after, example.id))
    ordered = [example for example in ordered if "\0" not in example.before + example.after]
    syntax = learn_syntax_rules(ordered)
    replays, fixes = replay(syntax, ordered), sum(example.is_fix for example in ordered)
    options = [syntax]
    # Text rules reach into strings, comments and files without a grammar.
    if syntax and any(done.grade is not Grade.RIGHT for done in replays):
        rest = [
            replace(done.example, before=done.example.after if done.grade is Grade.RIGHT else done.result.text)
            for done in replays
        ]
        more = fit([*syntax, *_text_rules(rest, syntax)], ordered)[len(syntax) :]
        options.append([*syntax, *(rule for rule in more if _belongs(rule, syntax, ordered))])
    if _shared(syntax) < fixes:
        options.append(_text_rules(ordered, []))
    sound = (_without_mis_edits(fit(rules, ordered), ordered) for rules in options)
    return max(sound, key=lambda rules: _merit(rules, ordered))


def _text_rules(examples: Sequence[Example], earlier: Sequence[FixRule]) -> list[FixRule]:
    rules = list(earlier)
    for source in learn_text_rules(without_import_changes(examples)):
        old, new = literal_text(source.match), literal_text(source.replace.replace("«match»", source.match))
        rules.append(FixRule(replace(source, id=name_for(old, new, [rule.id for rule in rules])), Author.LEARNER))
    return rules[len(earlier) :]


def _belongs(rule: FixRule, syntax: Sequence[FixRule], examples: Sequence[Example]) -> bool:
    """Whether a text rule is part of the same fix as the syntax rules, and not an unrelated edit."""
    if len(rule.receipts) > 1 or not isinstance(rule.source, TextRule):
        return True
    removed, added = changed_words(literal_text(rule.source.match), literal_text(rule.source.replace))
    context = [other.source.text for other in syntax if isinstance(other.source, SyntaxRule)]
    return is_named_in(" ".join([*context, *(example.hint for example in examples)]), removed + added)


def _without_mis_edits(rules: Sequence[FixRule], examples: Sequence[Example]) -> list[FixRule]:
    kept = [rule for rule in rules if rule.receipts]
    while wrong := next((done for done in replay(kept, with_fixed_files(examples)) if done.is_mis_edit), None):
        blamed = culprits(kept, wrong)
        kept = [rule for rule in fit([rule for rule in kept if rule not in blamed], examples) if rule.receipts]
    return [] if _only_start_the_fix([rule for rule in kept if len(rule.receipts) > 1], examples) else kept


def _only_start_the_fix(general: Sequence[FixRule], examples: Sequence[Example]) -> bool:
    """Whether no line that the general rules write is right as it stands. Others may only memorise the rest."""
    written = [
        done.grade is Grade.RIGHT or line in changed_lines("", plain(done.example.after)).added
        for done in replay(general, examples)
        for line in changed_lines(plain(done.example.before), plain(done.result.text)).added
    ]
    return bool(written) and not any(written)


def _merit(rules: Sequence[FixRule], examples: Sequence[Example]) -> tuple[int, int]:
    right = sum(done.grade is Grade.RIGHT for done in replay(rules, examples) if done.example.is_fix)
    return right + _shared(rules), right


def _shared(rules: Sequence[FixRule]) -> int:
    """Count the receipts that are edited by a rule which has more than one."""
    return len({receipt for rule in rules if len(rule.receipts) > 1 for receipt in rule.receipts})
