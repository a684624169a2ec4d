"""The orders in a page's prose: what is to be done or never done, to what, and in which circumstances."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from skillctl.skills.markdown import MarkdownDocument

USE = "use"
_SYNONYMS = dict.fromkeys((USE, "run", "call", "prefer", "using"), USE)
_ARTICLES = "a|an|the|any|all|your|our|ever|always|directly"
_CONDITIONS = "after|before|except|if|only|outside|unless|until|when|whenever|where|while|without"
_PREPOSITIONS = (
    f"{_CONDITIONS}|about|across|against|as|at|because|by|during|for|from|here|in|inside|into|on|over|since|so"
    "|through|to|under|via|with|within"
)
_NEVER = r"never|do not|don't|(?:must|should) (?:not|never)|mustn't|shouldn't|avoid(?= using)"
_CLAUSE = re.compile(
    r"(?:(?:you|we|please|and|also|so|instead,?) )*+"
    rf"(?:(?P<never>{_NEVER}) |(?P<always>(?:(?:should )?always |must )++))?+"
    r"(?:ever )?(?P<verb>[a-z][a-z-]*+)(?P<rest>(?: .*)?)"
)
_BETWEEN_CLAUSES = re.compile(
    rf"; |: | [—–-]+ |[—–]|,? but |(?:,| and|, and) (?=(?:{_NEVER}|always) [\w-]+ [\w-])|, (?=use )"
)
_CIRCUMSTANCE = re.compile(rf"((?:{_PREPOSITIONS}) [^,]*+), ")
_CONTRAST = re.compile(r"(?:,| and) (?:not|never) | \((?:not|never) | instead of | rather than ")
_OBJECT_END = re.compile(rf"(?:^| )(?=(?:{_PREPOSITIONS})(?: |$))| ?\(")
_WORD = re.compile(r"-{0,2}[\w#][\w.+#/-]*(?<![./])")
_FILLER = frozenset({*_ARTICLES.split("|"), "instead", "anywhere", "everywhere"})
_EVERYWHERE = re.compile(
    r"\b(?:(?:in|for|across) (?:this|the|our) (?:repository|repo|project|codebase)\b|for (?:any|every)thing"
    r"|under any circumstances|(?:because|since|as it|so) .*)"
)
_POINTERS = frozenset({"it", "them", "this", "that", "these", "those", "both", "one", "following", "skill"})
_BAD_EXAMPLES = re.compile(r"(?i)\b(?:never|not|don'?ts?|avoid|bad|wrong|anti-?patterns?|mistakes?|pitfalls?)\b|❌")
_CHINESE = re.compile(r"(?:(必须|务必|始终|总是|一律)|禁止|严禁|不要|不得|切勿) ?([^，。；！：,;\n]+)")
_CHINESE_SIGNS = "必禁不勿始总律"
_CONDITION_WORDS, _PREPOSITION_WORDS = frozenset(_CONDITIONS.split("|")), frozenset(_PREPOSITIONS.split("|"))

_BREAK = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\**+\s++(?=[A-Z`*\"])|[。！？；]|\n[ \t\r>]*+\n|\n---|^#.*+"
    r"|\n[ \t>]*+(?:(?:[-*+]|\d++[.)])[ \t](?:\[.\] )?|(?=[#|]|\*\*|```|(?:Always|Never|Do not|Don't|Use) ))",
    re.MULTILINE,
)
_LONGEST_SENTENCE = 300

# These find where orders may stand. Each starts with a literal, which lets the search skip ahead.
_NEXT_WORD = rf"[*`]*+\s++(?:(?:{_ARTICLES})\s++)*+[`*]*+([\w-]*+)"
_TWO_WORDS = f"{_NEXT_WORD}(?:{_NEXT_WORD})?"
_NOT = r"not(?:(?<=do not)|(?<=st not)|(?<=ld not))"
_BANS = [re.compile(words + _TWO_WORDS) for words in ("never", _NOT, "n['?]t", "avoid(?= using)")]
_ASIDES = [
    re.compile(words + _NEXT_WORD) for words in (", n(?:ot|ever)", r"\(n(?:ot|ever)", "instead of", "rather than")
]
_ALTERNATIVE = re.compile(rf"(?:,| n?or\b){_NEXT_WORD}")
_DEMANDS = [re.compile(words + _TWO_WORDS) for words in ("always", "must")]

Topic = tuple[str, str]
"""A verb, and the first word of its object."""
Places = dict[Topic, list[int]]


class Order(NamedTuple):
    verb: str
    object: tuple[str, ...]
    circumstances: frozenset[str]
    """The words that say when, where or what for."""
    forbids: bool
    is_absolute: bool
    """It says "always", "never" or "must"."""
    is_aside: bool
    """It is the "not npm" of "use pnpm, not npm"."""
    sentence: str
    start: int


def opposes(demand: Order, ban: Order) -> bool:
    """Whether no agent could follow both of two orders with one verb and object."""
    wanted, banned = demand.circumstances, ban.circumstances
    if not demand.object and not banned and not (demand.is_absolute and ban.is_absolute):
        return False  # a bare verb, as in "do not summarize", is about whatever came before it
    if not banned:
        return bool(demand.object) or not wanted
    is_wider = banned <= wanted or (demand.is_absolute and wanted <= banned and bool(demand.object))
    return is_wider and wanted & _CONDITION_WORDS == banned & _CONDITION_WORDS


def find_orders(text: str, verbs: frozenset[str]) -> tuple[Places, Places]:
    """Return where a page may demand something, and where it may forbid it, without parsing it.

    A plain demand, without "always" or "must", is looked for only if it has one of `verbs` or says what to use.
    """
    narrow = text.encode("ascii", "replace")  # keeps the offsets, and is far quicker to search
    cased, lower = narrow.decode(), narrow.lower().decode()
    demands: Places = defaultdict(list)
    bans: Places = defaultdict(list)
    for match in chain.from_iterable(pattern.finditer(lower) for pattern in _DEMANDS):
        demands[_topic(match[1], match[2] or "")].append(match.start(1))
    for match in chain.from_iterable(pattern.finditer(lower) for pattern in _BANS):
        alternatives = _ALTERNATIVE.findall(lower[match.end() : match.end() + 80].partition("\n")[0])
        for word in (match[2] or "", *alternatives):
            bans[_topic(match[1], word)].append(match.start(1))
    for match in chain.from_iterable(pattern.finditer(lower) for pattern in _ASIDES):
        bans[_topic(USE, match[1])].append(match.start(1))
    for match in chain.from_iterable(pattern.finditer(cased) for pattern in _plain_demands(verbs)):
        demands[_topic(match[1].lower(), (match[2] or "").lower())].append(match.end(1) - 1)
    for match in _CHINESE.finditer(text) if not text.isascii() and any(map(text.__contains__, _CHINESE_SIGNS)) else ():
        (demands if match[1] else bans)["", _squeezed(match[2])].append(match.start())
    for word in ("", *_POINTERS):
        demands.pop((USE, word), None)
    return demands, bans


def orders_at(text: str, offset: int) -> Iterator[Order]:
    """Yield the orders of the sentence around an offset."""
    start = max(0, offset - _LONGEST_SENTENCE)
    for found in _BREAK.finditer(text, start, offset + _LONGEST_SENTENCE):
        if found.end() > offset:
            end = found.start()
            break
        start = found.end()
    else:
        end = min(offset + _LONGEST_SENTENCE, len(text))
    written = text[start:end].replace("**", "").replace("\n>", "\n")
    return _orders_of(" ".join(written.split()).lstrip("\ufeff>- "), end - len(text[start:end].lstrip()))


def is_meant(order: Order, document: MarkdownDocument) -> bool:
    """Whether an order stands in prose, and not in code, a table or a list of what not to do."""
    if any(code.start <= order.start < code.end for code in document.code_blocks):
        return False
    blocks = [block for block in document.blocks if block.start <= order.start]
    if not blocks or blocks[-1].kind not in ("paragraph", "list", "quote"):
        return False
    heading = next((block.label for block in reversed(blocks) if block.kind == "heading"), "")
    lead = document.text[: blocks[-1].start].rstrip().rpartition("\n")[2]
    around = f"{heading} {lead if lead.endswith((':', '**')) else ''} {order.sentence.partition(':')[0][:12]}"
    return order.forbids or order.is_absolute or not _BAD_EXAMPLES.search(around)


def _orders_of(sentence: str, start: int) -> Iterator[Order]:
    for found in () if sentence.isascii() else _CHINESE.finditer(sentence):
        before = frozenset(_WORD.findall(sentence[: found.start()].removeprefix("请")))
        yield Order("", (_squeezed(found[2]),), before, not found[1], True, False, sentence, start)
    text = re.sub(r"`[^`]*`", lambda code: re.sub(r"[:;,(]| -+(?= )", " ", code[0]), sentence)
    text = re.sub(r"[`*]|^[^\w\"“]+|[.!]+$", "", text.lower().replace("’", "'"))
    if text.endswith("?"):
        return
    scope = ""
    for clause in (clauses := _BETWEEN_CLAUSES.split(text)):
        if opening := _CIRCUMSTANCE.match(f"{clause}, "):
            scope, clause = f"{scope} {opening[1]}", clause[opening.end() :]
        if match := _CLAUSE.fullmatch(clause):
            is_absolute = bool(match["always"]) or "never" in clause or "must" in clause
            for verb, things, circumstances, forbids in _parts(match):
                words = frozenset(_words(_EVERYWHERE.sub("", f"{scope} {circumstances}")))
                is_whole = things or (verb != USE and (words or (len(clauses) == 1 and "," not in clause)))
                if is_whole and _POINTERS.isdisjoint(things):
                    is_aside = forbids and not match["never"]
                    yield Order(verb, things, words, forbids, is_absolute, is_aside, sentence, start)


def _parts(clause: re.Match[str]) -> Iterator[tuple[str, tuple[str, ...], str, bool]]:
    """Yield the verb, object and circumstances of each order in a clause, and whether it forbids."""
    verb, rest, forbids = clause["verb"], clause["rest"].strip(), bool(clause["never"])
    if verb == "using" and not forbids:  # "Using globals" names a practice, and orders nothing
        return
    # "Use pnpm, not npm" is two orders.
    sides = [[*_OBJECT_END.split(side, maxsplit=1), ""][:2] for side in _CONTRAST.split(rest, maxsplit=1)]
    circumstances = " ".join(side[1] for side in sides)
    for (things, _), is_forbidden in zip(sides, [True] if forbids else [False, True], strict=False):
        for thing in re.split(r",? n?or |, ", things) if is_forbidden else [things]:
            yield _SYNONYMS.get(verb, verb), tuple(_words(thing)), circumstances, is_forbidden


@lru_cache
def _plain_demands(verbs: frozenset[str]) -> list[re.Pattern[str]]:
    spellings = sorted({verb.capitalize() for verb in (*verbs, *_SYNONYMS) if verb} - {"Using"})
    # A few searches for one word each are quicker than one for any of them.
    openings = spellings if len(spellings) <= len(_SYNONYMS) else ["|".join(spellings)]
    return [re.compile(rf"{start}(?:{_NEXT_WORD}|\.)") for start in (*(f"({words})" for words in openings), "; (use)")]


def _words(text: str) -> list[str]:
    return [_singular(word) for word in _WORD.findall(text) if word not in _FILLER]


def _singular(word: str) -> str:
    return word if word in _POINTERS or word in _PREPOSITION_WORDS else word.removesuffix("s")


def _topic(verb: str, word: str) -> Topic:
    return _SYNONYMS.get(verb, verb), "" if word in _PREPOSITION_WORDS else _singular(word)


def _squeezed(text: str) -> str:
    return text.lower().replace(" ", "").replace("`", "").replace("*", "")
