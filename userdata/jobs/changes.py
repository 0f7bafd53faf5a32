"""Reads the changes that rsync itemizes, in a dry run or a real one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sizes import PARTIAL_FOLDER, Size, size_of

FORMAT = "mirrorform|%i|%l|%n"
LINE = re.compile(rb"mirrorform\|([^|]{9,})\|(\d+)\|(.+)")
ESCAPE = re.compile(rb"\\#([0-3][0-7]{2})")


class Change(NamedTuple):
    # As under --itemize-changes in rsync's manual.
    flags: bytes
    length: int
    # Below the tree. A folder's ends in a slash.
    path: bytes

    @property
    def is_folder(self) -> bool:
        return self.path.endswith(b"/")

    @property
    def deletes(self) -> bool:
        return self.flags.startswith(b"*deleting")

    @property
    def creates(self) -> bool:
        return self.flags.endswith(b"+++")


def parse(line: bytes) -> Change | None:
    found = LINE.search(line)
    if not found:
        return None
    path = ESCAPE.sub(lambda escape: bytes([int(escape[1], 8)]), found[3])
    # An upstream's own messages reach the same log, and must not name anything outside the tree.
    if path.startswith(b"/") or b".." in path.split(b"/"):
        return None
    return Change(found[1], int(found[2]), path)


def name_in(line: bytes) -> bytes:
    """A change's path as rsync printed it, with control characters escaped."""
    return line.rstrip(b"\n").split(b"|", 3)[-1]


def itemizing(options: list[str]) -> list[str]:
    """A job's options, changed so that rsync prints each change as `parse` reads it."""
    loud = [
        option.replace("q", "v") if re.fullmatch(r"-[A-Za-z0468]+", option) else option
        for option in options
        if option != "--quiet"
    ]
    return [*loud, f"--out-format={FORMAT}"]


@dataclass
class Forecast:
    """What a dry run says that a sync would do to a tree. It keeps counts, not the list."""

    tree: str
    after: Size
    added: int = 0
    updated: int = 0
    # Those of the updated files whose size changes.
    resized: int = 0
    deleted: int = 0
    # As --max-delete counts them, with folders and partial files.
    deletions: int = 0
    # The last lines that are no change, which explain an error.
    remarks: list[bytes] = field(default_factory=list)
    # Files and links that would become folders. What a link leads to is not the new folder's.
    new_folders: tuple[bytes, ...] = ()

    def read(self, lines: Iterable[bytes], *, echo: bool) -> Iterable[bytes]:
        """Takes in rsync's output. With `echo`, yields a line for each file that would change."""
        for line in lines:
            change = parse(line)
            if not change:
                self.remarks = [*self.remarks[-39:], line]
            elif (verb := self.count(change)) and echo:
                yield b"would %b %b\n" % (verb, name_in(line))

    def count(self, change: Change) -> bytes | None:
        self.deletions += change.deletes
        if PARTIAL_FOLDER in change.path.split(b"/") or change.flags.startswith(b"."):
            return None
        old = self.present_size(change.path)
        if change.is_folder and old.files:
            self.new_folders += (change.path,)
        if change.deletes or change.is_folder:
            self.after = self.after.minus(old)
            self.deleted += old.files
            return b"delete" if old.files else None
        new = Size(1, change.length if change.flags[1:2] == b"f" else 0)
        self.after = self.after.minus(old).plus(new)
        if not old.files:
            self.added += 1
            return b"add"
        self.updated += 1
        self.resized += old != new
        return b"update"

    def present_size(self, path: bytes) -> Size:
        if path.startswith(self.new_folders):
            return Size()
        return size_of(os.path.join(os.fsencode(self.tree), path.rstrip(b"/")))
