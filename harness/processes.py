"""A real Redis, and real Prattle processes, all on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import redis

ROOT = Path(__file__).parents[1]
PRATTLE = [sys.executable, "-m", "prattle"]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


class RedisServer:
    def __init__(self, folder, *arguments):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url, protocol=2)
        Path(folder).mkdir(parents=True, exist_ok=True)
        program = shutil.which("redis-server")
        assert program, "redis-server is missing; make test installs it"
        place = ["--port", str(self.port), "--bind", "127.0.0.1", "--dir", str(folder)]
        self._command = [program, "--save", "", *arguments, *place]

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_for(self._answers)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()
        return False

    __enter__ = start

    def __exit__(self, *_):
        self.client.close()
        self.kill()


def environment(**settings):
    """Ours, less any of the developer's own settings."""
    ours = ("PRATTLE_", "REDIS_URL", "DISCORD_TOKEN")
    clean = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
    return clean | {"PYTHONPATH": str(ROOT)} | {k: str(v) for k, v in settings.items()}


@contextmanager
def running(command, env, log):
    """A process whose output goes to a file, in whose folder it runs, away from any `.env`."""
    with Path(log).open("ab") as output:
        process = subprocess.Popen(
            command,
            env=env,
            cwd=Path(log).parent,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def worker(server, log, **settings):
    """A worker that is ready. `server` is its queue, and its store unless the settings say not."""
    env = environment(**{"REDIS_URL": server.url} | settings)
    Path(log).unlink(missing_ok=True)
    with running([*PRATTLE, "worker"], env, log) as process:
        wait_for(lambda: "ready" in Path(log).read_text())
        yield process
