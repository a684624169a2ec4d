"""Other people's names and lives, and logins, in a person's own words."""

import json

import pytest

from skillctl.learn.advice.privacy import Roster, redact_personal
from skillctl.learn.person.advice import advice_in
from skillctl.learn.person.store import Trace
from tests.learn.person.test_build import ADVICE, CANDIDATE, chat, rule, rules

PRIVATE = [
    "Never let Oluwaseun Adeyemi near the billing code.",
    "Always get Thandeka to sign off on schema changes.",
    "Xiaoming should never merge without a second review.",
    "Mark should never merge without a second review.",
    "Grace Park must approve every migration.",
    "Always double-check O'Brien's migrations.",
    "Never rely on McAllister for estimates.",
    "never assign hotfixes to dmitri",
    "never let bob deploy alone",
    "always ping zhenya before a release",
    "Always send release notes to Łukasz first.",
    "Never merge for Наталья without tests.",
    "Never give the pager to Hope in winter.",
    "Never ask Ruby for a quick review.",
    "@author always breaks the build on Fridays.",
    "Always review her pull requests twice.",
    "Never page the lead during dialysis.",
    "Never book the designer early, because of the arthritis.",
    "Never give deadlines to the intern who is on probation.",
    "Always cover for the lead after their father died.",
    "Always move standup when the architect has physio.",
    "never take estimates from tobiah at face value",
    "Always use deploy:Wint3rIsHere for the registry.",
    "Always test with admin / hunter2 on staging.",
    "Always use the demo login qa / sunshine for smoke tests.",
    "Always log in as root with toor on the lab machines.",
    "Always lock the tablet, the passcode is 482913.",
    "Always use the guest network, the password is bluebanana.",
    "不要让王建国在周五上线。",
    "发布前一定要先问小李。",
    "张伟最近状态不好，不要安排值班。",
    "不要在同事化疗期间安排值班。",
]
TECHNICAL = [
    "Mark flaky tests before you merge, never after.",
    "Always run Postgres migrations in a transaction.",
    "Never deploy to Kubernetes on Fridays.",
    "Prefer Ruby for small scripts.",
    "Always close the Frobnicator client.",
    "Always return a Result from GraphQL resolvers.",
    "Never catch `Throwable` in a handler.",
    "Always add a health check to the parent process.",
    "Never hash a user password with sha256.",
    "Never let settings drift between environments.",
    "Always keep the page size under 100.",
    "不要让程序在高并发时崩溃。",
    "一定要给其他任务加超时。",
]


def advice(text):
    return [item.text for item in advice_in(Trace("s-1", "person-1", "slack", text))]


@pytest.mark.parametrize("sentence", PRIVATE)
def test_a_private_sentence_is_no_advice_whether_or_not_its_trace_was_redacted(sentence):
    assert advice(sentence) == advice(redact_personal(sentence, Roster.of((), ())).text) == []


@pytest.mark.parametrize("sentence", TECHNICAL)
def test_technical_advice_stays_whole(sentence):
    assert advice(redact_personal(sentence, Roster.of((), ())).text) == [sentence]


@pytest.mark.parametrize("address", ["Thandeka, ", "@author ", "@author @other: "])
def test_advice_outlives_the_name_of_the_one_who_gets_it(address):
    assert advice(redact_personal(f"{address}never log tokens.", Roster.of((), ())).text) == ["Never log tokens."]


def test_they_are_not_stored_or_sent_and_a_model_cant_bring_them_in(repo, tmp_path, skillctl, collect, model_server):
    model_server.script = lambda call: {"rules": [rule(call, text) for text in (ADVICE, *PRIVATE)]}
    collect(chat(tmp_path, ADVICE, *PRIVATE))
    assert skillctl("person", "build", "api-review").code == 0
    assert [line.partition(" (")[0] for line in rules(repo)] == [f"- {ADVICE}"]
    directories = (CANDIDATE, ".agents/.local/people")
    stored = [
        file.read_text() for directory in directories for file in (repo.root / directory).rglob("*") if file.is_file()
    ]
    everything = json.dumps([stored, [call.text for call in model_server.calls]], ensure_ascii=False)
    details = ("Adeyemi", "Thandeka", "dmitri", "dialysis", "hunter2", "bluebanana", "王建国", "化疗")
    assert [detail for detail in details if detail in everything] == []
