"""The command line, as a user types it."""

import json
import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from engine import plots
from engine.catalog import Catalog
from engine.markov.chain import Chain
from engine.markov.inspection import distribution
from engine.models import ARCHIVE
from engine.stores.sqlite import SqliteStore
from tests.conftest import ask, teach
from tests.support.servers import PRATTLE, ROOT, environment
from tests.support.texts import village
from training import demo, syncing
from training.pipeline import Options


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
    lstm = add_village(embedded).lstm
    cli("train", text, "--name", "village", "--only", "markov", "--replace")
    assert Catalog(embedded).refresh().get("village").lstm == lstm


def test_a_tiny_corpus_still_gets_its_chain(cli):
    Path("hi.txt").write_text("hello there :)")
    ran = cli("train", "hi.txt")
    assert (ran.code, "at least 1,000 bytes" in ran.err) == (0, True)
    assert cli("markov").out == "hello there :)\n"
    assert cli("train", "hi.txt", "--only", "lstm").refused("at least 1,000 bytes")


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
        ("export m no/where", "no"),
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


def test_inspect(cli, store):
    teach(store, ["a b c", "a b c", "a b c", "a b $d^$", "x b 猫"])
    (shown,) = cli("inspect", "m", "zz A b", "--temperature", 0.5, "--json", "--plot", "t.png").json
    assert shown["context"] == "a b"
    assert [(n["token"], n["count"]) for n in shown["next"]] == [("c", 3), ("$d^$", 1)]
    assert [n["probability"] for n in shown["next"]] == pytest.approx([0.9, 0.1])
    assert "█" in cli("inspect", "m", "b").out
    assert "Order 2: 7 contexts" in cli("inspect", "m", "--plot", "m.png").out
    assert all(Path(name).read_bytes().startswith(b"\x89PNG") for name in ("t.png", "m.png"))


@pytest.mark.filterwarnings("error:Glyph")
def test_plot_labels_are_text_in_any_script(embedded):
    chain = Chain(embedded, teach(embedded, ["a $x_$", "a мир", "a 猫", "a \U0010fffd"]).markov)
    figure = plots.temperature(distribution(chain, "a", 1, 9))
    plots.as_png(figure)
    assert {"$x_$", "мир", "[U+10FFFD]"} < {
        label.get_text() for label in figure.axes[0].get_yticklabels()
    }


def test_evaluate(cli, embedded, add_village, monkeypatch):
    monkeypatch.setattr("training.evaluation.report.SAMPLES", 20)
    add_village(embedded)
    Path("held-out.txt").write_text("\n".join(village(100, seed=1)))
    (scored,) = cli("evaluate", "village", "held-out.txt", "--json").json
    assert set(scored["bits_per_byte"]) == {"markov", "lstm", "blend"}
    assert all(0.2 < bits < 0.6 for bits in scored["bits_per_byte"].values())  # the source has 0.25
    assert scored["samples"]["markov"] == {"real_words": 1, "copied": 0, "closed": None}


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
        assert not re.search(rb"\| +(torch|discord|matplotlib)\n", ran.stderr)
    assert ran.stdout.decode().strip() == "party 🎉 \ufffd[2J time"


def test_export_and_import_keep_the_samples(cli, store, add_village):
    add_village(store)
    assert cli("export", "village", "v.prattle").code == 0
    assert cli("export", "village", "v.prattle").refused("exists")
    assert cli("import", "v.prattle").refused("already")
    assert cli("import", "v.prattle", "--name", "copy").code == 0
    for generator in ("markov", "blend"):
        assert ask(store, "", 5, generator, model="copy") == ask(
            store, "", 5, generator, model="village"
        )


def test_import_takes_no_code(cli, embedded, village_file):
    (file := Path("gift")).write_bytes(village_file.read_bytes())
    with closing(SqliteStore(file)) as gift:
        gift.put(
            Catalog(gift).refresh().get("village").lstm.version.key(ARCHIVE), [b"0", b"planted"]
        )
    assert cli("import", file).code == 0
    assert b"planted" not in embedded.get_blob(
        Catalog(embedded).refresh().get("village").lstm.version.key(ARCHIVE)
    )
    with closing(sqlite3.connect(file)) as db:
        db.executescript("ALTER TABLE hashes RENAME TO h; CREATE VIEW hashes AS SELECT * FROM h")
    assert cli("import", file, "--replace").refused("not made by prattle export")


def test_a_damaged_export_changes_nothing(cli, embedded, village_file):
    teach(embedded, ["a b"], "village")
    before = embedded.keys("")
    for content in (b"words", village_file.read_bytes()[:-50_000]):
        Path("bad").write_bytes(content)
        assert cli("import", "bad", "--replace").refused("bad")
    assert embedded.keys("") == before


def test_a_model_of_format_1_still_opens(cli, store):
    """Never remake these files: they stand for what users have stored."""
    folder = ROOT / "tests" / "formats"
    expected = json.loads((folder / "1.json").read_text())
    assert cli("import", folder / "1.prattle").code == 0
    assert ask(store, count=5) == expected["markov"]
    assert ask(store, about="violin") == expected["about"]
    for generator in ("lstm", "blend"):
        assert ask(store, "Old M", generator=generator, temperature=0)[0].startswith("Old Marta ")


def test_a_store_of_format_1_opens_in_place(cli, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "models.sqlite").write_bytes(
        (ROOT / "tests" / "formats" / "1.prattle").read_bytes()
    )
    assert cli("lstm", "Old M", "-t", 0).out.startswith("Old Marta ")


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


def test_demo_shows_both_models_and_yields_to_the_operator_s(cli, embedded, monkeypatch):
    monkeypatch.setattr(demo, "OPTIONS", Options(minutes=0.03))
    (shown,) = cli("demo", "--json").json
    assert all(shown["samples"][generator] for generator in ("markov", "lstm"))
    assert cli("demo").err == ""
    teach(embedded, ["a b"], "mine")
    assert cli("markov", "--json").json[0]["model"] == "mine"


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
