#!/usr/bin/python3
"""Stands in for tunasync 0.9.3: the manager's API over Redis, and a worker for rsync jobs.

It keeps the habits that hosts must work round: a worker registers once and ignores the answer,
reports to a manager that has forgotten it are dropped, and a removed mirror stays listed until it
is disabled and flushed.
"""

import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import threading
import time
import tomllib
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

Table = dict[str, Any]
Answer = tuple[int, object]
NEVER = -62135596800
TIMES = ("last_update", "last_started", "last_ended", "next_schedule")
STAMPED = {
    "syncing": ["last_started"],
    "success": ["last_ended", "last_update"],
    "failed": ["last_ended"],
}
RSYNC = ["-aHvh", "--no-o", "--no-g", "--stats", "--filter", "risk .~tmp~/", "--exclude", ".~tmp~/"]
RSYNC += ["--delete", "--delete-after", "--delay-updates", "--safe-links"]


def serve(address: str, port: int, answer: Callable[[str, list[str], Table], Answer]) -> None:
    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            try:
                status, value = answer(self.command, self.path.split("/")[1:], body)
            except OSError as error:
                status, value = 500, {"error": str(error)}
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(value).encode())

        do_GET = do_POST = do_DELETE = respond  # noqa: N815

    ThreadingHTTPServer((address, port), Handler).serve_forever()


def post(url: str, body: Table) -> None:
    with suppress(OSError):
        urlopen(Request(url, json.dumps(body).encode()), timeout=5).close()


class Manager:
    def __init__(self, config: Table) -> None:
        self.database = urlsplit(config["files"]["db_file"])
        self.tls = ssl.create_default_context()
        serve(config["server"]["addr"], config["server"]["port"], self.answer)

    def redis(self, *words: str) -> list[str]:
        plain = socket.create_connection((self.database.hostname, self.database.port or 6379))
        with self.tls.wrap_socket(plain, server_hostname=self.database.hostname) as connection:
            connection.sendall(
                (f"*{len(words)}\r\n" + "".join(f"${len(w)}\r\n{w}\r\n" for w in words)).encode()
            )
            reply = connection.makefile()
            head = reply.readline()
            return (
                [reply.readline().strip() for _ in range(2 * int(head[1:]))][1::2]
                if head[0] == "*"
                else []
            )

    def rows(self, table: str) -> dict[str, Table]:
        words = self.redis("HGETALL", table)
        return {words[index]: json.loads(words[index + 1]) for index in range(0, len(words), 2)}

    def update(self, worker: str, name: str, fields: Table) -> None:
        key = f"{name}/{worker}"
        blank = {"name": "", "worker": worker, "size": "unknown", **dict.fromkeys(TIMES, NEVER)}
        self.redis(
            "HSET",
            "mirror_status",
            key,
            json.dumps({**self.rows("mirror_status").get(key, blank), **fields}),
        )

    def answer(self, method: str, path: list[str], body: Table) -> Answer:
        if path == ["ping"]:
            return 200, {"message": "pong"}
        workers, jobs = self.rows("workers"), self.rows("mirror_status")
        match [method, *path]:
            case ["GET", "jobs"]:
                return 200, [public(job) for job in jobs.values()]
            case ["GET", "workers"]:
                return 200, [{**worker, "token": "REDACTED"} for worker in workers.values()] or None
            case ["POST", "workers"]:
                self.redis("HSET", "workers", body["id"], json.dumps(body))
                return 200, body
            case ["DELETE", "jobs", "disabled"]:
                for key, job in jobs.items():
                    if job["status"] == "disabled" or not job["name"]:
                        self.redis("HDEL", "mirror_status", key)
                return 200, {"message": "flushed"}
            case [_, "workers", worker, *_] if worker not in workers:
                return 400, {"error": f"invalid workerID {worker}"}
            case ["GET", "workers", worker, "jobs"]:
                own = [job for job in jobs.values() if job["worker"] == worker]
                return 200, [
                    {**job, **{t: date(job[t], "T", "Z") for t in TIMES}} for job in own
                ] or None
            case ["POST", "workers", worker, "jobs", name]:
                # The manager keeps the times itself.
                fields = {key: value for key, value in body.items() if key not in TIMES}
                now = dict.fromkeys(STAMPED.get(body["status"], []), int(time.time()))
                self.update(worker, name, fields | now)
                return 200, body
            case ["POST", "cmd"] if body["worker_id"] not in workers:
                return 400, {"error": f"worker {body['worker_id']} is not registered yet"}
            case ["POST", "cmd"]:
                if status := {"disable": "disabled", "stop": "paused"}.get(body["cmd"]):
                    self.update(body["worker_id"], body["mirror_id"], {"status": status})
                post(workers[body["worker_id"]]["url"], body)
                return 200, {"message": f"successfully send command to worker {body['worker_id']}"}
        return 404, "404 page not found"


def date(seconds: int, between: str, zone: str) -> str:
    day = time.gmtime(seconds)
    return f"{day.tm_year:04}" + time.strftime(f"-%m-%d{between}%H:%M:%S{zone}", day)


def public(job: Table) -> Table:
    row = {key: value for key, value in job.items() if key != "worker"}
    return {
        **row,
        **{t: date(job[t], " ", " +0000") for t in TIMES},
        **{f"{t}_ts": job[t] for t in TIMES},
    }


class Worker:
    """Runs a job when it is new, has changed or is told to start. It has no schedule or hooks."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.jobs: dict[str, Table] = {}
        config = read(path)
        self.settings, server = config["global"], config["server"]
        self.workers = f"{config['manager']['api_base']}/workers"
        url = f"http://{server['hostname']}:{server['listen_port']}/"
        post(self.workers, {"id": self.settings["name"], "url": url})
        signal.signal(signal.SIGHUP, lambda *_: self.reload())
        self.reload()
        serve(server.get("listen_addr", ""), server["listen_port"], self.answer)

    def reload(self) -> None:
        with suppress(tomllib.TOMLDecodeError):
            jobs = read(self.path).get("mirrors", [])
            before, self.jobs = self.jobs, {job["name"]: job for job in jobs}
            for job in jobs:
                if not job["upstream"].endswith("/"):
                    sys.exit("panic: rsync upstream URL should ends with /")
                if before.get(job["name"]) != job:
                    threading.Thread(target=self.sync, args=[job]).start()

    def answer(self, method: str, _path: list[str], body: Table) -> Answer:
        if method != "POST" or body["mirror_id"] not in self.jobs:
            return 404, "404 page not found"
        if body["cmd"] in ("start", "restart"):
            threading.Thread(target=self.sync, args=[self.jobs[body["mirror_id"]]]).start()
        return 200, {"msg": "OK"}

    def sync(self, job: Table) -> None:
        name, upstream = job["name"], job["upstream"]
        tree = Path(job.get("mirror_dir") or f"{self.settings['mirror_dir']}/{name}")
        log = Path(self.settings["log_dir"].replace("{{.Name}}", name), "latest")
        for folder in (tree, log.parent):
            folder.mkdir(parents=True, exist_ok=True)
        if job["provider"] != "rsync":
            raise NotImplementedError(job["provider"])
        command = [job.get("command", "rsync"), *RSYNC, "--timeout=120", upstream, str(tree)]
        env = {**os.environ, **job.get("env", {})}
        env |= {"USER": job["username"]} if "username" in job else {}

        def report(status: str) -> None:
            row = {
                "name": name,
                "is_master": job.get("role") != "slave",
                "upstream": upstream,
                "status": status,
            }
            post(f"{self.workers}/{self.settings['name']}/jobs/{name}", row)

        report("syncing")
        with log.open("w") as output:
            code = subprocess.call(command, cwd=tree, env=env, stdout=output, stderr=output)
        report("failed" if code else "success")


def read(path: str) -> Table:
    return tomllib.loads(Path(path).read_text())


if __name__ == "__main__":
    config_file = sys.argv[sys.argv.index("--config") + 1]
    if sys.argv[1] == "manager":
        Manager(read(config_file))
    else:
        Worker(config_file)
