import json
import runpy
from pathlib import Path

from tests.scripted_model import PORTS, ScriptedModel, question, role_of, runbook, services_in

BENCHMARK = Path(__file__).parents[3] / "benchmarks" / "clbench.py"


def entry(service, rubric):
    turns = [("system", "Be brief."), ("user", runbook(12)), ("assistant", "Noted."), ("user", question(service))]
    messages = [{"role": role, "content": text} for role, text in turns]
    return {"messages": messages, "rubrics": [rubric], "metadata": {"task_id": service, "context_category": "Ports"}}


def test_tasks_are_scored_with_and_without_rules(model_server, tmp_path, monkeypatch, capsys):
    entries = [entry("unit1x", "Official: 7001"), entry("unit11x", {"rubric_criteria": "Official: 7011"})]
    (tmp_path / "tasks.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in entries))

    def script(call):
        if not call.system.startswith("Be brief."):
            return ScriptedModel()(call)
        (service,) = services_in(call.body["messages"][-1]["content"])
        return f"Use {PORTS[service]}." if service in call.system else "I don't know."

    model_server.script = script
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["clbench.py", "tasks.jsonl", "--rounds", "1"])
    runpy.run_path(str(BENCHMARK), run_name="__main__")
    assert "All: 2 tasks, 0.0% without, 50.0% with; inconclusive" in capsys.readouterr().out
    assert not any("Official" in call.text for call in model_server.calls if role_of(call) != "judge")
