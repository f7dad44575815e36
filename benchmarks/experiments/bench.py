"""A scratch folder and store in which to run `prattle` commands."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any


class Bench:
    def __init__(self, corpora: Path, folder: Path) -> None:
        self.corpora, self.folder = corpora.resolve(), folder.resolve()
        self.peak_mb = 0  # of the last command
        folder.mkdir(parents=True, exist_ok=True)

    def read(self, name: str) -> bytes:
        return (self.corpora / name).read_bytes()

    def write(self, name: str, data: bytes) -> None:
        (self.folder / name).write_bytes(data)

    def run(self, command: str) -> list[dict[str, Any]]:
        """The JSON results of `prattle COMMAND`."""
        env = os.environ | {"PRATTLE_HOME": str(self.folder), "REDIS_URL": ""}
        words = [sys.executable, "-m", "prattle", *shlex.split(command), "--json"]
        with subprocess.Popen(words, cwd=self.folder, env=env, stdout=subprocess.PIPE) as process:
            results = [json.loads(line) for line in process.stdout or ()]
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"Failed: prattle {command}")
        self.peak_mb = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        return results

    def evaluate(self, arguments: str) -> tuple[dict[str, float], dict[str, Any]]:
        """Bits a byte, and the measures of the replies, by generator."""
        (scored,) = self.run(f"evaluate {arguments}")
        return scored["bits_per_byte"], scored["samples"]

    def samples(self, commands: Iterable[str]) -> str:
        """A console block of each command with its text."""
        shown = (f"$ prattle {command}\n{self.run(command)[0]['text']}" for command in commands)
        return "```console\n" + "\n\n".join(shown) + "\n```"
