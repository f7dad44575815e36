"""`prattle sync`."""

import json
import os
import signal
from pathlib import Path

import pytest

from engine.models.catalog import Catalog
from tests.conftest import ask, teach
from tests.support.recipes import at_step
from tests.support.texts import village
from training import syncing
from training.corpus import loading


@pytest.fixture(autouse=True)
def same_priority(monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: None)


def test_sync_trains_every_chain_before_any_lstm_and_each_only_once(cli, embedded, quick):
    Path("in").mkdir()
    for seed, name in enumerate("ab"):
        Path(f"in/{name}.txt").write_text("\n".join(village(100, seed)))
    Path("in/prattle.toml").write_text("[a]\nfrom_scratch = true")
    parts = [("a", "markov"), ("b", "markov"), ("a", "lstm"), ("b", "lstm")]
    for outcome in ("trained", "up to date"):
        steps = cli("sync", "in", "--json").json
        assert [(s["name"], s["part"], s["outcome"]) for s in steps] == [
            (*p, outcome) for p in parts
        ]
    assert [model.lstm.from_base for model in Catalog(embedded).refresh().models()] == [False, True]
    assert ask(embedded, "Old M", generator="lstm", model="a", temperature=0)[0].startswith(
        "Old Marta"
    )


def test_sync_goes_on_past_bad_files_and_leaves_other_models_alone(cli, embedded):
    Path("in/notes").mkdir(parents=True)
    files = {
        "a.txt": "a b",
        "bad.json": "{",
        "notes/1.txt": "c d",
        "z.csv": "who,line\nada,e f\nbo,g h",
    }
    files |= {
        "mine.txt": "x y",
        "prattle.toml": '[z]\nfield = "line"\nwhere = ["who=bo"]\nonly = "markov"\npublic = true',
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
    assert Catalog(embedded).refresh().names() == ["a", "mine", "notes", "z"]
    assert ask(embedded, model="z") + ask(embedded, model="mine") == ["g h", "by hand"]
    Path("in/notes/2.txt").write_text("more")
    assert [outcomes()[name] for name in ("notes", "notes", "a", "z")] == [
        "trained",
        *["up to date"] * 3,
    ]


@pytest.mark.parametrize(
    ("text", "options"),
    [("hello", ""), ("\n".join(village(90, 1)), 'only = "markov"')],
    ids=range(2),
)
def test_an_lstm_that_is_not_remade_goes_with_its_text(cli, embedded, quick, text, options):
    Path("in").mkdir()
    Path("in/a.txt").write_text("\n".join(village(100)))
    Path("in/prattle.toml").write_text("[a]\nfrom_scratch = true")
    assert cli("sync", "in").code == 0
    assert Catalog(embedded).refresh().get("a").lstm
    Path("in/a.txt").write_text(text)
    Path("in/prattle.toml").write_text(f"[a]\n{options}")
    assert cli("sync", "in").code == 0
    assert list(Catalog(embedded).refresh().get("a").parts) == ["markov"]


@pytest.mark.parametrize("step", [0, 20])
def test_sigterm_stops_the_whole_sync(cli, embedded, quick, step):
    Path("in").mkdir()
    for name in "ab":
        Path(f"in/{name}.txt").write_text("\n".join(village(100)))
    with at_step(step, lambda: signal.raise_signal(signal.SIGTERM)):
        assert cli("sync", "in").refused("Stopped")
    assert Catalog(embedded).refresh().get("b").lstm is None
    assert "a, lstm: trained" in cli("sync", "in").out


def test_a_limit_is_applied_without_retraining(cli, embedded):
    Path("in").mkdir()
    Path("in/a.txt").write_text("a b")
    assert cli("sync", "in").code == 0
    Path("in/prattle.toml").write_text("[a]\nservers = [7, 8]")
    assert "a, markov: up to date" in cli("sync", "in").out
    assert Catalog(embedded).refresh().get("a").servers == (7, 8)


def test_what_an_earlier_release_misread_is_trained_again(cli, embedded, monkeypatch):
    Path("in").mkdir()
    Path("in/book.txt").write_text("a b")
    Path("in/WhatsApp Chat with +44 7700 900123.txt").write_text("1/2/24, 10:00 - Ada: hello\n" * 3)
    with monkeypatch.context() as patch:
        patch.setattr(loading, "READERS", 0)
        patch.setattr(syncing, "READERS", 0)
        cli("sync", "in")
    said = cli("sync", "in").out
    assert "book, markov: trained" in said
    assert "WhatsApp-Chat-with, markov: trained" in said
