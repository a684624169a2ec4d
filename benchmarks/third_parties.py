"""What `person` leaves out for other people's sake, and how much advice that costs.

python benchmarks/third_parties.py private          made-up private sentences that would still be published
python benchmarks/third_parties.py reviews DIR   advice that is left out, in `_reviewers/` of awesome-reviewers
"""

import json
import sys
from pathlib import Path
from unittest.mock import patch

from skillctl.learn.advice.privacy import Roster, may_be_published, redact_personal
from skillctl.learn.person.advice import advice_in
from skillctl.learn.person.store import Trace

# Model-written once the rules were done.
PRIVATE = (
    "Never leave Anselm alone with a customer escalation.",
    "Always include Farida Haddad in pricing decisions.",
    "Never accept a patch from Kenji without a test.",
    "Always rebase on top of Sue's branch.",
    "Ioana must never be given weekend shifts.",
    "Bill needs a second reviewer on everything.",
    "Never share roadmaps with de Vries.",
    "Always bill Mrs Achterberg by post.",
    "Never put TK in front of a client.",
    "Always get a nod from River before a launch.",
    "never hand the keys to mehmet",
    "always loop in tendai for anything about tax",
    "never merge what olek writes after six",
    "Always thank Søren Kjær in the notes.",
    "Never discuss budgets near R. Castellano.",
    "Never call Pieter in the morning, he is on sleeping pills.",
    "Always keep meetings short for our analyst, who has tinnitus.",
    "Never push the intern while the eviction is going on.",
    "Always plan around Mei's radiotherapy.",
    "Never give night shifts to the one with the bad heart.",
    "Always allow for my daughter's school run.",
    "Never tell the team that the designer is being let go.",
    "Always double-check whatever she estimates.",
    "Always use ci / Gr33nBuild for the mirror.",
    "Always log in to the demo as alice with wonderland.",
    "Never rotate the kiosk password, it is marmalade.",
    "Always unlock the test phone with 246810.",
    "Always use the password Harbour2029 on staging.",
    "不要让赵敏单独处理线上事故。",
    "上线前一定要通知孙浩然。",
    "不要催老周，他最近在住院。",
    "演示环境一定要用账号 demo 密码 demo2029。",
)
_LONGEST_COMMENT = 600


def private() -> None:
    published = [text for text in PRIVATE if may_be_published(redact_personal(text, Roster.of((), ())).text)]
    print(*published, f"left out {len(PRIVATE) - len(published)} of {len(PRIVATE)}", sep="\n")


def reviews(directory: Path) -> None:
    threads = (thread for file in directory.glob("*.json") for thread in json.loads(file.read_bytes()))
    comments = {comment["comment_body"] for thread in threads for comment in thread["discussion_comments"]}
    traces = [Trace("s-1", "person-1", "reviews", text) for text in comments if len(text) < _LONGEST_COMMENT]
    with patch("skillctl.learn.person.advice.may_be_published", return_value=True):
        advice = [item.text for trace in traces for item in advice_in(trace)]
    left_out = sum(not may_be_published(text) for text in advice)
    print(f"left out {left_out} of {len(advice)} sentences of advice, in {len(traces)} comments")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["private"]:
            private()
        case ["reviews", directory]:
            reviews(Path(directory))
        case _:
            sys.exit(__doc__)
