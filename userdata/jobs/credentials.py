"""Secrets, read anew for every run so that rotating one needs no deploy."""

from __future__ import annotations

import base64
import json
import os
import re
from pathlib import Path

from aws_cli import aws_lines
from settings import Settings

ECR = re.compile(r"\d{12}\.dkr\.ecr(?:-fips)?\.([a-z0-9-]+)\.amazonaws\.com(?:\.cn)?(?=/)")


class Credentials:
    def __init__(self, settings: Settings, private_folder: Path) -> None:
        self.settings = settings
        self.folder = private_folder
        self.seen: set[bytes] = set()

    def hide(self, secret: bytes) -> str:
        """The secret as text. From now on it is kept out of the log."""
        self.seen.update(line.strip() for line in secret.splitlines() if line.strip())
        return os.fsdecode(secret).removesuffix("\n")

    def aws(self, what: str, region: str, *arguments: str) -> str:
        return self.hide(b"".join(aws_lines(self.settings, what, region, *arguments)))

    def read(self, secret: dict[str, str]) -> str:
        [(store, name)] = secret.items()
        if store == "variable":
            return self.hide(os.fsencode(os.environ[name]))
        if store == "ssm":
            call = ["ssm", "get-parameter", "--name", name, "--with-decryption"]
            query = "Parameter.Value"
        else:
            call = ["secretsmanager", "get-secret-value", "--secret-id", name]
            query = "SecretString"
        return self.aws(f"the secret {name}", self.settings.region, *call, "--query", query)

    def variables(self) -> dict[str, str]:
        found = {name: self.read(secret) for name, secret in self.settings.secrets.items()}
        if self.settings.known_hosts:
            found["RSYNC_RSH"] = self.ssh_command()
        return found

    def ssh_command(self) -> str:
        options = [
            "BatchMode=yes",
            "StrictHostKeyChecking=yes",
            "GlobalKnownHostsFile=/dev/null",
            f"UserKnownHostsFile={self.settings.known_hosts}",
        ]
        if self.settings.ssh_key:
            key = self.folder / "key"
            key.touch(mode=0o600)
            # ssh rejects a key whose last line has lost its end.
            key.write_text(self.read(self.settings.ssh_key).rstrip("\n") + "\n")
            options += ["IdentitiesOnly=yes", f"IdentityFile={key}"]
        return " -o ".join(["ssh", *options])

    def docker_options(self) -> list[str]:
        """What lets docker pull the job's image, if that is in ECR."""
        registry = ECR.match(self.settings.image or "")
        if not registry:
            return []
        password = self.aws("a password for ECR", registry[1], "ecr", "get-login-password")
        auth = base64.b64encode(f"AWS:{password}".encode()).decode()
        config = {"auths": {registry[0]: {"auth": auth}}}
        (self.folder / "config.json").write_text(json.dumps(config))
        return ["--config", str(self.folder)]

    def redact(self, line: bytes) -> bytes:
        for secret in sorted(self.seen, key=len, reverse=True):
            line = line.replace(secret, b"[secret]")
        return line
