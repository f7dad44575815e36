"""The command line, as a user types it."""

import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from engine.settings import Settings
from harness.processes import PRATTLE, environment
from tests.conftest import teach


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("markov -t -1", "0 to 5"),
        ("markov --length 0", "length"),
        ("markov --length x", "--length"),
        ("markov hi --about there", "not both"),
        ("markov --nope", "--nope"),
        ("train gone.txt", "gone.txt"),
        ("train x --order 99", "order"),
        ("train x --minutes nan", "minutes"),
        ("train x --name a:b", "Try a-b"),
        ("train x --raw --field f", "--raw"),
        ("default nope", "There are: m"),
        ("inspect m --plot no/where.png", "--plot"),
        ("import gone", "gone"),
        ("export m no/where", "There is no folder no"),
        ("worker", "REDIS_URL"),
        ("bot", "DISCORD_TOKEN"),
    ],
)
def test_a_mistake_is_one_plain_line(cli, embedded, line, cause):
    teach(embedded, ["a b"])
    ran = cli(*line.split())
    assert ran.refused(cause)
    assert len(ran.err.splitlines()) == 1


def test_a_bad_setting_is_named(cli, monkeypatch):
    monkeypatch.setenv("PRATTLE_COOLDOWN", "soon")
    assert cli("models").refused("PRATTLE_COOLDOWN")


def test_light_commands_leave_torch_alone_and_print_in_any_locale(embedded, tmp_path):
    teach(embedded, ["party 🎉 \x1b[2J time"])
    env = environment(
        PRATTLE_HOME=tmp_path / "home", LC_ALL="C", PYTHONUTF8=0, PYTHONCOERCECLOCALE=0
    )
    for arguments in (["--help"], ["markov"]):
        ran = subprocess.run(
            [sys.executable, "-X", "importtime", *PRATTLE[1:], *arguments],
            env=env,
            capture_output=True,
        )
        assert not re.search(rb"\| +(torch|discord|matplotlib)\n|Warning", ran.stderr)
    assert ran.stdout.decode().strip() == "party 🎉 \ufffd[2J time"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_the_env_file_is_read_however_it_was_saved(encoding):
    Path(".env").write_bytes("PRATTLE_BLOCKED_WORDS=café\r\n".encode(encoding))
    assert Settings.load().blocked_words == ("café",)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://127.0.0.1:{}?colour=red", "option"),
        ("redis://:hunter/2@127.0.0.1:{}", "%2F"),
        ("redis://:hunter#2@127.0.0.1:{}", "%23"),
        ("redis://:hunter[2@127.0.0.1:{}", "%5B"),
        ("127.0.0.1:{}", "must look like"),
    ],
)
def test_a_bad_redis_url_is_one_plain_line(cli, monkeypatch, redis_server, url, cause):
    monkeypatch.setenv("REDIS_URL", url.format(redis_server.port))
    ran = cli("models")
    assert ran.refused(cause)
    assert "hunter" not in ran.err


def test_version(cli):
    assert cli("--version").out == f"prattle {version('prattle-bot')}\n"
