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
        folder.mkdir(parents=True, exist_ok=True)

    def read(self, name: str) -> bytes:
        return (self.corpora / name).read_bytes()

    def write(self, name: str, data: bytes) -> None:
        (self.folder / name).write_bytes(data)

    def run(self, command: str) -> list[dict[str, Any]]:
        """The JSON results of `prattle COMMAND`."""
        env = os.environ | {"PRATTLE_HOME": str(self.folder), "REDIS_URL": ""}
        words = [sys.executable, "-m", "prattle", *shlex.split(command), "--json"]
        output = subprocess.check_output(words, cwd=self.folder, env=env)
        return list(map(json.loads, output.splitlines()))

    def bits_a_byte(self, arguments: str) -> dict[str, float]:
        return self.run(f"evaluate {arguments}")[0]["bits_per_byte"]

    def samples(self, commands: Iterable[str]) -> str:
        """A console block of each command with its text."""
        shown = (f"$ prattle {command}\n{self.run(command)[0]['text']}" for command in commands)
        return "```console\n" + "\n\n".join(shown) + "\n```"
