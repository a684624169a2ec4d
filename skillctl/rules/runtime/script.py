"""The command line of fix.py."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from skillctl.rules.runtime.clock import OutOfTime, time_limit
from skillctl.rules.runtime.reading import read_rules
from skillctl.rules.runtime.rewrite import Outcome, apply_rules
from skillctl.rules.runtime.syntax import Rule, RuleError
from skillctl.rules.runtime.templates import LONGEST_TEXT


def main(rules_file: Path) -> int:
    """Fix the files named on the command line. Returns 1 if the rules or a file could not be read or written."""
    parser = argparse.ArgumentParser(description="Edit files in place by the rules in rules.json.")
    parser.add_argument("--report", action="store_true", help="print one line of JSON for each file")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a path from the repository's root")
    arguments = parser.parse_args()
    try:
        rules = _load_rules(rules_file)
    except (OSError, ValueError, RecursionError, OutOfTime) as error:
        sys.stderr.write(f"{rules_file}: {error}\n  Correct the file, or distill the skill again.\n")
        return 1
    status = 0
    for name in arguments.files:
        try:
            outcome = _fix_file(rules, Path(name))
        except OSError as error:
            sys.stderr.write(f"{name}: {error.strerror}\n")
            outcome, status = Outcome("", notes=(str(error.strerror),)), 1
        else:
            if not arguments.report:
                sys.stderr.writelines(f"{name}: left alone: {note}\n" for note in outcome.notes)
        if arguments.report:
            sys.stdout.write(json.dumps({"path": name, "fired": outcome.fired, "notes": outcome.notes}) + "\n")
    return status


def _load_rules(file: Path) -> tuple[Rule, ...]:
    if file.exists() and (not file.is_file() or file.stat().st_size > LONGEST_TEXT):
        raise RuleError("it is too large, or not a regular file")
    with time_limit():
        return read_rules(json.loads(file.read_bytes()))


def _fix_file(rules: Sequence[Rule], file: Path) -> Outcome:
    # Unlike Path.resolve, realpath takes a loop of links calmly.
    root, real = Path.cwd().resolve(), Path(os.path.realpath(file))
    leads_outside = not file.is_absolute() and ".." not in file.parts and not real.is_relative_to(root)
    if file.is_symlink() or leads_outside:
        return Outcome("", notes=("it is a link, or behind one",))
    if file.exists() and not file.is_file():
        return Outcome("", notes=("it is not a regular file",))
    text = file.read_bytes().decode("utf-8", "surrogateescape")
    outcome = apply_rules(rules, (real.relative_to(root) if real.is_relative_to(root) else file).as_posix(), text)
    if outcome.text != text:
        try:
            _replace_file(file, outcome.text.encode("utf-8", "surrogateescape"))
        except UnicodeEncodeError:
            return Outcome(text, notes=("the result would not be valid text",))
    return outcome


def _replace_file(file: Path, content: bytes) -> None:
    """Write beside the file and rename, so that an interruption leaves the old content whole."""
    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix=".fix-")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
        shutil.copymode(file, name)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
