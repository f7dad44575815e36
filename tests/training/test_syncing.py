"""`prattle sync`."""

import json
import os
from pathlib import Path

from tests.conftest import ask, teach
from training import syncing


def test_sync(cli, embedded, monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: None)
    trained = []
    monkeypatch.setattr(
        syncing, "train_lstm", lambda catalog, *_: trained.append(catalog.refresh().names())
    )
    Path("in/notes").mkdir(parents=True)
    files = {
        "a.txt": "a b",
        "bad.json": "{",
        "notes/1.txt": "c d",
        "z.csv": "who,line\nada,e f\nbo,g h",
    }
    files |= {
        "mine.txt": "x y",
        "prattle.toml": '[z]\nfield = "line"\nwhere = ["who=bo"]\nonly = "markov"',
    }
    for name, content in files.items():
        Path("in", name).write_text(content)
    teach(embedded, ["by hand"], "mine")

    def outcomes():
        steps = map(json.loads, cli("sync", "in", "--json").out.splitlines())
        return {step["name"]: step["outcome"] for step in steps if step["part"] == "markov"}

    first = outcomes()
    assert "not valid JSON" in first["bad"]
    assert "not made by sync" in first["mine"]
    assert trained == [["a", "mine", "notes", "z"]] * 2
    assert ask(embedded, model="z") + ask(embedded, model="mine") == ["g h", "by hand"]
    Path("in/notes/2.txt").write_text("more")
    assert [outcomes()[name] for name in ("notes", "notes", "a", "z")] == [
        "trained",
        *["up to date"] * 3,
    ]
