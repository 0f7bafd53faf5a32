"""Keeps what rsync deletes or replaces until its sync has been judged, and can put it all back."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from changes import Change, name_in, parse
from losses import read_sizes, write_json
from sizes import Size, measure

OVER_LIMIT = b"Deletions stopped due to --max-delete"


@contextlib.contextmanager
def writable(*folders: Path) -> Iterator[None]:
    """rsync copies an upstream's read-only folders as they are, and a job is not root."""
    modes = {folder: stat.S_IMODE(folder.stat().st_mode) for folder in folders}
    locked = {folder: mode for folder, mode in modes.items() if ~mode & stat.S_IRWXU}
    for folder, mode in locked.items():
        folder.chmod(mode | stat.S_IRWXU)
    try:
        yield
    finally:
        for folder, mode in locked.items():
            with contextlib.suppress(FileNotFoundError):
                folder.chmod(mode)


def is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def remove(path: Path) -> None:
    if not is_folder(path):
        path.unlink(missing_ok=True)
        return
    with writable(path):
        for inner in path.iterdir():
            remove(inner)
        path.rmdir()


def move_back(kept: Path, place: Path) -> None:
    if is_folder(kept):
        if not is_folder(place):
            remove(place)
            place.mkdir()
            shutil.copystat(kept, place)
        with writable(kept, place):
            for inner in kept.iterdir():
                move_back(inner, place / inner.name)
    else:
        if is_folder(place):
            remove(place)
        kept.replace(place)


class Journal:
    """A folder beside the trees, with a backup and a log for each stage of one sync.

    It outlives a wrapper that is killed, so that the next one can finish the work.
    """

    def __init__(self, folder: str, tree: str) -> None:
        self.folder = Path(folder)
        self.tree = Path(os.path.realpath(tree))
        self.terms = self.folder / "terms.json"
        self.undoing = self.folder / "undoing"

    def begin(self, before: Size, least: Size) -> None:
        write_json(self.terms, {"before": before._asdict(), "least": least._asdict()})

    def backup_options(self, stage: int) -> list[str]:
        return ["--backup", f"--backup-dir={self.folder}/{stage}.kept"]

    def record(self, stage: int, output: Iterable[bytes]) -> Iterator[bytes]:
        """Keeps a stage's output, and yields it as rsync -v would have printed it."""
        # rsync's own --log-file would not do: it leaves names unescaped.
        with open(self.folder / f"{stage}.log", "ab", buffering=0) as log:
            for line in output:
                log.write(line)
                if not (change := parse(line)):
                    yield line
                else:
                    yield (b"deleting " if change.deletes else b"") + name_in(line) + b"\n"

    def lines(self, stage: int) -> Iterator[bytes]:
        path = self.folder / f"{stage}.log"
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as log:
            yield from log

    def changes(self, stage: int) -> Iterator[Change]:
        return filter(None, map(parse, self.lines(stage)))

    def hit_limit(self, stage: int) -> bool:
        """Whether --max-delete stopped rsync. Its exit code may name another fault instead."""
        return any(OVER_LIMIT in line and not parse(line) for line in self.lines(stage))

    def too_small(self) -> Size | None:
        """The tree's size, if the sync has left it below the least that it may."""
        worst, least = read_sizes(self.terms, "before", "least")
        for backup in self.folder.glob("*.kept"):
            worst = worst.minus(measure(backup))
        # Most syncs touch so little that the tree needn't be read again.
        if worst.reaches(least):
            return None
        size = measure(self.tree)
        return None if size.reaches(least) else size

    def undo(self) -> None:
        self.undoing.touch()
        for stage in (1, 0):
            kept = self.folder / f"{stage}.kept"
            self.undo_log(stage)
            if kept.exists():
                move_back(kept, self.tree)
        self.discard()

    def undo_log(self, stage: int) -> None:
        """Removes what the stage added, and makes the folders that it deleted."""
        for change in self.changes(stage):
            path = self.tree / os.fsdecode(change.path)
            # A path that passes through a link leads somewhere else by now.
            if path == self.tree or os.path.realpath(path.parent) != str(path.parent):
                continue
            if change.creates and os.path.lexists(path):
                with writable(path.parent):
                    remove(path)
        for change in self.changes(stage):
            if change.deletes and change.is_folder:
                with contextlib.suppress(OSError):
                    (self.tree / os.fsdecode(change.path)).mkdir(parents=True)
        # Read again, it would remove what is about to be put back.
        (self.folder / f"{stage}.log").unlink(missing_ok=True)

    def discard(self) -> None:
        self.terms.unlink(missing_ok=True)
        remove(self.folder)

    def recover(self) -> bool:
        """Ends a sync that was cut short. Returns whether it had to be undone."""
        if self.terms.exists() and (self.undoing.exists() or self.too_small() is not None):
            self.undo()
            return True
        self.discard()
        return False
