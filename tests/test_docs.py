"""The manual's examples."""

import re
import shlex
import subprocess

from harness.processes import PRATTLE, ROOT, environment


def test_the_redis_page_s_examples(cli, redis_server, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis_server.url)
    page = (ROOT / "docs" / "redis.md").read_text("utf-8")
    script = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", script, re.M)
    assert len(steps) > 6
    for command, expected in steps:
        command = command.replace("redis-cli", f"redis-cli -p {redis_server.port}")
        command = command.replace("| prattle", "| " + shlex.join(PRATTLE))
        output = subprocess.check_output(
            command, shell=True, text=True, env=environment(REDIS_URL=redis_server.url)
        )
        assert not expected or output == expected, command
