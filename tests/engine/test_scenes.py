"""Scenes and voices on the command line."""

import json
from itertools import pairwise
from pathlib import Path

from engine.text.words import words_in
from tests.conftest import teach
from tests.support.texts import OWN_THINGS, play, village


def test_voices_take_turns_and_pick_up_a_word(cli, embedded):
    teach(embedded, play(), "play")
    teach(embedded, village(), "book")
    command = ("scene", "romeo", "book", "--lines", 5, "--about", "violin", "--random-seed", 1)
    lines = cli(*command, "--json").json
    assert [line["voice"] for line in lines] == ["play/romeo", "book"] * 2 + ["play/romeo"]
    assert "violin" in lines[0]["text"]
    for before, after in pairwise(set(words_in(line["text"])) for line in lines):
        assert any(len(word) > 3 for word in before & after)
    assert cli(*command).out.splitlines()[0] == f"ROMEO: {lines[0]['text']}"
    ran = cli("scene", "romeo", "bok")
    assert (ran.refused("Did you mean book?"), ran.out) == (True, "")


def test_one_training_gives_every_generator_the_cast(cli, quick):
    Path("play.jsonl").write_text(
        "\n".join(json.dumps({"author": a, "text": t}) for a, t in play(900))
    )
    assert "Voices: " in cli("train", "play.jsonl", "--from-scratch").out
    (model,) = cli("models", "--json").json
    assert {s["name"] for s in model["speakers"]} == set(OWN_THINGS)
    assert sum(s["messages"] for s in model["speakers"]) == 900
    for generator in ("markov", "lstm", "blend"):
        for who, things in OWN_THINGS.items():
            said = cli(generator, "--as", who, "--count", 12, "--random-seed", 1, "--json").json
            assert sum(any(thing in line["text"] for thing in things) for line in said) >= 8
    assert (
        cli("lstm", "--voice", "romeo+friar", "--json").json[0]["voice"]
        == "play/romeo+play/friar-laurence"
    )

    assert cli("export", "play", "file").code == cli("import", "file", "--name", "copy").code == 0
    assert cli("lstm", "--voice", "play+copy").refused("only the speakers of one model")
    said = [cli("lstm", "--voice", f"{m}/romeo", "--random-seed", 1).out for m in ("play", "copy")]
    assert said[0] == said[1] != ""


def test_inspect_takes_a_voice(cli, embedded):
    teach(embedded, play(), "play")
    for arguments in (["romeo"], ["play", "--voice", "romeo"]):
        (shown,) = cli("inspect", *arguments, "a small", "--json").json
        assert {item["token"] for item in shown["next"]} == set(OWN_THINGS["ROMEO"])
    (overview,) = cli("inspect", "play/romeo", "--top", 999, "--json").json
    assert round(sum(item["probability"] for item in overview["stationary"]), 9) == 1
    assert cli("inspect", "romeo+play", "a").refused("one voice at a time")
