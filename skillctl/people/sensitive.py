"""Sentences that are private as a whole: about someone's life or standing at work, or giving a login."""

import re
from collections.abc import Iterator

from skillctl.people.names import Span, is_technology
from skillctl.screen.values import Strength, is_name_in_code, strength_of

# Words that software has borrowed, such as health, diagnosis, recovery, parent and child, count only with an owner.
_TOPICS = {
    "health": r"""\w*(?:therap(?:y|ies|ists?)|itis|ectomy|oscopy|aemia|plegi[ac]|ologists?) | psych(?:i|o[^p])\w+
        | chemo | dialysis | surger(?:y|ies) | transplant | hospital\w* | clinic | hospice | rehab\w* | doctor'?s
        | dentist | medication\w* | meds | antidepressants? | insulin | illness\w* | diseases? | disorders? | syndrome
        | sick\w* | unwell | (?:is|was|fell|been)\ ill(?!-) | injur\w+ | concussion | covid\w* | flu | fever | allerg\w+
        | cancer | tumou?rs? | leukemia | diabet\w+ | asthma\w* | epilep\w+ | seizures? | migraines? | insomnia | hiv
        | (?:heart|panic)\ attacks? | a\ stroke | (?:back|chronic)\ pain | depress(?:ed|ion) | anxiety | burn[t\ -]*out
        | burned\ out | mental\ health | suicid\w+ | adhd | autis\w+ | bipolar | ptsd | ocd | dyslex\w+ | schizo\w+
        | disabilit\w+ | wheelchair | deaf | hard\ of\ hearing | alcoholi\w+ | addict\w* | sober | drunk
        | pregnan\w+ | miscarriage | abortion | ivf | fertility | menopaus\w+ | diagnosed\ with
        | (?:medical|health)\ (?:leave|reasons?|conditions?|appointments?|treatments?)
        | (?:my|their|\w+['’]s)\ (?:health|diagnosis|treatments?|recovery|appointments?)""",
    "family": r"""wife | husband | spouse | [bg]\w+friend | fianc[ée]e? | divorc\w+ | custody | funeral | bereave\w+
        | passed\ away | (?:maternity|paternity|parental|compassionate)\ leave | on\ leave
        | (?:my|their|\w+['’]s)\ (?:mother|father|mom|mum|dad|son|daughter|kids?|baby|brother|sister|partner)""",
    "work": r"""salar(?:y|ies) | pay\ (?:rise|raise|cut) | severance | (?:performance|improvement)\ (?:plan|review)s?
        | on\ a\ pip | probation | disciplinary | harass\w+ | underperform\w+ | (?:getting|got|being)\ fired | laid\ off
        | layoffs? | resign\w+ | demot(?:ed|ion) | notice\ period | leaving\ the\ company | (?-i:HR)""",
    "identity": r"""gay | lesbian | bisexual | transgender | queer | muslim | jewish | catholic | hindu | buddhist
        | sikh | atheist | is\ (?:a\ )?christian | religio\w+ | ramadan | sabbath | church | mosque | synagogue
        | ethnicity | republican | democrat | visa\ status | immigra\w+ | asylum | criminal\ record | arrested | prison
        | bankrupt\w* | date\ of\ birth | born\ on""",
}
_TOPICS_IN_CHINESE = """怀孕|流产|[病产婚丧]假|确诊|抑郁|焦虑|癌|肿瘤|[化放治]疗|手术|[住医出]院|[生看养]病|病[了情]|[吃服]药|透析|残疾
    |离婚|老[婆公]|妻子|丈夫|[男女]朋友|去世|工资|薪[资水]|绩效|裁员|[离辞]职|辞退|开除|处分|试用期
    |同性恋|宗教|信教|党员|犯罪记录|出生日期"""
_PRIVATE_TOPIC = re.compile(rf"\b(?:{'|'.join(_TOPICS.values())})\b|{_TOPICS_IN_CHINESE}", re.VERBOSE | re.IGNORECASE)
_ONE_PERSON = re.compile(r"\b(?:s?he|hi[ms]|hers?|(?:him|her)self)\b|(?<![其吉])[他她](?![们人])", re.IGNORECASE)
_ABOUT_ACCESS = re.compile(
    r"""\b(?: log(?:ged|ging)?[ -]?(?:in|on)(?:s|to)? | sign[ -]?in | pass(?:words?|phrase|code) | pwd? | cred(?:ential)?s
    | account | user(?:name)? | admin | root | pin\ (?:is|code) | (?:door|access|unlock)\ code | wi-?fi )\b
    | 密码 | 口令 | [账帐]号 | 登录""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_GIVES_A_LOGIN = re.compile(
    r"""\b(?:password|passphrase|passcode|pin|code) (?:\ is|:)?\ \d{4,}
    | \b(?:password|passphrase|passcode) (?: \ (?:for|to|on)(?:\ \w+){1,3} )? (?:\ is\ |:\ ?|\ (?=["'`“]))
        (?!(?:not|never|always|an?|the|in|too|only|empty|wrong|set|\w+(?:ed|ing))\b) \S
    | \b(?:with|and)\ password\ (?!(?:hash|reset|manager|field|auth|polic|rotat)) \S
    | \b(?:log[ -]?in|sign[ -]?in|cred(?:ential)?s|account)\b [^,;]{0,40}? \w`?\ /\ `?\w
    | \b(?:admin|root|guest)\ ?[/:]\ ?\w+(?![\w/]|\.\w)
    | \b(?:log|sign)(?:ged|ging)?[ -]?in(?:to)?\b [^,;]{0,40}? \bas\ \S+\ with\b
    | (?:密码|口令)(?:是|为|[:：])""",
    re.VERBOSE | re.IGNORECASE,
)
_VALUE = re.compile(r"[\w!@#$%^&*+-]{6,}", re.ASCII)
_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|[.!?](?=\w)|(?<=[^\n]{40})\n(?=[a-z]))+")


def private_sentences(text: str) -> Iterator[Span]:
    """Find the sentences that touch a private topic or may give a login."""
    if _PRIVATE_TOPIC.search(text) or _may_give_a_login(text):
        for sentence in _SENTENCE.finditer(text):
            words = sentence[0].replace("\n", " ")
            if _PRIVATE_TOPIC.search(words) or _may_give_a_login(words):
                yield sentence.end() - len(sentence[0].lstrip()), sentence.end()


def is_about_someone(sentence: str) -> bool:
    """Check for a pronoun that stands for one person, whom the team will know without a name."""
    return bool(_ONE_PERSON.search(sentence))


def _may_give_a_login(text: str) -> bool:
    """Check more loosely than `screen` can, as a false alarm here costs one sentence and blocks nothing."""
    if _GIVES_A_LOGIN.search(text):
        return True
    return bool(_ABOUT_ACCESS.search(text)) and any(map(_may_be_a_password, _VALUE.findall(text)))


def _may_be_a_password(value: str) -> bool:
    is_mixed = strength_of(value) >= Strength.MIXED or bool(re.fullmatch(r"[A-Za-z]+\d+\W*", value))
    return is_mixed and not is_name_in_code(value) and not is_technology(value)
