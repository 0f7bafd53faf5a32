"""tunasync starts a container by running `docker`, and finds the wrapper under that name.

So the lock, the guard and the secrets stay on the host, and an image needs nothing of ours.
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import processes
from settings import JobError

BIN = Path(__file__).resolve().parent


def real_docker() -> str:
    folders = [folder for folder in os.get_exec_path() if Path(folder).resolve() != BIN]
    found = shutil.which("docker", path=os.pathsep.join(folders))
    if not found:
        raise JobError("docker is not installed")
    return found


@dataclass(frozen=True)
class Container:
    # What tunasync put between `docker run` and the command, ending with the image.
    options: list[str]

    @property
    def name(self) -> str:
        return self.options[self.options.index("--name") + 1]

    @property
    def variables(self) -> dict[str, str]:
        pairs = (b for a, b in zip(self.options, self.options[1:]) if a == "-e" and "=" in b)
        return dict(pair.split("=", 1) for pair in pairs)

    def options_without(self, variables: Collection[str]) -> list[str]:
        """The options less those that set these variables, as tunasync does for the upstream."""
        starts = tuple(f"{name}=" for name in variables)
        pairs = enumerate(zip(self.options, self.options[1:]))
        flags = {index for index, (a, b) in pairs if a == "-e" and b.startswith(starts)}
        return [word for index, word in enumerate(self.options) if not flags & {index, index - 1}]

    def remove(self) -> None:
        """A container outlives its client, and must not outlive the lock."""
        for verb in (["stop", "-t", "1"], ["rm", "--force"]):
            subprocess.run([real_docker(), *verb, self.name], capture_output=True)


def parse(arguments: list[str]) -> tuple[Container, list[str]] | None:
    """The container and the command, if these arguments of docker start a job."""
    if arguments[:1] == ["run"]:
        for index, word in enumerate(arguments):
            if word.endswith("/bin/job") and Path(word).resolve() == BIN / "job":
                return Container(arguments[1:index]), arguments[index + 1 :]
    return None


def pass_on(arguments: list[str]) -> NoReturn:
    # This is tunasync's only way to stop such a job, which may have no container yet.
    if arguments[:1] == ["stop"]:
        marks = (b"/docker\0run\0", os.fsencode(f"\0--name\0{arguments[-1]}\0"))
        for pid in processes.descendants(os.getppid()):
            command = processes.proc_file(pid, "cmdline")
            if all(mark in command for mark in marks):
                processes.send([pid], signal.SIGTERM)
                break
    docker = real_docker()
    os.execv(docker, [docker, *arguments])
