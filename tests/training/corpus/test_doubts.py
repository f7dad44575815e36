"""What is refused as doubtful, and naming the format."""

import os
import re
from pathlib import Path

import pytest

from engine.errors import PrattleError
from tests.support.texts import village
from tests.training.corpus.files import heard, read, save, table
from tests.training.corpus.test_documents import docx

LINES = village(40)
NOTES = "".join(f"{['ada', 'bo'][n % 2]}: {it}\nand so on\n" for n, it in enumerate(LINES))
DOUBTFUL = {
    "notes.txt": (NOTES, "labels, such as ada and bo"),
    "diary.txt": ("".join(f"3/9/24, 9:01 - {it}\n" for it in LINES), "timestamp"),
    "diary.docx": (docx(f"3/9/24, 9:01 - {it}" for it in LINES), "timestamp"),
    "diary.csv": (table([["text"], *([f"9:01 {it}"] for it in LINES)]), "timestamp"),
    "tags.json": ([{"text": f"<p>{it}</p>"} for it in LINES], "markup"),
    "main.js": ("const a = f(b);\nif (a) {\n  g(a, b);\n}\n" * 9, "code"),
    "tides.txt": ("".join(f"{n}.5 {n * 7}\n" for n in range(40)), "figures"),
    "rows.txt": ("".join(f"{n};x{n};{it}\n" for n, it in enumerate(LINES)), "cells"),
    "menu.html": ("<html>" + "<p>Tide tables</p><p>Home</p>" * 20, "fragments"),
}


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubt_names_its_cause_and_its_advice_works(name):
    content, cause = DOUBTFUL[name]
    with pytest.raises(PrattleError, match=f"{name} is .*{cause}") as refusal:
        read(name, content)
    advised = re.findall(r"--format (\w+)", str(refusal.value))
    assert advised
    assert all(len(read(name, format=format_)) > 30 for format_ in advised)


def test_a_format_that_would_misread_it_is_not_advised():
    words = "".join(f"{['ADA', 'BO'][n % 2]} {it} " for n, it in enumerate(LINES)).split()
    with pytest.raises(PrattleError, match=r"labels.*Bring only the words"):
        read("a.txt", "\n".join(words))


def test_the_named_format_is_the_one_that_reads():
    assert heard("a.txt", NOTES, format="script")[1] == ("bo", f"{LINES[1]} and so on")
    assert read("a.txt", "Ada: One.\nAda: Two.", format="text") == ["Ada: One.", "Ada: Two."]
    assert read("a.txt", DOUBTFUL["rows.txt"][0], format="table") == LINES
    assert heard("a.docx", docx(["Ada: One.", "Bo: Two."]), format="script")[1] == ("Bo", "Two.")
    log = "10:00 the lamp was lit\n" * 9 + "10:01 Ada: hello"
    assert heard("a.log", log, format="chat") == [("Ada", "hello")]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("script", "no speakers' labels"),
        ("chat", "no lines with a time"),
        ("play", "There are: pdf"),
    ],
)
def test_a_wrong_format_is_an_error(name, cause):
    with pytest.raises(PrattleError, match=cause):
        read("a.txt", "one line\nanother line", format=name)


def test_each_command_takes_a_format(cli, embedded, monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: None)
    save("in/notes.txt", NOTES)
    assert "ada (20), bo (20)" in cli("preview", "in", "--format", "script").out
    assert "Voices: ada" in cli("train", "in", "--format", "script", "--only", "markov").out
    Path("in/prattle.toml").write_text('[notes]\nformat = "script"\nonly = "markov"')
    assert "notes, markov: trained" in cli("sync", "in").out
