"""Kills each writing command, fills the disk under it, and runs it twice at once.

    python -m tests.faults.sweep {kill,full,twice,all} [SCENARIO...] [--points N]

After each fault, every file, candidate and branch must be as it was before or as a clean run leaves it, and running
the command again must give the clean result. The tests try a few points; without --points, all are tried.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from skillctl._core.atomic import recover_dirs
from tests.faults.forks import finish, prepare, start
from tests.faults.scenarios import SCENARIOS
from tests.support import Repo, run_skillctl

WRITES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.symlink", "os.chmod", "shutil.rmtree"}
DISPOSABLE = re.compile(
    r"\.git/|\.gitignore$|\.skillctl-|\.traces\.new$|/\.local/(cache|overwritten)/|/\.local/proposed/.*\.json$"
)
WHOLE_DIR = re.compile(r".*/(candidates|versions/[^/]+)/[^/]+/")
RANDOM_NAME = re.compile(r"-[0-9a-f]{12}(?=\.json$)")
DISK_BYTES = 16 * 1024 * 1024
PAGE = 4096
TIMES = 8


class World:
    """A scenario's directories, which can be put back as they were."""

    def __init__(self, directory, saved, scenario):
        self.directory, self.saved, self.root = directory, saved / "world", directory / "repo"
        arguments = saved / "arguments"

        def build():
            repo = Repo.create(self.root)
            os.chdir(self.root)
            arguments.write_text("\0".join(scenario(repo)))

        finish(start(build))
        self.arguments = arguments.read_text().split("\0")
        shutil.copytree(directory, self.saved, symlinks=True)
        self.old = self.state()
        began = time.monotonic()
        assert self.run() == 0, "a clean run fails"
        self.seconds, self.new = time.monotonic() - began, self.state()
        assert self.new != self.old, "the command wrote nothing"

    def reset(self):
        shutil.rmtree(self.directory)
        shutil.copytree(self.saved, self.directory, symlinks=True)

    def start(self, before_write=lambda: None):
        def watch(event, args):
            writes = event in WRITES or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR))
            moves_a_branch = event == "subprocess.Popen" and {"push", "update-ref"} & set(args[1])
            if (writes and self.owns(args[0])) or moves_a_branch:
                before_write()

        def work():
            os.chdir(self.root)
            sys.addaudithook(watch)
            return run_skillctl(*self.arguments).code

        return start(work)

    def owns(self, path):
        return isinstance(path, str | Path) and Path(os.path.abspath(path)).is_relative_to(self.directory)  # noqa: PTH100

    def run(self):
        return finish(self.start())

    def state(self):
        """What must change as a whole: each candidate, version and other file, the index, and the remote's branches."""
        recover_dirs(self.root / ".agents/candidates")  # as any command would
        units = {"index": Repo(self.root).git("ls-files", "--stage")}
        for remote in self.directory.glob("*.git"):
            units["remote"] = Repo(remote).git("for-each-ref", "--format=%(refname) %(tree)")
        for path in sorted(self.directory.rglob("*")):
            name = path.relative_to(self.directory).as_posix()
            if (path.is_symlink() or path.is_file()) and not DISPOSABLE.search(name):
                name = RANDOM_NAME.sub("", name)
                unit = whole[0] if (whole := WHOLE_DIR.match(name)) else name
                units[unit] = (*units.get(unit, ()), name, path.readlink() if path.is_symlink() else path.read_bytes())
        return units

    def check_recovery(self):
        state = self.state()
        torn = [unit for unit in {*state, *self.old} if state.get(unit) not in (self.old.get(unit), self.new.get(unit))]
        assert not torn, f"neither the old state nor the new: {torn}"
        if state != self.new:
            assert self.run() == 0, "the rerun fails"
            self.check_is(self.new)

    def check_is(self, *allowed):
        state = self.state()
        differing = [unit for unit in {*state, *allowed[0]} if state.get(unit) != allowed[0].get(unit)]
        assert state in allowed, f"differs from a clean run: {differing}"


def spread(total, points):
    return sorted({total * step // (points + 1) for step in range(1, points + 1)}) if points else range(total)


def kill(world, points):
    """Before each write, and at even times through the run, which reaches into SQLite, the index and git."""
    with tempfile.TemporaryFile(buffering=0) as tally:
        world.reset()
        finish(world.start(lambda: tally.write(b".")))
        writes = tally.tell()
    for point in spread(writes, points):
        world.reset()
        seen = count()
        finish(world.start(lambda seen=seen, point=point: next(seen) == point and os.kill(os.getpid(), signal.SIGKILL)))
        yield f"killed before write {point}"
        world.check_recovery()
    for point in spread(TIMES, points and 1):
        world.reset()
        pid = world.start()
        time.sleep(world.seconds * point / TIMES)
        os.kill(pid, signal.SIGKILL)
        finish(pid)
        time.sleep(0.3)  # a git that it had started may still be at work
        yield f"killed at {point}/{TIMES} of the run"
        world.check_recovery()


def full(world, points):
    """On a small tmpfs, with ever more pages left free, until the command has room."""
    ballast = world.directory.with_name("ballast")
    for pages in [0, 3, 1, 6, 2, 12, 24, 48, *range(4, 200, 5)][:points]:
        world.reset()
        with suppress(OSError), ballast.open("wb", buffering=0) as stream:
            while stream.write(bytes(64 * PAGE)):
                pass
        os.truncate(ballast, ballast.stat().st_size - pages * PAGE)
        code = world.run()
        ballast.unlink()
        if code == 0:
            world.check_is(world.new)
            return
        yield f"{pages} pages free"
        world.check_recovery()


def twice(world, points):
    world.reset()
    world.run()
    world.run()
    one_after_the_other = world.state()
    for attempt in range(points or 3):
        world.reset()
        codes = [finish(pid) for pid in [world.start(), world.start()]]
        yield f"two at once, attempt {attempt}"
        assert 0 in codes, f"both failed: {codes}"
        world.check_is(world.new, one_after_the_other)


FAULTS = {"kill": kill, "full": full, "twice": twice}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fault", choices=[*FAULTS, "all"])
    parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS))
    parser.add_argument("--points", type=int)
    parser.add_argument("--disk", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.fault in ("full", "all") and not options.disk:
            disk = ["bwrap", "--dev-bind", "/", "/", "--size", str(DISK_BYTES), "--tmpfs", scratch]
            return subprocess.call([*disk, sys.executable, "-m", __spec__.name, *sys.argv[1:], "--disk", scratch])
        prepare(Path(scratch))
        failures = sum(not sweep(name, options, Path(scratch, name)) for name in options.scenarios)
        return min(failures, 1)


def sweep(name, options, scratch):
    scratch.mkdir()
    directory, trial = (options.disk or scratch) / "live", "setting up"
    counts = dict.fromkeys(FAULTS if options.fault == "all" else [options.fault], 0)
    try:
        world = World(directory, scratch, SCENARIOS[name])
        for fault in counts:
            for trial in FAULTS[fault](world, options.points):  # noqa: B007 - it names the trial that fails
                counts[fault] += 1
    except AssertionError as error:
        sys.stdout.write(f"{name}: {trial}: {error}\n")
        return False
    finally:
        shutil.rmtree(directory, ignore_errors=True)
    sys.stdout.write(f"{name}: {', '.join(f'{fault} {number}' for fault, number in counts.items())}; nothing lost\n")
    return True


if __name__ == "__main__":
    sys.exit(main())
