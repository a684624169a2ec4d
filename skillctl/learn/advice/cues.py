"""The wordings, in English and Chinese, by which advice is known without a model."""

import re


def cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


# A commit message describes one change, where "use X" and "it should never be NULL" are no advice. Only these are.
PRINCIPLE = cue(
    r"""^(?:please\ )? (?:always|never)\ (?!mind|\w+s\b)[a-z]
    | ^(?:(?:in|when|for|as)\ [^,]{3,40},\ )? it(?:'s|\ is)\ (?:generally\ |usually\ |always\ |considered\ )? (?:an?\ )?
        (?: (?:good|bad|best)\ (?:practice|habit|idea) | better | safer )\ (?:not\ )? to\ (?!be\b|see\b) (?:\S+\ ){2}
    | ^(?:(?:in\ general|as\ a\ rule|normally|generally),?\ )? (?:we|you)\ (?:(?:generally|usually|typically|would)\ )?
        (?: prefer | try\ (?:hard\ )?to\ avoid | discourage | (?<=ly\ )avoid
          | should\ (?:avoid|prefer|(?:always|never|generally)(?!\ (?:see|be|have|need|get|end|find)\b)) ) \b
    | ^(?:in\ general|as\ a\ rule),?\ (?:\S+\ ){1,5} should\b
    | ^every\ (?:\w+\ ){1,3} (?:must|needs|should)\b
    | ^(?!assuming)\w+ing\ .*\ is\ (?:\w+\ )? (?:an?\ )?
        (?:bad\ (?:practice|habit|idea)|anti-?pattern|error-prone|dangerous)\b
    | ^our\ (?:usual\ |coding\ )? (?:style|convention|guidelines?|practice)\b
        .* \b(?:is\ to|says?|states?|recommends?)\b
    | \b (?:is|are)\ (?:discouraged|frowned\ upon|bad\ style|a\ code\ smell)\b
    | \b rule\ of\ thumb\b | \b lesson\ (?:is|learn)
    | 一定要|务必|永远不|千万|绝不|一律|原则上|教训"""
)
RULE_IN_CONVERSATION = cue(
    r"""(?:^|[,;:]\ ) (?:please\ )? (?:always|never|prefer)\ (?!mind) | \b (?:should|must|I|we)\ (?:always|never)\b
    | \b I\ (?:own|maintain)\b | \b I(?:'m|\ am)\ responsible\b | 必须|禁止|我负责"""
)
# In a commit's body these may still be about that one change, unless another commit says the same.
RULE_IN_COMMIT = cue(
    r"""^(?:prefer|avoid|don't|do\ not|make\ sure|remember\ to)\ | \b(?:should|must)\ (?:always|never)\b
    | ^(?:all|each)\ .*\b(?:should|must)\b | 必须|禁止|不要|应该|应当"""
)
VERBS = r"""use | add | keep | check | handle | log | write | set | ask | run | test | validate | return | wrap | close
    | include | document | extract | split | rename | remove | delete | drop | move | replace | pin | catch | raise
    | pass | put | name | make | ensure | verify | guard | escape | saniti[sz]e | cover | parameteri[sz]e | paginate
    | retry | reuse | mock | limit | store | explain | measure | squash | update | cache | batch | inline | declare
    | define | fail | treat | favou?r | stick\ to | break | release"""
REQUEST = cue(
    rf"""^(?: every | (?:can|could|would)\ (?:you|we) )\b
    | (?:^|[;:]\ |^I(?:'d|\ would)\ ) (?:{VERBS})
        \ (?!(?:is|are|was|were|has|looks?|fail(?:s|ed)|done|sense|it|me|us)\b)
    | (?:^|[;:]\ ) (?: avoid | don't | do\ not | remember\ to | be\ sure | consider | let's )\b
    | ,\ (?:so\ )?use\b
    | \b (?: should(?:n't)? | must | (?<=\w\ )(?<!I\ )(?<!no\ )needs?(?=\ \w) | ought\ to | better\ to | prefer | please
           | make\ sure | I'd\ rather | (?<!I\ )ha(?:s|ve)\ to\ (?:be|have) | (?:is|are)\ (?:required|mandatory)
           | I(?:'d|\ would)?\ (?:suggest|recommend) | in\ my\ experience
           | (?:I|we)\ (?:don't|do\ not|won't|can't)\ (?:approve|accept|allow|merge|ship) ) \b
    | 应该|应当|建议|不要|不能|不许|不允许|避免|尽量|最好|记得|需要|确保|注意|统一[用使]|改[成用为]|抽[成个取出]
    | (?<![只主重不想快就])要(?![是么不求的了我你])[一-鿿]{{2}} | (?:^|[，,])(?:[加补](?:个|上|一下)|先.+再)
    | 得[加用补]|前先
    | (?<![特区级分识类个])别(?![人的处名]) | (?<![申邀])请(?![求假])"""
)
# A fault that a reviewer names without saying what to do.
COMPLAINT = cue(
    r"""^(?:no|needs?|why\ (?:no|not|is|isn't|are)|where(?:'s|\ is|\ are)\ the|what\ (?:if|happens|about)|too)\b
    | \b(?: missing | lacks? | hard-?coded | magic\ numbers? | bare\ except | swallow\w+ | leaks? | unused | untested
          | unbounded | unchecked | unhandled | duplicated? | race\ condition | injection | n\+1 | has\ no )\b
    | 缺少|缺了|漏了|没有?[加写做处校考]|魔法数字|硬编码|写死|泄漏|重复代码"""
)
SMALL_TALK = cue(
    r"""\b(?: lunch | dinner | coffee | weekend | birthday | tomorrow | today | tonight | lgtm | thanks | thank\ you
           | no\ (?:problem|worries|idea|rush|objections?) | looks?\ (?:good|great|fine) | (?:good|nice)\ (?:catch|work)
           | take\ (?:a|another)\ look | let\ me\ know )\b
    | 吃饭|周末|明天|今天|谢谢|辛苦|没问题"""
)
# Out of its conversation, a sentence that points at something else says nothing.
POINTS_ELSEWHERE = cue(
    r"""^(?:it(?!(?:'s|\ is)\ (?:\w+\ ){1,5}to\b)|they|that|which|both|either|otherwise|then|instead|same|even)\b
    | \b(?:this|these|those|here|above|below|now|anymore|latter|former|previous|anyway|(?:do|does|doing)\ (?:so|that))\b
    | \bthat\ (?:case|way|one)\b | \bthat[.,]
    | [:：]$ | \[\d\] | \(\d\) | \b[0-9a-f]{7,40}\b | https?:// | 上面|下面|那个|这样|那样"""
)
OBJECT_ELSEWHERE = cue(
    r"""\b(?:to|always|never|avoid|prefer)\ (?: (?:\w+\ ){0,3} (?:it|them|one) | (?:\w+\ )?the )\b
    | \b(?:such|also|again|step\ \d|get\ into)\b"""
)
