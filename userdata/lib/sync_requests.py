"""Usage: sync_requests.py MANAGER ASSIGNMENT BUCKET. Answers the requests to sync a mirror."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import loss_reports
from manager_api import Manager, Row
from start_job import start

REQUESTS = "requests/"
RESULTS = "results/"
REQUEST_KEY = re.compile(rf"{REQUESTS}([\w.-]{{1,200}}\.json)", re.ASCII)
MAX_BYTES = 1024
# Nobody waits for an older request or result.
MAX_AGE_SECONDS = 600
# What is left then waits for the next run, so that systemd never ends one half way.
RUN_SECONDS = 45


class Entry(NamedTuple):
    written: float
    key: str
    size: int

    def is_stale(self) -> bool:
        return time.time() - self.written > MAX_AGE_SECONDS


class Request(NamedTuple):
    mirror: str
    force: bool
    allow_data_loss: bool


def aws(*words: str, given: bytes = b"") -> bytes:
    return subprocess.run(["aws", *words], input=given, stdout=subprocess.PIPE, check=True).stdout


def entries(bucket: str, prefix: str) -> list[Entry]:
    """Oldest first."""
    listing = aws(
        "s3api", "list-objects-v2", "--bucket", bucket, "--prefix", prefix, "--output", "json"
    )
    return sorted(
        Entry(
            datetime.fromisoformat(item["LastModified"].replace("Z", "+00:00")).timestamp(),
            item["Key"],
            item["Size"],
        )
        for item in json.loads(listing.strip() or "{}").get("Contents", [])
    )


def delete(bucket: str, key: str) -> None:
    aws("s3", "rm", "--only-show-errors", f"s3://{bucket}/{key}")


def parse(text: bytes) -> Request | None:
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(request, dict):
        return None
    mirror, force = request.get("mirror"), request.get("force", False)
    allow = request.get("allowDataLoss", False)
    if isinstance(mirror, str) and isinstance(force, bool) and isinstance(allow, bool):
        return Request(mirror, force, allow)
    return None


def carry_out(manager: Manager, assignment: dict[str, list[str]], request: Request) -> Row:
    mirror = request.mirror
    accepted = None
    if request.allow_data_loss and any(mirror in names for names in assignment.values()):
        try:
            accepted = loss_reports.accept(mirror)
        except OSError as error:
            return {"outcome": "refused", "reason": f"the loss could not be accepted ({error})"}
    result = start(manager, assignment, mirror, force=request.force)
    if not accepted:
        return result
    if result["outcome"] == "refused":
        loss_reports.withdraw(mirror)
        return {**result, "reason": f"{result['reason']}. The loss is not accepted"}
    return {**result, "accepted": accepted}


def answer(manager: Manager, assignment: dict[str, list[str]], bucket: str, entry: Entry) -> None:
    named = REQUEST_KEY.fullmatch(entry.key)
    request = None
    if named and entry.size <= MAX_BYTES and not entry.is_stale():
        request = parse(aws("s3", "cp", "--only-show-errors", f"s3://{bucket}/{entry.key}", "-"))
    # First, so that no failure further on can make one request start a sync again and again.
    delete(bucket, entry.key)
    if not named or not request:
        print(f"mirrorform: dropped the stale or malformed request {entry.key!r}")
        return
    result = json.dumps({"mirror": request.mirror, **carry_out(manager, assignment, request)})
    print(f"mirrorform: answered {entry.key}: {result}")
    target = f"s3://{bucket}/{RESULTS}{named[1]}"
    aws("s3", "cp", "--only-show-errors", "-", target, given=result.encode())


def main(url: str, assignment_file: str, bucket: str) -> None:
    deadline = time.monotonic() + RUN_SECONDS
    assignment: dict[str, list[str]] = json.loads(Path(assignment_file).read_bytes())
    requests = entries(bucket, REQUESTS)
    failed = []
    for entry in requests:
        if time.monotonic() > deadline:
            break
        try:
            answer(Manager(url), assignment, bucket, entry)
        except subprocess.CalledProcessError:
            failed.append(entry.key)
    # Only a request adds a result, so an idle run can stay at one call.
    for entry in entries(bucket, RESULTS) if requests else []:
        if entry.is_stale() and time.monotonic() < deadline:
            delete(bucket, entry.key)
    if failed:
        sys.exit(f"mirrorform: could not answer {failed}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(f"mirrorform: could not use the bucket of requests: {error}")
