"""`prattle doctor`."""

from pathlib import Path


def test_doctor(cli, redis_server, monkeypatch):
    assert "fault   models: There is no model yet" in cli("doctor").out
    Path("a.txt").write_text("a b")
    cli("train", "a.txt")
    assert cli("doctor").code == 0
    monkeypatch.setenv("REDIS_URL", redis_server.url)
    assert "Start one with prattle worker" in cli("doctor").out
    monkeypatch.setenv("REDIS_URL", redis_server.url.replace("//", "//:hunter2@"))
    ran = cli("doctor")
    assert (ran.code, "password" in ran.out, "hunter2" in ran.out + ran.err) == (1, True, False)
