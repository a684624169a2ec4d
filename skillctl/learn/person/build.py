"""`person build`: from the collected traces to a candidate, and its local proof."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillctl._core.errors import SkillctlError
from skillctl._core.findings import Exit
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl._core.templates import fill
from skillctl._core.text import counted
from skillctl.evals.harness import Harness
from skillctl.learn.person import store
from skillctl.learn.person.advice import advice_in, habits
from skillctl.learn.person.analysis import PersonAnalysis, analyse
from skillctl.learn.person.consent import require_unexpired
from skillctl.learn.person.grouping import group_advice
from skillctl.learn.person.proof import PersonProof, prove, save_cases, split_holdouts
from skillctl.learn.person.render import render
from skillctl.learn.person.rules import WORK_SECTIONS, PersonRule
from skillctl.learn.person.store import Dossier, Trace
from skillctl.model.client import Model
from skillctl.model.connect import optional_model
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import current_skill, save_candidate
from skillctl.skills.person_policy import Preset, is_person

_EXTRACTED = "No model was used: these are the person's own sentences of advice, extracted and grouped by their words."
_ANALYSED = "A model drew these rules from the person's own words, and each was checked against the traces it cites."


class NotEnoughEvidence(SkillctlError):
    code = Exit.EVIDENCE_POOR


@dataclass(frozen=True)
class BuildResult:
    candidate: Candidate
    preset: Preset
    method: str
    traces: int
    rules: Sequence[PersonRule]
    dropped: Counter[str]
    cases: int
    model: Model | None
    proof: PersonProof | None = None


def build(
    project: Project,
    name: str,
    *,
    allow_remote_model: bool = False,
    progress: Progress = silent,
    announce: Callable[[str], None] = lambda _: None,
) -> BuildResult:
    dossier = store.require_dossier(project, name)
    require_unexpired(name, dossier)
    _require_own_name(project, name)
    model = optional_model(project, f"person build {name}")
    is_private = dossier.preset is Preset.RELATIONSHIP
    if model and is_private and not allow_remote_model and not model.config.is_on_this_machine:
        announce(f"Nothing is sent to {model.config.endpoint}: a relationship takes --allow-remote-model for that.")
        model = None

    traces = list(store.read_traces(project, name))
    training, cases = (traces, []) if is_private else split_holdouts(project, name, traces)
    analysis = analyse(model, training, dossier, progress, announce) if model else _extract(training, dossier)
    if not analysis.rules or not (is_private or any(rule.section in WORK_SECTIONS for rule in analysis.rules)):
        raise NotEnoughEvidence(
            f"found no advice that a trace supports in {counted(len(training), 'trace')}; nothing was written",
            "Collect reviews or design notes too." + ("" if model else " A model finds more: set SKILLCTL_MODEL."),
        )

    method = _ANALYSED if model else _EXTRACTED
    with project.locked():
        skill = render(name, current_skill(project, name), analysis.rules, traces, dossier, method)

        def save(proof: PersonProof | None) -> Candidate:
            note = f"Built from {counted(len(training), 'trace')}"
            report = _report(dossier, method, proof)
            return save_candidate(project, name, skill, made_by="person", note=note, report=report, redo=True)

        # Saved before the proof too, so that an outage there loses nothing.
        built = BuildResult(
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


def _extract(traces: Sequence[Trace], dossier: Dossier) -> PersonAnalysis:
    mental_models = dossier.preset is Preset.PUBLIC_FIGURE
    advice = (item for trace in traces for item in advice_in(trace, mental_models=mental_models))
    return PersonAnalysis([*group_advice(advice), *habits(traces)])


def _report(dossier: Dossier, method: str, proof: PersonProof | None) -> str:
    facts = f"Preset: {dossier.preset}. The traces are private; `meta.json` records their scope"
    if dossier.preset is Preset.COLLEAGUE:
        facts += f", the consent of {counted(len(dossier.people), 'person', 'people')}, and retention"
        facts += f" until {dossier.retain_until}"
    result = proof.as_markdown() if proof else "Whether it raises what the person would raise is untested."
    return fill(__package__, "templates/report.md", method=method, facts=f"{facts}.", proof=result)
