"""Topics that are private when they are about a person: health, family, standing at work, and identity."""

import re

# Words that software has borrowed, such as health, diagnosis, recovery, parent and child, count only with an owner.
_TOPICS = {
    "health": r"""(?=\w{7})\w*(?:therap(?:y|ies|ists?)|itis|ectomy|oscopy|aemia|plegi[ac]|ologists?)
        | psych(?:i|o[^p])\w+ | chemo | dialysis | surger(?:y|ies) | transplant | hospital\w* | clinic | hospice
        | rehab\w* | doctor'?s | dentist | medication\w* | meds | antidepressants? | insulin
        | illness\w* | diseases? | disorders? | syndrome
        | sick\w* | unwell | (?:is|was|fell|been)\ ill(?!-) | injur\w+ | concussion | covid\w* | flu | fever | allerg\w+
        | cancer | tumou?rs? | leukemia | diabet\w+ | asthma\w* | epilep\w+ | seizures? | migraines? | insomnia | hiv
        | (?:heart|panic)\ attacks? | a\ stroke | (?:back|chronic)\ pain | depress(?:ed|ion) | anxiety | burn[t\ -]*out
        | burned\ out | mental\ health | suicid\w+ | adhd | autis\w+ | bipolar | ptsd | ocd | dyslex\w+ | schizo\w+
        | disabilit\w+ | wheelchair | deaf | hard\ of\ hearing | alcoholi\w+ | addict\w* | sober | drunk
        | pregnan\w+ | miscarriage | abortion | ivf | fertility | menopaus\w+ | diagnosed\ with
        | (?:medical|health)\ (?:leave|reasons?|conditions?|appointments?|treatments?)
        | (?:my|their|\w++['’]s)\ (?:health|diagnosis|treatments?|recovery|appointments?)""",
    "family": r"""wife | husband | spouse | [bg]\w+friend | fianc[ée]e? | divorc\w+ | custody | funeral | bereave\w+
        | passed\ away | (?:maternity|paternity|parental|compassionate)\ leave | on\ leave
        | (?:my|their|\w++['’]s)\ (?:mother|father|mom|mum|dad|son|daughter|kids?|baby|brother|sister|partner)""",
    "work": r"""salar(?:y|ies) | pay\ (?:rise|raise|cut) | severance | (?:performance|improvement)\ (?:plan|review)s?
        | on\ a\ pip | probation | disciplinary | harass\w+ | underperform\w+ | (?:getting|got|being)\ fired | laid\ off
        | layoffs? | resign\w+ | demot(?:ed|ion) | notice\ period | leaving\ the\ company | (?-i:HR)""",
    "identity": r"""gay | lesbian | bisexual | transgender | queer | muslim | jewish | catholic | hindu | buddhist
        | sikh | atheist | is\ (?:a\ )?christian | religio\w+ | ramadan | sabbath | church | mosque | synagogue
        | ethnicity | republican | democrat | visa\ status | immigra\w+ | asylum | criminal\ record | arrested | prison
        | bankrupt\w* | date\ of\ birth | born\ on""",
}
_TOPICS_IN_CHINESE = """怀孕|流产|[病产婚丧]假|确诊|抑郁|焦虑|癌|肿瘤|[化放治]疗|手术|[住医出]院
    |[生看养]病|病[了情]|[吃服]药|透析|残疾|离婚|老[婆公]|妻子|丈夫|[男女]朋友|去世
    |工资|薪[资水]|绩效|裁员|[离辞]职|辞退|开除|处分|试用期
    |同性恋|宗教|信教|党员|犯罪记录|出生日期"""
# The look-aheads spare most places the hundreds of alternatives.
PRIVATE_TOPIC = re.compile(
    rf"\b(?=[a-z]{{2}}|a\ )(?:{'|'.join(_TOPICS.values())})\b | (?=[一-鿿])(?:{_TOPICS_IN_CHINESE})",
    re.VERBOSE | re.IGNORECASE,
)
