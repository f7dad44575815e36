from pathlib import Path

import pytest

LINES = [f"{'Ada' if n % 3 else 'Bo'},message {n}" for n in range(24)]


@pytest.fixture(autouse=True)
def _sample(isolated):
    Path("a.csv").write_text("\n".join(["author,text", *LINES, ",unsigned"]))


def test_it_shows_the_format_the_speakers_and_the_first_messages(cli):
    assert cli("preview", "a.csv").out.splitlines() == [
        "Read a.csv: CSV, column text, ASCII; 25 messages kept, 0 skipped.",
        "Speakers: Ada (16), Bo (8).",
        "A new model of this would be private.",
        "",
        *(line.replace(",", ": ") for line in LINES[:20]),
        "",
        "…and 5 more. --all shows them.",
    ]
    assert not Path("home").exists()


def test_json_holds_only_messages(cli):
    messages = cli("preview", "a.csv", "--all", "--json").json
    assert len(messages) == 25
    assert messages[0] == {"text": "message 0", "speaker": "Bo"}
    assert messages[-1] == {"text": "unsigned", "speaker": None}


def test_it_takes_the_options_of_training(cli):
    chosen = cli("preview", "a.csv", "--json", "--where", "speaker=bo", "--field", "author").json
    assert chosen == [{"text": "Bo", "speaker": "Bo"}] * 8
    assert cli("preview", "a.csv", "--raw", "--split", "lines").refused("--raw keeps every byte")
    assert cli("preview", "gone.txt").refused("gone.txt", "No such file")
