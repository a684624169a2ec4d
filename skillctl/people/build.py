"""`person build`: from the collected traces to a candidate, and its local proof."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillctl.base.errors import SkillctlError
from skillctl.base.findings import Exit
from skillctl.base.progress import Progress, silent
from skillctl.base.templates import fill
from skillctl.base.text import counted
from skillctl.evals.harness import Harness
from skillctl.lifecycle.candidate import Candidate
from skillctl.lifecycle.candidates import current_skill, save_candidate
from skillctl.llm.client import Model
from skillctl.llm.connect import optional_model
from skillctl.outside.project import Project
from skillctl.people import store
from skillctl.people.advice import advice_in
from skillctl.people.analysis import Analysis, analyse
from skillctl.people.consent import require_unexpired
from skillctl.people.grouping import group_advice
from skillctl.people.manner import habits
from skillctl.people.proof import Proof, keep_back, prove, save_cases
from skillctl.people.render import render
from skillctl.people.rules import WORK_SECTIONS, Rule
from skillctl.people.store import Dossier, Trace
from skillctl.skills.presets import Preset, is_person

_EXTRACTED = "No model was used: these are the person's own sentences of advice, extracted and grouped by their words."
_ANALYSED = "A model drew these rules from the person's own words, and each was checked against the traces it cites."


class TooLittle(SkillctlError):
    code = Exit.EVIDENCE_POOR


@dataclass(frozen=True)
class Built:
    candidate: Candidate
    preset: Preset
    method: str
    traces: int
    rules: Sequence[Rule]
    dropped: Counter[str]
    cases: int
    model: Model | None
    proof: Proof | None = None


def build(
    project: Project,
    name: str,
    *,
    allow_remote_model: bool = False,
    progress: Progress = silent,
    announce: Callable[[str], None] = lambda _: None,
) -> Built:
    dossier = store.require_dossier(project, name)
    require_unexpired(name, dossier)
    _require_own_name(project, name)
    model = optional_model(project, f"person build {name}")
    is_private = dossier.preset is Preset.RELATIONSHIP
    if model and is_private and not allow_remote_model and not model.config.is_on_this_machine:
        announce(f"Nothing is sent to {model.config.endpoint}: a relationship takes --allow-remote-model for that.")
        model = None

    traces = list(store.read_traces(project, name))
    training, cases = (traces, []) if is_private else keep_back(project, name, traces)
    analysis = analyse(model, training, dossier, progress, announce) if model else _extract(training, dossier)
    if not analysis.rules or not (is_private or any(rule.section in WORK_SECTIONS for rule in analysis.rules)):
        raise TooLittle(
            f"found no advice that a trace supports in {counted(len(training), 'trace')}; nothing was written",
            "Collect reviews or design notes too." + ("" if model else " A model finds more: set SKILLCTL_MODEL."),
        )

    method = _ANALYSED if model else _EXTRACTED
    with project.locked():
        skill = render(name, current_skill(project, name), analysis.rules, traces, dossier, method)

        def save(proof: Proof | None) -> Candidate:
            note = f"Built from {counted(len(training), 'trace')}"
            report = _report(dossier, method, proof)
            return save_candidate(project, name, skill, made_by="person", note=note, report=report, redo=True)

        # Saved before the proof too, so that an outage there loses nothing.
        built = Built(
            save(None), dossier.preset, method, len(training), analysis.rules, analysis.dropped, len(cases), model
        )
        save_cases(project, name, cases)
        if model is None or not cases or built.candidate.skill is None:
            return built
        proof = prove(replace(Harness.of(model, progress=progress), announce=announce), cases, built.candidate.skill)
        return replace(built, candidate=save(proof), proof=proof)


def _require_own_name(project: Project, name: str) -> None:
    skill = current_skill(project, name)
    if skill and not is_person(skill):
        raise SkillctlError(f"{name} is a skill that wasn't drawn from a person", "Collect under another name.")


def _extract(traces: Sequence[Trace], dossier: Dossier) -> Analysis:
    mental_models = dossier.preset is Preset.PUBLIC_FIGURE
    advice = (item for trace in traces for item in advice_in(trace, mental_models=mental_models))
    return Analysis([*group_advice(advice), *habits(traces)])


def _report(dossier: Dossier, method: str, proof: Proof | None) -> str:
    facts = f"Preset: {dossier.preset}. The traces are private; `meta.json` records their scope"
    if dossier.preset is Preset.COLLEAGUE:
        facts += f", the consent of {counted(len(dossier.people), 'person', 'people')}, and retention"
        facts += f" until {dossier.retain_until}"
    result = proof.as_markdown() if proof else "Whether it raises what the person would raise is untested."
    return fill(__package__, "templates/report.md", method=method, facts=f"{facts}.", proof=result)
