"""What self-play did, for the terminal and for the pull request."""

from collections.abc import Sequence

from skillctl._core import escape
from skillctl._core.templates import fill
from skillctl._core.text import counted
from skillctl.evals.comparison import Comparison
from skillctl.evals.statistics import Effect
from skillctl.learn.study.selfplay import Game

_MAX_TABLES = 20
_HEADER = ("Round", "Solved", "Rules", "Hard replay", "Easy replay", "Score")


def pull_request_report(games: Sequence[Game], model: str, findings: Sequence[str]) -> str:
    tables = [f"{escape.code(game.part.label)}\n\n{_table(game)}\n\n{why_chosen(game)}" for game in games[:_MAX_TABLES]]
    if len(games) > _MAX_TABLES:
        tables.append(f"The scores of the other {counted(len(games) - _MAX_TABLES, 'part')} are in meta.json.")
    notes = "\n".join(f"- {escape.escape(finding)}" for finding in findings)
    return fill(__package__, "templates/report.md", model=escape.code(model), tables="\n\n".join(tables), notes=notes)


def why_chosen(game: Game) -> str:
    best, last = game.scores[game.chosen - 1], game.scores[-1]
    reason = f"Round {game.chosen} was chosen: its rules have the best replay score, {float(best.product):.2f}"
    if last.product < best.product:
        return f"{reason}. The last round's fell to {float(last.product):.2f}."
    if sum(score.product == best.product for score in game.scores) > 1:
        return f"{reason}. A tie goes to the round that met most rubrics, and then to the earliest."
    return f"{reason}."


def what_the_rules_add(comparison: Comparison | None) -> str:
    """Say what self-play itself earned. A skill that carries its documents can beat no skill by those alone."""
    if comparison is None:
        return "Self-play kept no rule, so the skill holds only the documents."
    if not comparison.is_complete:
        return "The comparison with the documents alone could not be run."
    finding = {
        Effect.BETTER: "The rules help beyond the documents alone",
        Effect.WORSE: "With the rules, answers are worse than with the documents alone",
        Effect.INCONCLUSIVE: "The rules are not shown to add anything to the documents alone",
    }
    return f"{finding[comparison.verdict]}: {comparison.tally}."


def _table(game: Game) -> str:
    rows = [
        (
            f"**{number}** (chosen)" if number == game.chosen else str(number),
            f"{played.solved} of {len(played.attempts)}",
            str(len(played.rules)),
            f"{score.hard.solved} of {score.hard.size}",
            f"{score.easy.solved} of {score.easy.size}",
            f"{float(score.product):.2f}",
        )
        for number, (played, score) in enumerate(zip(game.rounds, game.scores, strict=True), 1)
    ]
    return escape.table(_HEADER, rows)
