"""Runs a command of onSuccess or onFailure."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from credentials import Credentials
from settings import Settings

SHIPPED = Path(__file__).resolve().parent.parent / "site"


def words_in(command: list[str]) -> set[str]:
    """The words of a command, and of the shipped files that it names."""
    files = [Path(word) for word in command if os.path.isfile(word)]
    texts = [file.read_text("utf-8") for file in files if SHIPPED in file.resolve().parents]
    return set(re.findall(r"\w+", " ".join([*command, *texts])))


def run(command: list[str], settings: Settings) -> int:
    # Only the secrets that it mentions: the job's AWS keys would replace the worker's role,
    # and a failure hook has to run even when the failure is another secret that cannot be read.
    credentials = Credentials(settings, Path(os.devnull))
    wanted = words_in(command) & settings.secrets.keys()
    if not wanted:
        # Python ignores this signal, and a program would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp(command[0], command)
    env = {**os.environ, **{name: credentials.read(settings.secrets[name]) for name in wanted}}
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, close_fds=False
    ) as process:
        for line in process.stdout or []:
            sys.stdout.buffer.write(credentials.redact(line))
    return process.returncode
