"""Reading back what a command recorded."""

from skillctl.skills.evidence.cases import parse_file_case
from skillctl.skills.evidence.receipts import CounterExample, Receipt, parse_receipt
from skillctl.skills.evidence.store import holdout_files, parse_records, receipt_files
from tests.support import fetcher

NAME = "http-timeouts"


def sweep(repo, names, message="Give every request a timeout", others=None):
    """Commit fetchers without a timeout, then one commit that fixes them all."""
    repo.commit("Add fetchers", {f"app/{name}.py": fetcher(name) for name in names} | (others or {}))
    return repo.commit(message, {f"app/{name}.py": fetcher(name, fixed=True) for name in names})


def habit(repo, names):
    """Fix some fetchers, and then the others, which were written since."""
    return [sweep(repo, half) for half in (names[: len(names) // 2], names[len(names) // 2 :])]


def receipts(repo, name=NAME):
    return [item for item in _training(repo, name) if isinstance(item, Receipt)]


def counter_examples(repo, name=NAME):
    return [item for item in _training(repo, name) if isinstance(item, CounterExample)]


def holdouts(repo, name=NAME):
    return [case for case in _cases(repo, name) if not case.must_stay_unchanged]


def unchanged_holdouts(repo, name=NAME):
    return [case for case in _cases(repo, name) if case.must_stay_unchanged]


def fixed_files(repo, name=NAME):
    """By path, the content after the fix, from both sides of the split."""
    return {r.path: r.after for r in receipts(repo, name)} | {h.path: h.expected for h in holdouts(repo, name)}


def stored(repo):
    files = (path for path in (repo.root / ".agents").rglob("*") if path.is_file())
    return {path.relative_to(repo.root).as_posix(): path.read_text() for path in files}


def fake_token():
    return "ghp" + "_" + "Zq8vL2mX9rT4bN7cK1wY6hD3fJ5sA0pG2uEe"


def _training(repo, name):
    return [parse_receipt(record) for record in parse_records(receipt_files(repo.project.tree, name))]


def _cases(repo, name):
    return [parse_file_case(record) for record in parse_records(holdout_files(repo.project.tree, name))]
