"""Keeps a sync from leaving a tree a third smaller or more, unless an operator accepts that."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import NoReturn

from aws_cli import measure_bucket
from changes import Forecast, itemizing
from losses import Records, write_json
from runner import Runner
from settings import JobError, log
from sizes import Size, larger, measure, smaller
from undo import Journal

# With these rsync has still read all that it could: a partial transfer, vanished files, a limit.
LISTED = (0, 23, 24, 25)
ROUNDS = 3
OWN_BACKUP = re.compile(r"--backup(-dir.*)?|-[A-Za-z]*b[A-Za-z]*")
REFUSED_BACKUP = re.compile(rb"(refuse|option) (--backup|-b\b)")


class Guard:
    """What the guards of rsync and of commands share."""

    def __init__(self, runner: Runner, tree: str) -> None:
        self.runner = runner
        self.settings = runner.settings
        self.tree = tree
        self.records = Records(self.settings.records)
        self.findings: dict[str, object] = {}

    def least(self, baseline: Size) -> Size:
        return Size() if self.settings.allow_data_loss else self.records.least(baseline)

    def succeeded(self, status: int) -> bool:
        return status == 0 or status in self.settings.success_codes

    def note(self, **findings: object) -> None:
        """Adds to the report, if one is wanted."""
        for name, value in findings.items():
            self.findings[name] = value._asdict() if isinstance(value, Size) else value
        if self.settings.report:
            write_json(Path(self.settings.report), self.findings)

    def fail(self, before: Size, after: Size, *, prevented: bool) -> NoReturn:
        if not self.settings.dry_run:
            self.records.report(before, after, prevented=prevented)
        self.note(before=before, after=after, loss="prevented" if prevented else "happened")
        change = f"from {before} to {after}"
        what = (
            f"refusing to sync: the tree would shrink {change}. It is as it was."
            if prevented
            else f"the tree has shrunk {change}."
        )
        raise JobError(f"{what} If that is right, run: {self.settings.accept_command}")


class CommandGuard(Guard):
    """A command can't be foreseen. Its job fails until the tree is back, or the loss accepted."""

    def measure(self) -> Size:
        if self.settings.bucket:
            return measure_bucket(self.settings, self.settings.bucket)
        return measure(self.tree)

    def run(self, command: list[str]) -> int:
        before = larger(self.measure(), self.records.baseline or Size())
        # Kept until a success, so that neither a retry nor a kill hides a loss.
        self.records.set_baseline(before)
        status = self.runner.run(command)
        after = self.measure()
        self.note(before=before, after=after)
        if not after.reaches(self.least(before)):
            self.fail(before, after, prevented=False)
        if self.succeeded(status) or self.records.loss:
            self.records.clear()
        return status


class RsyncGuard(Guard):
    """A dry run decides. If the upstream then shrinks before the transfer, that is undone."""

    def __init__(self, runner: Runner, arguments: list[str]) -> None:
        *options, self.upstream, tree = arguments
        super().__init__(runner, tree)
        more = self.settings.second_exclude_file
        self.stages = [
            [*stage, *(["--exclude-from", more] if more else [])]
            for stage in (self.settings.first_stage, options)
            if stage is not None
        ]
        self.journal = Journal(self.settings.journal, tree)
        # rsync has one backup folder, and a job that names its own keeps what it removes there.
        self.can_undo = not any(map(OWN_BACKUP.fullmatch, options))

    def run(self) -> int:
        if not self.settings.dry_run and self.journal.recover():
            log("put back what an interrupted sync had removed")
        for _ in range(ROUNDS):
            status = self.attempt()
            if status is not None:
                return status
            log("the upstream has lost more files since the dry run, so the sync starts again")
        raise JobError("refusing to sync: the upstream keeps changing")

    def attempt(self) -> int | None:
        """rsync's exit code, or None if the sync met more to delete than was foreseen."""
        now = measure(self.tree)
        self.note(before=now)
        if (now.files == 0 or self.settings.allow_data_loss) and not self.settings.dry_run:
            return self.finish(self.transfer(None))

        # A sync that failed may have added its new files and deleted none of the old.
        before = smaller(now, self.records.baseline or now)
        forecast, status = self.foresee(now)
        # Only now, since a loss may be accepted during a long dry run.
        least = self.least(before)
        if not forecast.after.reaches(least):
            self.fail(before, forecast.after, prevented=True)
        if self.settings.dry_run:
            return status

        self.records.set_baseline(larger(before, forecast.after))
        self.journal.begin(now, least)
        try:
            status = self.transfer(forecast.deletions + forecast.after.files - least.files)
        except JobError:
            self.journal.recover()
            raise
        if self.journal.hit_limit(len(self.stages) - 1) and not self.has_own_limit():
            self.journal.undo()
            return None
        if (left := self.journal.too_small()) is not None:
            self.journal.undo()
            self.fail(before, left, prevented=True)
        self.journal.discard()
        return self.finish(status)

    def finish(self, status: int) -> int:
        if self.succeeded(status):
            self.records.clear()
        elif status in LISTED:
            # Some upstreams always have an unreadable file, and an acceptance must not last.
            self.records.clear_loss()
        if self.settings.report:
            self.note(after=measure(self.tree))
        return status

    def has_own_limit(self) -> bool:
        return any(option.startswith("--max-delete") for option in self.stages[-1])

    def foresee(self, now: Size) -> tuple[Forecast, int]:
        forecast = Forecast(self.tree, now)
        options = [*itemizing(self.stages[-1]), "--dry-run", "--no-motd"]
        # With the backup's options, to learn in time whether the upstream refuses them.
        backup = self.journal.backup_options(0) if self.can_undo else []
        status = self.runner.rsync(
            [*options, *backup, self.upstream, self.tree],
            lambda lines: forecast.read(lines, echo=self.settings.dry_run),
        )
        if status not in LISTED and backup and any(map(REFUSED_BACKUP.search, forecast.remarks)):
            log("the upstream refuses --backup, so this sync could not be undone")
            self.can_undo = False
            return self.foresee(now)
        if status not in LISTED or (status != 0 and self.settings.dry_run):
            self.runner.copy_to_log(forecast.remarks)
        if status not in LISTED:
            raise JobError(f"refusing to sync: listing the upstream failed with exit code {status}")
        counts = ("added", "updated", "resized", "deleted")
        self.note(after=forecast.after, **{name: getattr(forecast, name) for name in counts})
        return forecast, status

    def transfer(self, most_deletions: int | None) -> int:
        """Runs each stage. With no limit on deletions there is nothing to undo, and no journal."""
        status = 0
        for stage, given in enumerate(self.stages):
            options, record = list(given), None
            if most_deletions is not None:
                if self.can_undo:
                    options = [*itemizing(given), *self.journal.backup_options(stage)]
                    record = partial(self.journal.record, stage)
                if stage == len(self.stages) - 1 and not self.has_own_limit():
                    # The second stage's filters may delete what the first has just added.
                    added = sum(change.creates for change in self.journal.changes(0))
                    options.append(f"--max-delete={most_deletions + added}")
            status = self.runner.rsync([*options, self.upstream, self.tree], record)
            if not self.succeeded(status):
                break
        return status


def run(runner: Runner, arguments: list[str]) -> int:
    if runner.settings.allow_data_loss and not runner.settings.dry_run:
        log("the guard is off, so this sync may shrink the tree by any amount")
    if runner.settings.rsync:
        return RsyncGuard(runner, arguments).run()
    return CommandGuard(runner, runner.settings.tree).run(arguments)
