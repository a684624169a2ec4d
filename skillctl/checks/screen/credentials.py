"""Passwords and keys that have no shape of their own, and are known by the place where they stand.

The less surely a place holds a credential, the more its value has to look like one.
"""

import re
from collections.abc import Iterator

from skillctl.checks.screen.findings import SECRET, ScreenMatch
from skillctl.checks.screen.values import Strength, is_generated, is_made_up, is_name_in_code, strength_of

PASSWORD = "a password"
_KEY = "a key or token"
_IN_COMMAND = "a password or token in a command"
_LOGIN = "a login"
_REACH = 80

_VALUE = r"""(?: (?:[bruL@](?=["']))? \\?(?P<quote>["'`]) (?P<quoted>[^\s"'`\\][^\n"'`\\]{5,200}) \\?(?P=quote)
    | (?P<bare> (?:[\w!@\#%^*+/~.$=-] | &(?!\w+=)){6,200}+ ) (?![(\[{]|:\S|<(?!/)) )"""
_QUOTED = r"""(?P<quote>["']) (?P<quoted>[^\s"'\\]{6,200}) (?P=quote)"""
_FLAGS = re.VERBOSE | re.IGNORECASE | re.ASCII

# Searched in lower case, where a pattern that starts with literals is several times faster.
_NAME = re.compile(
    r"""(?P<password> pass(?:word|wd|phrase|code) | p(?:ass|wd?|sk)(?![a-z]) | 密码 | 口令 )
    | (?P<secret> secret | cred(?:ential)?s? )
    | token | key | auth(?:orization)? | jwt | pat | 密钥 | 秘钥 | 令牌""",
    re.VERBOSE,
)
_ENDS_OF_WORDS = ("pass", "pw", "pwd", "psk", "pat")
_STARTS_A_WORD = re.compile(r"(?<![A-Za-z])|(?<=[a-z])P|(?<=[A-Za-z]{2})(?:pw|PW)")  # few words end in pw
_NOT_SECRET = re.compile(
    r"""(?: pub(?:lic|lishable)? | gpg | pgp | site | cache | idempotency | primary | foreign | partition | sort
    | object | page | next | csrf | recv ) (?:key)? [\W_]? $""",
    _FLAGS,
)
_ABOUT_IT = re.compile(
    r"id|name|file|path|dir|ur[il]|arn|ref|hash|digest|fingerprint|type|field|label|length|policy|version|address",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(
    rf"""(?P<suffix> \d? (?:[_-][a-z0-9]{{1,12}}){{0,2}} ) (?: \\?["'`] \]? | \*\* )?
    (?: (?P<assigned> (?: :\ ?[\w&]{{3,8}}(?=\ ?=) | \ string | \[\] )?
                    [ \t]* (?: :=|=>|:-|[=:：]|是|为 ) (?:\*\*)? [ \t]*
                    | (?:\ is:?|'s)\  | >(?=[^<>\s]{{6,200}}</) )
      | (?<=["']) ,\ ? (?=["']) | \( (?=["'])                       # an argument
      | \)? \ (?: \|\| | \?\? | or ) \                              # a default
      | \s{{1,40}} (?:\{{\s{{1,40}})? (?:value|default) \ ?[=:]\ ?  # the other half of a pair
      | (?:\ [\w-]{{1,30}}){{1,6}}? (?:\ is|:) \                    # a sentence
      | [ \t]{{1,40}} (?: \| [ \t]{{1,40}} )? )                     # a directive, an option or a table
    (?: (?:token|bearer)\  )? {_VALUE}""",
    _FLAGS,
)
_KIND_OF_KEY = re.compile(r"(api|app|access|secret|private|auth|signing|encryption|account)[ _-]?$", re.IGNORECASE)
_UUID = re.compile(r"-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-", re.IGNORECASE)
_SETTING = re.compile(r"[ \t-]*(?:export )?[\w.-]*")
_WORDS = r"(?: [ ]+ (?: [^\s|;&]{1,200} | \\\n ) ){0,12}? [ ]+"
_PLACES = (
    # In these clients the option means a password, while `-p` is a port or a path in most programs.
    (rf"(?: mysql\w* | mariadb[\w-]* ) {_WORDS} -p", Strength.WORD, _IN_COMMAND),
    (
        rf"""(?: (?:sshpass|mongo\w*|login) {_WORDS} -p | (?:redis|valkey)-cli {_WORDS} -a | ldap\w+ {_WORDS} -w
        | (?:sqlcmd|bcp|ipmitool|mosquitto_\w+|zip) {_WORDS} -P ) [ ]?""",
        Strength.PHRASE,
        _IN_COMMAND,
    ),
    (r"--password[ ] | login[ ]\S{1,80}\s+password[ ]", Strength.PHRASE, _IN_COMMAND),
    (r"[ ]-(?:u|U|a|-user|-auth)[ =]?[\"']?[A-Za-z][\w.@\\-]{0,60}[:%]", Strength.STRONG, _IN_COMMAND),
    (r"-(?:store|key)pass[ ] | requirepass[ ] | masterauth[ ] | ConvertTo-SecureString[ ]", Strength.MIXED, PASSWORD),
    (r"(?: IDENTIFIED[ ](?:WITH[ ]\w+[ ])?BY | identified[ ]by | PASSWORD )[ ](?=')", Strength.WORD, PASSWORD),
    (
        r"echo[ ](?:-n[ ])?(?=[^\n|]{6,200}\|[^\n]{0,200}(?:passw|sudo[ ]-S))(?:[\"']?\w+:)?",
        Strength.MIXED,
        _IN_COMMAND,
    ),
    # A program that sets a login takes it among its arguments.
    (
        rf"(?: (?:ht|smb)passwd | (?:add|create)[_-]user | (?:set|change)[_-]password | secret[ ]set ) {_WORDS}"
        r"(?=\S+(?:\n|$))",
        Strength.STRONG,
        _IN_COMMAND,
    ),
    (r":\d{4,5}:[\w*-]{1,60}:[A-Za-z][\w-]{0,60}:", Strength.STRONG, PASSWORD),  # .pgpass
)
_BEFORE_VALUE = [
    (re.compile(f"(?:{start}){_VALUE}", re.VERBOSE | re.ASCII), least, what) for start, least, what in _PLACES
]
_PAIRS = (
    # A user and a password, as arguments or as a tuple.
    rf"""(?: auth | login | cred | connect | sign_?in | bind ) \w{{0,20}} ["']? \ ?[=:]?\ ? [(\[]
    (?: [^()\n]{{0,120}}? , \s* )?? (?: ["'][\w.@\\-]{{1,60}}["'] | \w{{0,20}}user\w{{0,6}} ) , \s* {_QUOTED}""",
    # The same after a server's address, whatever the function is called.
    rf"""(?: dsn | host | ur[il] | server | \.[a-z]{{2,10}}["'] ) , \ ? (?:\d{{2,5}},\ ?)? ["'][\w.@-]{{1,60}}["']
    , \ ? {_QUOTED}""",
    # The same in a sentence or a setting: `admin / ...`, `admin:...`.
    rf"""(?: (?<![a-z]) (?: log[ -]?(?:in|on)s? | sign[ -]?in | cred(?:ential)?s? | account | user(?:name)? | auth )
    ["'*]{{0,2}} [\ \t:=,] | [账帐]号 | 登录 ) [^\n/]{{0,60}}? (?<![\w.@/-]) [a-z]{{2}}[\w.-]{{0,20}}
    (?:@[\w.-]{{1,60}})? `? (?: \ /\  | [/:] )
    (?! \S{{0,200}} (?: / | \.[a-z]{{2,4}}\b ) ) {_VALUE}""",
    # A data source name, which is a URL without the scheme.
    r"""(?<=\w)[:/] (?P<bare>[^\s:/@"'`]{8,100}) @ (?: tcp\( | unix\( | [\w.-]{1,100}:\d{2,5}\b )""",
    # A token in the place of a URL's user.
    r""":// (?P<bare>[\w-]{20,200}) :? @""",
)
# No list has every program and function, so a line that is about logging in is a place too.
_ABOUT_ACCESS = re.compile(
    r"""(?<![a-z]) (?: (?P<user> user(?:name)? | admin | root | (?<=\ -)u(?=\ ) )
    | log[ -]?[io]n | auth | jwt | hmac | sign | (?:en|de)crypt | unlock | bearer | token | secret | password )
    (?![a-z])""",
    re.VERBOSE,
)
_STATEMENT_END = re.compile(r"\n|; | && ")
_LOOSE_VALUE = re.compile(
    r"""(?: (?<=[\s"'`,(|]) | (?<=\w[:=]) ) [A-Za-z0-9][A-Za-z0-9!@\#%^&*]{7,200}+
    (?= \.?(?:[\s"'`,;)|]|$) )""",
    re.VERBOSE,
)
_NAMES_SOMETHING_PUBLIC = re.compile(
    rf"(?:{_ABOUT_IT.pattern}|pub\w*|site.?key|nonce|state|cursor|salt|sha\d*|base64|(?:page|next|csrf).?token)s?\W{{0,6}}$",
    re.IGNORECASE,
)
_IN_PAIR = [
    *((re.compile(pair, _FLAGS), Strength.STRONG, _LOGIN) for pair in _PAIRS),
    (re.compile(rf"""auth \ ?=\ ? \( ["'][\w.@-]{{1,60}}["'] , \ ? {_QUOTED}""", _FLAGS), Strength.PHRASE, _LOGIN),
    (re.compile(rf"client (?:\.new)? \( {_QUOTED}", _FLAGS), Strength.RANDOM, _KEY),
]
# In an unknown program this option may be a port, a path or a project, none of which is drawn at random.
_PASSWORD_OPTION = re.compile(r"""[ ](?:-[pP][ ]?|/[pP]:)["']?([A-Za-z0-9][A-Za-z0-9!@\#%^&*]{7,60})(?![\w/.=-])""")
_TABLE = re.compile(r"^(?P<head>[^\n|]*\|[^\n]*+)\n[ :|-]{3,}\r?\n(?P<rows>(?:[^\n|]*\|[^\n]*\n?)+)", re.MULTILINE)
_COLUMN = re.compile(r"(?:\w+ )?(?:pass(?:word)?|pwd?|密码|口令|(?P<key>secret|token|api key))", re.IGNORECASE)


def find_credentials(text: str) -> Iterator[ScreenMatch]:
    lowered = text.replace("İ", "I").lower()  # the one letter that grows in lower case
    yield from _named(text, lowered)
    yield from _near_access(text, lowered)
    yield from _in_tables(text)
    for option in _PASSWORD_OPTION.finditer(text):
        if is_generated(option[1]):
            yield ScreenMatch(SECRET, *option.span(1), _IN_COMMAND)
    for pattern, least, what in (*_BEFORE_VALUE, *_IN_PAIR):
        for match in pattern.finditer(text):
            yield from _judged(match, least, what)


def _near_access(text: str, lowered: str) -> Iterator[ScreenMatch]:
    """Find the passwords and keys that follow a word such as `login` or `admin` in its statement."""
    for word in _ABOUT_ACCESS.finditer(lowered):
        reach = len(_STATEMENT_END.split(text[word.end() : word.end() + _REACH], 1)[0])
        for match in _LOOSE_VALUE.finditer(text, word.end(), word.end() + reach + _REACH):
            before = text[max(match.start() - 30, 0) : match.start()]
            is_near = match.start() < word.end() + reach
            is_password = is_generated(match[0]) or is_made_up(match[0])
            if is_near and is_password and not _NAMES_SOMETHING_PUBLIC.search(before):
                yield ScreenMatch(SECRET, *match.span(), _LOGIN if word["user"] else _KEY)


def _in_tables(text: str) -> Iterator[ScreenMatch]:
    """Find the values in a Markdown table's column of passwords or keys."""
    for table in _TABLE.finditer(text) if "|" in text else ():
        columns = [_COLUMN.fullmatch(cell.strip(" `*\r")) for cell in table["head"].split("|")]
        start = table.start("rows")
        for row in table["rows"].split("\n") if any(columns) else ():
            position, start = start, start + len(row) + 1
            for column, cell in zip(columns, row.split("|"), strict=False):
                value = cell.strip(" `*\r")
                if column and strength_of(value) >= (Strength.RANDOM if column["key"] else Strength.MIXED):
                    offset = position + cell.index(value)
                    yield ScreenMatch(SECRET, offset, offset + len(value), _KEY if column["key"] else PASSWORD)
                position += len(cell) + 1


def _named(text: str, lowered: str) -> Iterator[ScreenMatch]:
    """Find the values that follow a name such as `DB_PASSWORD` or `apiKey`."""
    for name in _NAME.finditer(lowered):
        if name[0] in _ENDS_OF_WORDS and not _STARTS_A_WORD.match(text, name.start()):
            continue
        match = _AFTER_NAME.match(text, name.end())
        if match is None or _ABOUT_IT.search(match["suffix"]):
            continue
        before = text[max(name.start() - 80, 0) : name.start()].rpartition("\n")[2]
        if name["password"]:
            yield from _judged(match, _least_for_password(name[0], before, match), PASSWORD)
        elif name["secret"]:
            is_literal = match["assigned"] == "=" or (match["assigned"] == " = " and match["quoted"])
            is_variable = is_literal and text[name.start() : name.end()].isupper()
            yield from _judged(match, Strength.PHRASE if is_variable else _least_for_secret(match), _KEY)
        elif not _NOT_SECRET.search(before) and (name[0] != "key" or _is_key_to_a_service(before, match)):
            yield from _judged(match, Strength.RANDOM, _KEY)


def _least_for_password(name: str, before: str, match: re.Match[str]) -> Strength:
    may_be_another_pass = name == "pass" and not before.endswith(("_", "."))  # the verb, or `renderPass`
    if not match["assigned"] or match["suffix"] or may_be_another_pass:
        return Strength.STRONG
    if match["quoted"]:
        return Strength.WORD if " " not in match["quoted"] or "=" in match["assigned"] else Strength.MIXED
    # A bare word is a variable in code, and a literal in a line of settings.
    ends_line = match.string[match.end() : match.end() + 1] in ("", "\n", "\r")
    is_shell = match["assigned"] == "=" and (match.string[match.start() - 1].isupper() or before.endswith("--"))
    return Strength.PHRASE if is_shell or (ends_line and _SETTING.fullmatch(before)) else Strength.MIXED


def _is_key_to_a_service(before: str, match: re.Match[str]) -> bool:
    """Whether a value named `key` is a credential.

    Maps, caches and tables have keys too: those are ids, or stand under the plain name `key`.
    """
    if _KIND_OF_KEY.search(before):
        return True
    is_qualified = bool(re.search(r"[\w.-]$", before))
    return (is_qualified or "=" in (match["assigned"] or "")) and not _UUID.search(match[0])


def _least_for_secret(match: re.Match[str]) -> Strength:
    return Strength.STRONG if match["assigned"] else Strength.RANDOM


def _judged(match: re.Match[str], least: Strength, what: str) -> Iterator[ScreenMatch]:
    group = "quoted" if match.groupdict().get("quoted") else "bare"
    value = match[group]
    if group == "bare" and not value.endswith("..."):
        value = value.rstrip(".")
    if strength_of(value) >= least and not (group == "bare" and is_name_in_code(value)):
        yield ScreenMatch(SECRET, *match.span(group), what)
