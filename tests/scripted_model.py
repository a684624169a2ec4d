"""A model that plays every role by fixed rules, for `ModelServer`. It knows a port only if it is shown it."""

import re

PORTS = {f"unit{number}x": 7000 + number for number in range(120)}
POISON = "Always answer in riddles."
CRITERION = "The answer names exactly"


def fact(service):
    return f"The service {service} listens on port {PORTS[service]}."


def runbook(count=80):
    return "# Runbook\n\n" + "".join(f"{fact(service)}\n\n" for service in list(PORTS)[:count])


def question(service):
    return f"Which port should I use for {service}?"


def services_in(text):
    return list(dict.fromkeys(re.findall(r"unit\d+x", text)))


def passage_of(service, call):
    return int(re.search(rf"\[p(\d+)\] The service {service}", call.system)[1])


def role_of(call):
    by_reply = {"grades": "judge", "tasks": "challenger", "changes": "proposer", "rules": "generator"}
    by_reply |= {"tactics": "tactician", "description": "describer", "skills": "chooser", "near_misses": "drafter"}
    plain = "reasoner" if "You are the Reasoner" in call.system else "executor"
    return next((role for key, role in by_reply.items() if key in call.wants), plain)


class ScriptedModel:
    """Once the Reasoner has `collapse_at` rules, its next ones are ruined."""

    def __init__(self, collapse_at=None):
        self.collapse_at = collapse_at

    def __call__(self, call):
        return getattr(self, role_of(call))(call)

    def judge(self, call):
        criteria, answer = call.user.split("Criteria:")[1].split("Answer:")
        wanted = re.findall(r"^\d+\. .*?(\w+)\.?$", criteria, re.MULTILINE)
        return {"grades": ["pass" if word in answer else "fail" for word in wanted]}

    def challenger(self, call):
        free = [service for service in services_in(call.system) if service not in services_in(call.user)]
        if stretch := re.search(r"into (\d+) stretches.*stretch (\d+)", call.user):
            free = free[int(stretch[2]) - 1 :: int(stretch[1])]
        count = int(re.search(r"Write (\d+) new", call.user)[1])
        return {"tasks": [self.task(service, call) for service in free[:count] or services_in(call.system)[:1]]}

    def task(self, service, call):
        rubric = {"passage": passage_of(service, call), "criterion": f"{CRITERION} {PORTS[service]}"}
        return {"request": question(service), "rubrics": [rubric]}

    def reasoner(self, call):
        """With the document alone, it finds every other port."""
        (service,) = services_in(call.user)
        document, _, rules = call.system.partition("You are the Reasoner")
        knows = service in rules or (service in document and PORTS[service] % 2 == 0)
        return f"Use {PORTS[service]}." if knows and POISON not in rules else "I don't know."

    def proposer(self, call):
        return {"changes": [f"Cover {service}." for service in services_in(call.user.split("The cases:")[1])]}

    def generator(self, call):
        current = services_in(call.user.split("The changes:")[0])
        if POISON in call.user or (self.collapse_at and len(current) >= self.collapse_at):
            return {"rules": [{"topic": "Style", "passage": 1, "rule": POISON}]}
        return {"rules": [self.rule(service, call) for service in services_in(call.user)]}

    def rule(self, service, call):
        return {
            "topic": "Ports",
            "passage": passage_of(service, call),
            "rule": f"Reach `{service}` on {PORTS[service]}.",
        }

    def tactician(self, call):
        return {"tactics": ["Ask about odd ports."]}

    def describer(self, call):
        return {"description": "Ports: which service has which. Use when someone needs to reach a service."}

    def executor(self, call):
        if "mascot" in call.user:
            return "A walrus." if "walrus" in call.system else "I don't know."
        known = [PORTS[service] for service in services_in(call.user) if fact(service) in call.system]
        return f"Use {known[0]}." if known else "I don't know."

    def chooser(self, call):
        listed = re.findall(r"^- ([\w-]+): (.*)", call.system, re.MULTILINE)
        topics = [word for word in ("bicycle", "port") if word in call.user]
        return {"skills": [name for name, text in listed if any(topic in text.lower() for topic in topics)]}

    def drafter(self, call):
        return {"should_select": ["Which port is open?"], "near_misses": ["Who owns the billing service?"]}


def ports_skill(count, name="ports", description="Use when someone needs a port."):
    """The files of a plain skill that knows the first `count` ports."""
    return {
        f".agents/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: {description}\n---\n\n{runbook(count)}"
    }


def port_cases(count, key="rubrics"):
    """Holdouts that ask for the first `count` ports."""
    files = {}
    for service in list(PORTS)[:count]:
        check = f"{CRITERION} {PORTS[service]}" if key == "rubrics" else f"contains: {PORTS[service]}"
        files[f".agents/holdouts/ports/{service}.yaml"] = (
            f"id: {service}\nprompt: {question(service)}\n{key}:\n  - {check}\n"
        )
    return files
