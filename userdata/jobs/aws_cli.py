"""Calls AWS with the worker's own role."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator

from settings import JobError, Settings
from sizes import Size


def aws_lines(settings: Settings, what: str, region: str, *arguments: str) -> Iterator[bytes]:
    """The output of the AWS CLI as it comes. `what` names the thing read, for an error."""
    # The job's own PATH, proxy or keys are meant for its upstream.
    env = {k: v for k, v in os.environ.items() if k not in settings.variables}
    command = ["aws", *arguments, "--region", region, "--output", "text"]
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
        ) as process:
            yield from process.stdout or []
        if process.returncode != 0:
            errors.seek(0)
            raise JobError(f"cannot read {what}: {errors.read().decode(errors='replace').strip()}")


def measure_bucket(settings: Settings, bucket: str) -> Size:
    """The size of the job's prefix. As text, the CLI prints each page and holds none."""
    call = ["s3api", "list-objects-v2", "--bucket", bucket, "--prefix", settings.prefix]
    what = f"s3://{bucket}/{settings.prefix}"
    total = Size()
    for page in aws_lines(settings, what, settings.region, *call, "--query", "Contents[].Size"):
        # An empty page is "None".
        sizes = [int(word) for word in page.split() if word.isdigit()]
        total = total.plus(Size(len(sizes), sum(sizes)))
    return total
