"""What `doctor` says of a host is what the host sends to its model."""

import json
import re

import pytest

from tests.hosts.drivers import DRIVERS

PLAIN = "name: @\ndescription: Does a thing."
HEADERS = {
    "plain": PLAIN,
    "plain/sub/z-inside": PLAIN,
    "group/z-nested": PLAIN,
    "no-name": "description: Does a thing.",
    "no-description": "name: @",
    "empty-description": 'name: @\ndescription: ""',
    "other-name": "name: z-renamed\ndescription: Does a thing.",
    "m" * 62: PLAIN,
    "n" * 63: PLAIN,
    "colon": "name: @\ndescription: Use when: asked.",
    "colon-last": "name: @\ndescription: Use when:",
    "colon-wrapped": "name: @\ndescription: Use when: asked,\n  and more.",
    "colon-nested": f"{PLAIN}\nmetadata:\n  note: a: b",
    "backtick": "name: @\ndescription: `make` does it.",
    "bold": "name: @\ndescription: **Always** do it.",
    "half-quoted": 'name: @\ndescription: "Do" it.',
    "list": "name: @\ndescription: [a, b]",
    "number": "name: @\ndescription: 12",
    "brackets": f"{PLAIN}\nargument-hint: [a] [b]",
    "unclosed-metadata": f"{PLAIN}\nmetadata: [unclosed",
    "text-metadata": f"{PLAIN}\nmetadata: text",
    "tab": f"{PLAIN}\nmetadata:\n\ta: b",
    "two-descriptions": f"{PLAIN}\ndescription: Again.",
    "two-licenses": f"{PLAIN}\nlicense: MIT\nlicense: ISC",
    "manual": f"{PLAIN}\ndisable-model-invocation: true",
    "some-paths": f"{PLAIN}\npaths: '*.rs'",
    "all-paths": f"{PLAIN}\npaths: '**'",
    "explicit": PLAIN,
}
HIDDEN = {"claude-code": {"z-manual", "z-some-paths"}, "codex": {"z-explicit"}, "gemini": set(), "opencode": set()}


def skill(directory, header=PLAIN, above=".agents/skills", edit=lambda text: text):
    text = f"---\n{header.replace('@', directory.rpartition('/')[2])}\n---\n\nDo it.\n"
    return {f"{above}/{directory}/SKILL.md": edit(text)}


def link_for_claude_code(directory):
    (directory / ".claude").mkdir()
    (directory / ".claude/skills").symlink_to("../.agents/skills")


def doctor(skillctl, host):
    return next(
        one for one in skillctl("doctor", "--offline", "--format", "json").json["hosts"] if one["host"] == host.id
    )


def listed(machine, host, directory):
    return set(re.findall(r"(?:\\n- |<name>)(\.?z-[a-z-]+)", machine.ask(host, directory, "Hello").requests[0]))


def test_doctor_knows_which_odd_skills_a_host_lists(machine, host, repo, skillctl, monkeypatch):
    for name, header in HEADERS.items():
        repo.write(skill(f"z-{name}", header))
    repo.write(
        skill(".z-dot")
        | skill("z-bom", edit=lambda text: f"\ufeff{text}")
        | skill("z-crlf", edit=lambda text: text.replace("\n", "\r\n"))
        | skill("z-blank-first", edit=lambda text: f"\n{text}")
        | skill("z-unclosed", edit=lambda text: text.replace("\n---", ""))
        | skill("z-bare", edit=lambda _: "Do it.\n")
        | {".agents/skills/z-explicit/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"}
    )
    link_for_claude_code(repo.root)
    said = doctor(skillctl, host)
    assert {one["name"] for one in said["skills"]} == listed(machine, host, repo.root)
    assert {one["name"] for one in said["hidden"]} == HIDDEN[host.id]

    repo.write(skill("z-above", above="a/.agents/skills") | {"a/b/main.py": ""})
    link_for_claude_code(repo.root / "a")
    monkeypatch.chdir(repo.root / "a/b")
    seen = {one["name"] for one in doctor(skillctl, host)["skills"] if one["scope"] == "project"}
    assert seen == listed(machine, host, repo.root / "a/b") - {"z-above"}


@pytest.mark.parametrize(("name", "count", "sign"), [("claude-code", 150, "Does a thing"), ("codex", 500, "(file:")])
def test_doctor_knows_how_many_skills_fit_a_listing(machine, repo, skillctl, name, count, sign):
    for number in range(count):
        repo.write(skill(f"z-team-skill-{number:03}", f"{PLAIN} {'It does it well. ' * 30}"))
    link_for_claude_code(repo.root)
    request = json.dumps(json.loads(machine.ask(DRIVERS[name], repo.root, "Hello").requests[0]))
    whole = len(re.findall(rf"- z-team-skill-\d+: {re.escape(sign)}", request))
    listing = doctor(skillctl, DRIVERS[name])["listing"]
    # Claude Code names the rest without their descriptions, which takes room too.
    rest = (count - whole) * len("- z-team-skill-000\n") if name == "claude-code" else 0
    assert whole < count
    assert whole * listing["characters"] / count + rest == pytest.approx(listing["budget"], rel=0.06)
