"""`prattle train`, `evaluate` and `demo`."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from engine.models.catalog import Catalog
from tests.conftest import ask, teach
from tests.support.texts import village


@pytest.fixture
def text():
    Path("My Village.txt").write_text("\n".join(village()))
    return "My Village.txt"


def test_train_then_use(cli, store, text):
    assert "prattle markov" in cli("train", text, "--only", "markov").out
    assert [model["name"] for model in cli("models", "--json").json] == ["My-Village"]
    command = ("markov", "old marta", "--count", 3, "--random-seed", 1, "-t", "0,7", "--json")
    replies = cli(*command).json
    assert replies == cli(*command).json
    assert len({reply["text"] for reply in replies}) == 3
    assert all(r["text"].startswith("old marta ") and r["model"] == "My-Village" for r in replies)
    assert cli("remove", "my-village").code == 0
    assert cli("markov").refused("no model yet")


@pytest.mark.parametrize("unit", ["word", "char"])
def test_the_summary_s_hget_works(cli, redis_server, text, monkeypatch, unit):
    monkeypatch.setenv("REDIS_URL", redis_server.url)
    command = cli("train", text, "--only", "markov", "--unit", unit).out.splitlines()[-1]
    assert re.match(rb"\d+ \S", subprocess.check_output(shlex.split(command)))


def test_training_over_something_else_needs_replace(cli, embedded, text):
    Path("other.txt").write_text("one two")
    train = ("train", "--only", "markov", "--name", "m")
    assert cli(*train, text).code == 0
    assert cli(*train, "other.txt").refused("other text", "--replace")
    assert cli(*train, text, "--unit", "char").refused("--unit word", "--replace")
    Path(text).write_text("")
    assert cli(*train, text).refused(text, "empty")
    assert ask(embedded)[0].endswith(".")
    Path(text).write_text("edited since")
    assert cli(*train, text).code == cli(*train, "other.txt", "--replace").code == 0
    assert ask(embedded) == ["one two"]


def test_training_one_part_keeps_the_other(cli, embedded, add_village, text):
    old = add_village(embedded)
    assert cli("train", text, "--name", "village", "--only", "markov", "--replace").code == 0
    new = Catalog(embedded).refresh().get("village")
    assert (new.lstm, new.markov.origin.names) == (old.lstm, (text,))


def test_a_tiny_corpus_still_gets_its_chain(cli):
    Path("hi.txt").write_text("hello there :)")
    ran = cli("train", "hi.txt")
    assert (ran.code, "at least 1,000 bytes" in ran.err) == (0, True)
    assert cli("markov").out == "hello there :)\n"
    assert cli("train", "hi.txt", "--only", "lstm").refused("at least 1,000 bytes")


def test_evaluate(cli, embedded, add_village, monkeypatch):
    monkeypatch.setattr("training.evaluation.report.SAMPLES", 20)
    add_village(embedded)
    Path("held-out.txt").write_text("\n".join(village(100, seed=1)))
    (scored,) = cli("evaluate", "village", "held-out.txt", "--json").json
    assert set(scored["bits_per_byte"]) == {"markov", "lstm", "blend"}
    assert all(0.2 < bits < 0.6 for bits in scored["bits_per_byte"].values())  # the source has 0.25
    assert scored["samples"]["markov"] == {"real_words": 1, "copied": 0, "closed": None}
    Path("times.txt").write_text("".join(f"10:{n} A lamp was sold.\n" for n in range(10, 40)))
    assert cli("evaluate", "village", "times.txt").refused("--format text")
    assert cli("evaluate", "village", "times.txt", "--format", "text").code == 0


def test_demo_shows_both_models_and_yields_to_the_operator_s(cli, embedded, quick):
    (shown,) = cli("demo", "--json").json
    assert all(shown["samples"][generator] for generator in ("markov", "lstm"))
    assert cli("demo").err == ""
    teach(embedded, ["a b"], "mine")
    assert cli("markov", "--json").json[0]["model"] == "mine"


def test_replaced_text_is_gone_from_every_part(cli, embedded, add_village):
    add_village(embedded)
    Path("small.txt").write_text("hello there")
    assert cli("train", "small.txt", "--name", "village", "--replace").code == 0
    model = Catalog(embedded).refresh().get("village")
    assert model.lstm is None
    assert embedded.keys("prattle:model:") == embedded.keys(model.markov.version.prefix)


def test_a_model_can_be_limited_to_some_servers(cli, text):
    def servers():
        return cli("models", "--json").json[0]["servers"]

    assert cli("train", text, "--only", "markov", "--servers", "7,8", "--server", 9).code == 0
    assert servers() == [7, 8, 9]
    assert cli("limit", "my-village", "mine").refused("ids")
    assert cli("limit", "my-village", "all").code == cli("rename", "my-village", "v").code == 0
    assert servers() == "all"
