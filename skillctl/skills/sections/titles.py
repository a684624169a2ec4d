"""The nine roles, and what a heading says about the role of the text below it."""

import re
from functools import lru_cache
from typing import Literal, get_args

Role = Literal["intent", "trigger", "input", "precondition", "operation", "resource", "failure", "verifier", "output"]
ROLES: tuple[Role, ...] = get_args(Role)

_NUMBERING = re.compile(
    r"^(?:(?:step|phase|stage|section|part) \w{1,3}\b|第.{1,3}[步章节]|步骤|[一二三四五六七八九十]+、)?[\W\d]*"
)
_STEP = re.compile(r"\W{0,4}(?:(?:step|phase|stage|workflow|use case) \d|第.{1,3}步|步骤 ?[\d一二三四五六七八九]|阶段)")
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]|\W+$")

# The first role with a matching cue wins. `^` and `$` are the ends of the title without numbering or asides.
_CUES: dict[Role, tuple[str, ...]] = {
    "trigger": (
        r"when (not )?to (use|apply|activate|invoke|trigger|run|reach)|when (this|the) skill",
        r"use (this skill |it )?when",
        r"^(skill |example )?(trigger|activation)s?( phrases| conditions| words| keywords| examples)?$|^use cases$",
        r"^(do not|don't) use (for|this)|何时|触发|适用(场景|范围|于)|使用(场景|时机)",
    ),
    "failure": (
        r"troubleshoot\w*|pitfalls?|gotchas?|mistakes|anti-?patterns?|red flags|failure (modes?|handling|recovery)",
        r"^(failure|repairs?)$",
        r"(common|known|frequent)( \w+)? (issues|errors|problems|failures|bottlenecks)|edge cases|rationalizations",
        r"error (handling|recovery|codes?|reference|messages)|handl\w+ (\w+ )?(errors|failures)|(failures|errors)$",
        r"^(issue|problem|error|symptom)( \d+)?:|^(if|when) .{0,60}(fails?|missing|wrong|stuck)|^debugging( tips)?$",
        r"^(rollback|roll back|recovery|fallbacks?)( plan| procedures?| strateg\w+| steps)?$|^on (failure|error)",
        r"失败|故障|排错|排查|错误|异常|回滚|常见问题|陷阱|踩坑",
    ),
    "verifier": (
        r"^(final |post-\w+ |self-|output |quality )?(verification|validation|checks?)( steps| checks| and \w+)?$",
        r"^(verify|validate|self-check|confirm (the|that|success))|checklist$|^checklist (before|for)",
        r"(success|acceptance|completion|exit|done) criteria|definition of done|done when|smoke test|sanity checks?",
        r"quality (gates?|checks?|bar|assurance)|^(test|testing) (the|your) |^before (you )?(finish|deliver|submit)\w*",
        r"^(\w+:? )?verification (function|script|commands?|steps|strateg\w+|approach)|^run (the )?tests$|验证",
        r"^(verifiers?|validators?|post-?conditions?)$",
        r"校验|验收|自检|检查(清单|结果)|核对",
    ),
    "precondition": (
        r"pre-?requisites?|pre-?conditions?|pre-?flight|^before (you|starting|running|\w+ing)|guardrails?",
        r"approval gates?|^(guards?|prohibitions?)$",
        r"^((system|project|technical|environment|software|key|core|general) )?requirements$|^(\w+ )?dependencies$",
        r"^(\w+ )?(installation|install)( (and|&) \w+| \w+)?$|^(\w+[ -]){0,2}set-?up( (and|&) \w+)?$|^authentication$",
        r"^((the|core|key|hard|golden|critical|important|operating|ground|security|safety|general|strict|final) )*"
        r"(rules?|constraints|restrictions|boundaries)$|^rule \d|^\w+ (rules?|constraints)$|^(the )?gates?$",
        r"^(\w+ ){0,2}polic(y|ies)$|^important( notes)?$",
        r"non-negotiables?|iron law|^safety( \w+)?$|^remember$",
        r"what not to do|^(don['’]?ts?|do not|never|must not|forbidden|prohibit\w+|warnings?|cautions?)$|^never",
        r"^required (setup|credentials|tools|permissions|access)|credentials?( \w+)?$|^permissions$",
        r"^critical( notes)?$",
        r"前置|前提|禁止|禁忌|约束|限制|红线|边界|准备|依赖|安装|环境要求|注意事项|规则|铁律",
    ),
    "input": (
        r"^((required|optional|user|expected|key) )?inputs?( (requirements|format|parameters|data|files?|and \w+))?$",
        r"^(\w+ )?(parameters|arguments|flags)$|^parameter \w+$|^options$|^(configuration|input) variables$",
        r"what i need|what you (provide|need to provide)|information (needed|to gather|required)|context template",
        r"required (information|context)|^(gather|collect) inputs?$|输入|参数|所需信息",
    ),
    "output": (
        r"^((required|expected|final|example|sample) )?(outputs?|deliverables?)(?! (parsers?|validation|handling))",
        r"(output|response|report|brief|document|summary|prd|spec|specification|answer) (format|structure|template)s?",
        r"outputs?$|what .{0,20}(produces|you get)|^(present|deliver) |presentation guidelines",
        r"^return (values?|format)",
        r"输出|产出|交付|返回(值|格式|结果)|回复格式",
    ),
    "intent": (
        r"^intent$",
        r"^(skill )?(overview|introduction|purpose|goals?|objectives?|mission|summary|description|scope|background)$",
        r"^((your|current|primary) )?(role|identity|persona|problem|directive)$|^about|^why (this|it)|^what is ",
        r"^what (this|it)( skill)? (does|is|provides)|^(概述|概览|简介|介绍|目标|目的|背景|角色|身份|职责(范围)?)$",
    ),
    "resource": (
        r"^(\w+ ){0,2}(references?|resources?|links|documentation)( \w+)?$|^related|^see also|further reading|^assets",
        r"^(\w+ )?(tips|notes|concepts|principles|limitations|glossary|terminology)$",
        r"^(\w+ )?best practices( summary)?$",
        r"^do['’]?s$|other skills|^next steps$|worked examples|cheat ?sheet|^license$|参考|资源|资料|术语|概念",
        r"知识|相关",
    ),
    "operation": (
        r"(steps|workflows?|process|procedure|instructions?|usage|pipeline|flow)$|quick ?start|getting started",
        r"^(operations?|actions?)$",
        r"^how to |^what to do$|^(your )?task$|^step-by-step|^if connectors|步骤|流程|用法|使用方法|操作|快速开始",
    ),
}
# Chinese has no word boundaries, so they are asked of Latin letters only.
_PATTERNS = {role: re.compile(rf"(?<![a-z])(?:{'|'.join(cues)})(?:(?![a-z])|(?<= ))") for role, cues in _CUES.items()}


@lru_cache(maxsize=16384)
def title_role(title: str) -> Role | None:
    bare = _ASIDE.sub("", _NUMBERING.sub("", title[:100].lower(), count=1))
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(bare)), None)


def names_a_role(title: str) -> bool:
    """Whether a file's first heading is a role, as "Instructions" is, and not a name, as "Fix Build Errors" is."""
    is_short = len(title.split()) <= 2 and (title.isascii() or len(title) <= 4)
    return is_short and title_role(title) is not None


def is_step(title: str) -> bool:
    """Whether a heading names one step of a sequence, as "Step 2: Deploy" does."""
    return _STEP.match(title.lower()) is not None
