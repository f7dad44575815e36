"""Which texts are private, and leaving a person out."""

import os
from pathlib import Path

import pytest

from engine.errors import PrattleError
from engine.models.catalog import Catalog
from tests.conftest import ask
from tests.support.chats import chat, whatsapp
from tests.support.texts import village
from tests.training.corpus.files import corpus_of, heard, table

SAID = [*chat(30), ("Bo", "ring 415-555-0134 (kidding) [photo]")]
ACTED = [("Ada", "(sighs) no"), ("Bo", "(laughs) yes")]
PASTED = "\n".join(f"{who}: {text}" for who, text in SAID)
CHATS = {
    "pasted.txt": PASTED,
    "spaced.txt": PASTED.replace("\n", "\n\n"),
    "lower.txt": PASTED.lower(),
    "reviews.txt": f"{PASTED}\nEpisode 4 was dull\nAct 2 was worse",
    "web.txt": PASTED.lower().replace(" ", "\xa0"),
    "theatre.txt": f"{PASTED}\nAct one was dull\n[DELETED]\n[REDACTED]",
    "tabs.txt": PASTED.replace(": ", "\t"),
    "names.txt": "\n\n".join(f"{who}\n{text}" for who, text in SAID),
    "line.txt": "\n".join(f"10:31\t{who}\t{text}" for who, text in SAID),
    "zoom.txt": "\n".join(f"10:31:02\t From {who} : {text}" for who, text in SAID),
    "unnamed.csv": table([("handle", "said"), *SAID]),
    "headless.csv": table(SAID),
    "acted.csv": table([("date", "user", "text"), *((1, *it) for it in [*ACTED, *SAID])]),
    "companion.json": {
        "character": "Ada",
        "episode": 1,
        "messages": [{"timestamp": 1, "text": text} for _, text in SAID],
    },
    "export.txt": whatsapp(SAID),
    "copied.txt": "\n".join(f"{who} — Today at 10:31\n{text}" for who, text in SAID),
    "table.csv": table([("timestamp", "sender", "message"), *(("1", *it) for it in SAID)]),
    "nameless.csv": table([("timestamp", "message"), *(("1", text) for _, text in SAID)]),
    "authors.json": [{"author": who, "text": text} for who, text in SAID],
}


@pytest.mark.parametrize("name", CHATS)
@pytest.mark.parametrize(
    "options", [{}, {"split": "lines"}, {"split": "paragraphs"}, {"raw": True}, {"format": "text"}]
)
def test_a_chat_is_private_however_it_is_read(name, options):
    corpus = corpus_of(name, CHATS[name], **options)
    assert corpus.origin.private
    assert (b"555-0134" in corpus.data) == ("raw" in options)


@pytest.mark.parametrize(
    "options", [{"split": "lines"}, {"raw": True}, {"format": "text"}, {"format": "script"}]
)
def test_so_is_one_that_no_reader_knows(options):
    ragged = PASTED.lower().replace("\n", "\nand more\n")
    assert corpus_of("a.txt", ragged, **options).origin.private


@pytest.mark.parametrize("name", ["lyrics", "fortunes", "markdown"])
def test_no_format_makes_a_chat_public_or_brings_a_person_back(name):
    assert corpus_of("a.txt", whatsapp(SAID), format=name).origin.private
    with pytest.raises(PrattleError, match=f"--format {name} reads no names"):
        corpus_of("a.txt", format=name, without=["Bo"])


@pytest.mark.parametrize("speakers", [True, False])
def test_what_preview_prints_is_private(cli, speakers):
    Path("chat.txt").write_text(whatsapp(SAID) if speakers else "\n".join(village(9)))
    Path("again.jsonl").write_text(cli("preview", "chat.txt", "--all", "--json").out)
    assert "would be private" in cli("preview", "again.jsonl").out


PUBLISHED = {
    "acts.txt": f"ACT I\n{PASTED}",
    "episodes.txt": f"Season 2, Episode 4\n{PASTED}",
    "directions.txt": f"Ada: (sighs) No.\nBo (to Ada): Yes.\n[Bo leaves]\n{PASTED}",
    "gutenberg.txt": f"*** START OF THE PROJECT GUTENBERG EBOOK X ***\n{PASTED}",
    "labels.txt": "\n\n".join(f"{who}:\n{text}" for who, text in SAID),
    "screenplay.txt": "\n\n".join(f"{who.upper()}\n{text}" for who, text in SAID),
    "show.csv": table([("Season", "Episode", "speaker", "text"), *((1, 1, *it) for it in SAID)]),
    "cast.csv": table([("character", "text"), *SAID]),
    "film.srt": "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{a}: {b}\n\n" for a, b in SAID),
    "acted.csv": table([("speaker", "text"), *ACTED, *SAID]),
    "book.txt": "\n".join(text for _, text in SAID),
    "verses.txt": "\n".join(f"1:{n} {text}" for n, (_, text) in enumerate(SAID, 1)),
}


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.parametrize("options", [{}, {"split": "lines"}])
def test_a_script_or_a_book_is_public(name, options):
    assert not corpus_of(name, PUBLISHED[name], **options).origin.private
    forced = corpus_of(name, private=True, **options)
    assert (forced.origin.private, b"555-0134" in forced.data) == (True, False)


@pytest.mark.parametrize(
    "label", ["Bo 415—555—0134", "Bo4155550134", "Bo_5550134", "Bo (415) 555-0134x2"]
)
def test_a_speaker_s_name_holds_no_number(label):
    assert heard("chat.txt", whatsapp([(label, "hello")] * 3))[0] == ("Bo", "hello")


def with_zed(label="Zed Moss"):
    return whatsapp([*chat(60), *[(label, f"Zed loves marzipan {n}") for n in "abc" * 4]])


def knows_zed(store):
    model = Catalog(store).refresh().get("chat")
    rows = (row for key in store.keys("prattle:model:") for row in store.read(key).values())
    return len(model.speakers) > 3 or any(b"marzipan" in row for row in rows)


@pytest.mark.parametrize(
    ("label", "typed"), [("Zed Moss", "zed-moss"), ("+44 7700 900123", "Person 1")]
)
def test_a_person_is_left_out_of_every_part_for_good(cli, embedded, quick, label, typed):
    Path("chat.txt").write_text(with_zed(label))
    cli("train", "chat.txt", "--from-scratch")
    cli("export", "chat", "before")
    assert knows_zed(embedded)
    assert cli("train", "chat.txt", "--resume", "--without", typed).refused("--resume")
    assert "is gone" in cli("train", "chat.txt", "--only", "markov", "--without", typed).err
    assert not knows_zed(embedded)

    Path("chat.txt").write_text(
        whatsapp([("+1 202 555 0142", "I am new here")] * 3) + with_zed(label)
    )
    assert cli("train", "chat.txt", "--only", "markov").code == 0
    assert ask(embedded, "I am", allow_copies=True) == ["I am new here"]
    assert cli("train", "chat.txt", "--split", "lines").refused("leave anyone out")
    assert cli("import", "before", "--replace").refused("bring back")
    assert not knows_zed(embedded)
    assert not any(it in cli("models", "--json").out for it in ("Zed", "900123"))


def test_a_misspelt_name_is_refused(cli):
    Path("chat.txt").write_text(with_zed())
    assert cli("train", "chat.txt", "--without", "Zed").refused("No speaker", "Zed Moss")
    assert "marzipan" not in cli("preview", "chat.txt", "--all", "--without", "ZED MOSS").out


def test_sync_leaves_a_person_out_even_when_the_line_is_deleted(cli, embedded, monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: None)
    Path("in").mkdir()
    Path("in/chat.txt").write_text(with_zed())
    for line, known in (("", True), ('without = ["Zed Moss"]', False), ("", False)):
        Path("in/prattle.toml").write_text(f'[chat]\nonly = "markov"\n{line}')
        assert (cli("sync", "in").code, knows_zed(embedded)) == (0, known)
