"""Rules in plain words, as Markdown in which a rule's own text stays text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from skillctl._core.escape import escape
from skillctl.skills.fix.prefilter import METAVARIABLE
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.syntax_rules import SyntaxRule
from skillctl.skills.fix.text.syntax import Guard, ListValue, Lookup, Slot, TextRule, parse, slots

KINDS = {
    "number": "a whole number",
    "word": "one word",
    "name": "a name, which may hold dots, dashes and slashes",
    "space": "white space",
    "assignment": "an assignment operator",
    "operand": "a name or literal with any calls and indexes after it",
    "string": "the text within the quotes",
    "item": "one item or argument",
    "text": "nothing, or any text on the line with balanced brackets",
    "line": "nothing, or any text on the line",
    "block": "nothing, or any text with balanced brackets on any number of lines",
    "nested": "the lines indented below",
}
SELF_EXPLANATORY = ("number", "word", "space", "nested")
FILTERS = {
    "lower": "in lower case",
    "upper": "in capitals",
    "capitalize": "with a capital first letter",
    "uncapitalize": "with a small first letter",
    "kebab": "in kebab-case",
    "snake": "in snake case",
    "camel": "in camelCase",
    "pascal": "in PascalCase",
    "words": "as separate words",
    "title": "in title case",
    "headline": "in title case, with acronyms as the file writes them",
    "trim": "trimmed",
    "unquote": "without its quotes",
    "sentence": "up to the end of its first sentence",
    "stem": "without the extension",
    "dotted": "with dots for slashes",
    "up": "with `..` for each part",
    "yaml": "quoted if YAML needs it",
}
NAMES = {
    "path": "the file's path",
    "path[-1]": "the file's name",
    "path[-2]": "the name of the file's directory",
    "path[:-1]": "the file's directory",
    "path[0]": "the first part of the file's path",
    "path[1]": "the second part of the file's path",
    "paragraph": "the first paragraph",
    "step": "one level of indentation",
    "match": "the matched text",
}
REGIONS = {
    "frontmatter": "it is in the frontmatter",
    "body": "it is outside the frontmatter",
    "code": "it is in a fenced code block",
    "prose": "it is outside the frontmatter and fenced code",
}
PLACES = {
    "before": "it comes right after {}",
    "after": "it is followed by {}",
    "match": "it holds {}",
    "line": "its line has {}",
    "inside": "it or the lines under it have {}",
    "block": "the same block has {}",
    "under": "it is nested under {}",
    "file": "the file has {}",
}
RELATIONS = {"inside": "is within", "has": "contains", "precedes": "comes before", "follows": "comes after"}
_LITERAL = r"(?:[^\\^$.|?*+()\[\]{}]|\\\W)+"
REGEX_FORMS = {
    r"\^{texts}\$": "is {}",
    r"\\b{texts}\\b": "contains {}",
    r"\^{texts}\\s\*\[=:\]": "is named {}",
    r"\^{texts}\\s\*\[=:\]\|\^\\\*\\\*": "is named {}, or starts with `**`",
    r"\(\?s\)\\b{texts}\\\(\.\*\\\)\$": "is a call of {}",
    r"{texts}\$": "ends with {}",
    re.escape(r"^\w+\s*(=[^=>]|:[^:])"): "has a name",
}
LONGEST_CONDITIONS = 300
POSITIONS = {
    "«top»": "it starts the file",
    "«bottom»": "it ends the file",
    "«^»": "it starts its line",
    "«$»": "it ends its line",
}
LOOKUPS = {"first": "the first {} in the file", "above": "the nearest {} above", "below": "the nearest {} below"}
DEEPER_LINE = re.compile("\n+«indent»«:space»")
# Said in words, or too obvious to show.
UNSHOWN = (Slot("^"), Slot("$"), Slot("top"), Slot("bottom"), Slot("indent"), Slot("", "nested"))


def describe(rule: FixRule) -> str:
    """Say in one paragraph what a rule does."""
    return _syntax_rule(rule.source) if isinstance(rule.source, SyntaxRule) else _text_rule(rule.source)


def _syntax_rule(rule: SyntaxRule) -> str:
    if isinstance(message := rule.config.get("message"), str):
        return escape(message)
    pattern, template = (_code(" ".join(text.split())) for text in (rule.pattern, rule.template))
    tests = {f"`${name}`": test for name, test in rule.config.get("constraints", {}).items()}
    tests["it"] = {key: test for key, test in rule.config["rule"].items() if key != "pattern"}
    action = f"Replace {pattern} with {template}" if rule.template.strip() else f"Remove {pattern}"
    if not METAVARIABLE.sub("", rule.pattern).strip():
        action = f"Rewrite {_node({'kind': tests['it'].pop('kind', '')})}"
    denied = {subject: test.get("not") for subject, test in tests.items() if isinstance(test, dict)}
    required = {subject: {k: v for k, v in tests[subject].items() if k != "not"} for subject in denied}
    clauses: list[tuple[str, str, Mapping[str, Any]]] = [("where", " and ", required), ("unless", " or ", denied)]
    conditions = "".join(
        f", {word} " + joint.join(f"{subject} {_condition(test)}" for subject, test in parts.items() if test)
        for word, joint, parts in clauses
        if any(parts.values())
    )
    return f"{action}{conditions if len(conditions) < LONGEST_CONDITIONS else ', where scripts/rules.yml allows'}."


def _condition(test: object) -> str:
    """Put an ast-grep rule object into words, as a predicate."""
    parts = []
    for key, value in test.items() if isinstance(test, dict) else ():
        if key == "kind":
            parts.append(f"is {_node({key: value})}")
        elif key == "regex":
            parts.append(_regex(str(value)))
        elif key in ("pattern", "matches") and value != "$_":
            parts.append(f"matches {_code(str(value))}")
        elif key in ("any", "all") and isinstance(value, list):
            joint = " or " if key == "any" else " and "
            parts.append(joint.join(map(_condition, value)).replace(" or is ", " or "))
        elif key == "not":
            parts.append(f"never {_condition(value)}".replace("never is", "is not", 1))
        elif key == "has" and isinstance(value, dict) and value.keys() == {"kind", "has"}:
            item = "argument" if "argument" in value["kind"] else "item"
            parts.append(f"has {_node(value['has'], item)}")  # the list around an item goes without saying
        elif key in RELATIONS:
            parts.append(f"{RELATIONS[key]} {_node(value)}")
    return " and ".join(parts)


def _node(test: object, noun: str = "") -> str:
    """Put an ast-grep rule object into words, as a noun. Without a kind, it is `noun`."""
    others = dict(test) if isinstance(test, dict) else {}
    if others.keys() == {"pattern"}:
        return _code(str(others["pattern"]))
    noun = escape(str(others.pop("kind", "")).replace("_", " ")) or noun
    noun = f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}" if noun else "code"
    noun = noun.partition(" ")[2] if noun.endswith("s") else noun
    return f"{noun} that {condition}" if (condition := _condition(others)) else noun


def _regex(regex: str) -> str:
    """Put a regular expression into words, as a predicate, if it has one of the common forms."""
    for form, words in REGEX_FORMS.items():
        if found := re.fullmatch(
            form.format(texts=rf"\(?((?:{_LITERAL})(?:\|{_LITERAL})*)\)?"), regex.replace("['\"]", "'")
        ):
            texts = re.findall(_LITERAL, found[1]) if found.groups() else [""]
            return words.format(_either([_code(re.sub(r"\\(.)", r"\1", text)) for text in texts]))
    return f"matches {_code(regex)}"


def _text_rule(rule: TextRule) -> str:
    sentences = [_action(rule)]
    if rule.when:
        sentences.append(f"Do so only where {' and '.join(map(_guard, rule.when))}.")
    if rule.unless:
        reasons = dict.fromkeys(map(_guard, rule.unless))
        sentences.append(f"Leave it if {', or if '.join(reasons)}.")
    if meanings := _meanings(rule):
        sentences.append(f"Here {'; '.join(meanings)}.")
    return " ".join(sentences)


def _code(text: str) -> str:
    """Return a code span that no content can break out of. A line break shows as ⏎."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029]", "�", text).replace("\n", "⏎")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text.strip() and (text[0] == "`" or text[-1] == "`" or text[0] == text[-1] == " ") else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else "nothing"


def _shown(source: str) -> str:
    """Return a pattern or template with only the names of its slots, or the kind of a hole without one."""
    shown = ""
    for part in parse(source):
        if isinstance(part, str):
            shown += part
        elif part not in UNSHOWN:
            shown += _label(part)
    return shown


def _label(slot: Slot) -> str:
    return f"«{slot.name}»" if slot.name else f"‹{slot.kind}›"


def _action(rule: TextRule) -> str:
    which = "each" if rule.only == "all" else f"the {rule.only}"
    whole_line = rule.match.startswith("«^»") and rule.match.endswith(("«$»", "«:nested»", "\n"))
    shown = _shown(rule.match)
    target = f"{which} line " + _code(shown.removesuffix("\n")) if whole_line else f"{which} {_code(shown)}"
    target += " (with any lines under it)" if "«:nested»" in rule.match else ""
    if not whole_line and rule.match.startswith(("«^»", "«top»")):
        target += " at the start of " + ("a line" if rule.match.startswith("«^»") else "the file")
    elif not whole_line and rule.match.endswith(("«$»", "«bottom»")):
        target += " at the end of " + ("a line" if rule.match.endswith("«$»") else "the file")
    added = _code(_shown(rule.replace.replace("«match»", "", 1)).strip("\n"))
    if rule.match.startswith("«top»") and rule.match.endswith("«$»"):
        target = f"the file's opening {_code(shown)}"
    if rule.match in ("«top»", "«bottom»"):
        return f"Add {added} at the {rule.match.strip('«»')} of the file."
    if rule.replace.startswith("«match»"):
        return f"Add {added} after {target}."
    if rule.replace.endswith("«match»"):
        return f"Add {added} before {target}."
    return f"Replace {target} with {_code(_shown(rule.replace))}." if rule.replace else f"Remove {target}."


def _guard(guard: Guard) -> str:
    if guard.place == "region":
        return REGIONS[guard.pattern]
    if guard.place == "path":
        return "the path matches " + _either([_code(glob) for glob in guard.pattern.split("|")])
    if guard.place == "after" and DEEPER_LINE.fullmatch(guard.pattern):
        return "a more deeply indented line follows"
    if shown := _shown(guard.pattern):
        return PLACES[guard.place].format(_code(shown))
    return next((words for anchor, words in POSITIONS.items() if anchor in guard.pattern), "anything stands there")


def _either(options: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))


def _meanings(rule: TextRule) -> list[str]:
    meanings = {slot.name: KINDS[slot.kind] for slot in slots(rule.match) if slot.kind and slot.name}
    meanings |= {value.name: _value(value) for value in rule.values}
    for slot in slots(rule.replace):
        if slot.name.startswith("path") or slot.name in ("paragraph", "step"):
            meanings.setdefault(slot.name, NAMES.get(slot.name, "that part of the file's path"))
    for slot in dict.fromkeys(slots(rule.replace)):
        if slot.filters and slot.name in meanings:
            meanings[slot.name] += ", " + " and ".join(FILTERS[name] for name in slot.filters)
    labelled = {f"«{name}»": meaning for name, meaning in meanings.items()}
    for pattern in (rule.match, *(guard.pattern for guard in (*rule.when, *rule.unless) if guard.place in PLACES)):
        nameless = (slot for slot in slots(pattern) if slot.kind and not slot.name)
        labelled |= {_label(slot): KINDS[slot.kind] for slot in nameless if slot.kind not in SELF_EXPLANATORY}
    return [f"{_code(label)} is {meaning}" for label, meaning in labelled.items()]


def _value(value: Lookup | ListValue) -> str:
    if isinstance(value, Lookup):
        line = "line " if value.find.startswith("«^»") and value.find.endswith(":line»") else ""
        return "taken from " + LOOKUPS[value.at].format(line + _code(_shown(value.find)))
    steps = [f"{_code(_shown(value.items))} split at {_code(value.split)}"]
    steps += ["sorted"] if value.sort else []
    steps += [f"each item written as {_code(value.each)}"] if value.each != "«item»" else []
    return f"{', '.join(steps)} and joined with {_code(_shown(value.join))}"
