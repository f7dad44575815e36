"""A limit widens only when the host asks for exactly that."""

import json
import os
from pathlib import Path

import pytest

from engine.models import audience, publishing
from engine.models.catalog import MODEL, Catalog
from engine.models.renaming import rename
from harness.processes import RedisServer
from tests.conftest import ask, teach
from tests.support.chats import chat, whatsapp
from tests.support.recipes import at_step
from tests.support.texts import play, village

CHAIN = "--only", "markov"


@pytest.fixture(autouse=True)
def files(monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: None)
    Path("in").mkdir()
    Path("in/chat.txt").write_text(whatsapp(chat(60)))
    Path("other.txt").write_text(whatsapp(chat(61)))
    Path("book.txt").write_text("\n".join(village(60)))


@pytest.fixture
def terms(cli):
    return lambda: {m["name"]: (m["private"], m["servers"]) for m in cli("models", "--json").json}


@pytest.fixture
def sync(cli):
    def run(lines=""):
        Path("in/prattle.toml").write_text(f'[chat]\nonly = "markov"\n{lines}')
        ran = cli("sync", "in")
        assert ran.code == 0, ran.out
        return ran.err

    return run


@pytest.mark.parametrize("before", ["book.txt", "other.txt"])
def test_all_does_not_pass_to_another_private_text(cli, terms, before):
    cli("train", before, "--name", "m", "--servers", "all", *CHAIN)
    ran = cli("train", "in/chat.txt", "--name", "m", "--replace", *CHAIN)
    assert (terms(), "narrower limit stands" in ran.err) == ({"m": (True, None)}, True)


def test_what_the_host_chose_outlives_retraining(cli, terms):
    for flags, expected in (
        (["--servers", "all"], (True, "all")),
        (["--servers", "1,2"], (True, [1, 2])),
        (["--public"], (False, [1, 2])),
    ):
        cli("train", "in/chat.txt", *CHAIN, *flags)
        Path("in/chat.txt").write_text(whatsapp(chat(70 + len(flags))))
        cli("train", "in/chat.txt", *CHAIN)
        assert terms() == {"chat": expected}
    cli("train", "other.txt", "--name", "chat", "--replace", *CHAIN)
    assert terms()["chat"][0]
    assert "book is private" in cli("train", "book.txt", "--private", *CHAIN).out
    assert "book is private" in cli("train", "book.txt", *CHAIN).out


@pytest.mark.parametrize(("out", "back"), [("export chat", "import"), ("backup", "restore")])
@pytest.mark.parametrize(
    ("saved", "since", "kept"),
    [("all", "1", [1]), ("1,2", "2,3", [2]), ("1", "all", [1]), ("1", "2", [])],
)
def test_a_copy_brings_its_limit_and_lifts_none(cli, store, terms, out, back, saved, since, kept):
    cli("train", "in/chat.txt", "--servers", saved, *CHAIN)
    cli(*out.split(), "file")
    cli("limit", "chat", since)
    assert "narrower limit stands" in cli(back, "file", "--replace").err
    assert terms() == {"chat": (True, kept)}
    cli("remove", "chat")
    assert "narrower" not in cli(back, "file").err
    assert terms() == {"chat": (True, saved if saved == "all" else json.loads(f"[{saved}]"))}


def test_a_public_copy_does_not_make_a_private_model_public(cli, terms):
    cli("train", "in/chat.txt", "--public", *CHAIN)
    cli("export", "chat", "file")
    cli("train", "in/chat.txt", "--private", *CHAIN)
    assert "stays private" in cli("import", "file", "--replace").err
    assert terms() == {"chat": (True, None)}


def test_sync_widens_only_when_its_file_is_changed_to_say_so(cli, terms, sync):
    sync('servers = "all"')
    cli("limit", "chat", "1")
    Path("in/chat.txt").write_text(whatsapp(chat(70)))
    assert "narrower limit stands" in sync('servers = "all"')
    assert terms() == {"chat": (True, [1])}
    for line, expected in (
        ("servers = [1, 2]", (True, [1, 2])),
        ("", (True, [1, 2])),
        ('servers = "all"', (True, "all")),
        ("", (True, None)),
        ("public = true", (False, None)),
        ("", (True, None)),
    ):
        sync(line)
        assert terms() == {"chat": expected}, line


def test_sync_follows_a_rename(cli, embedded, terms, sync):
    sync()
    cli("limit", "chat", "1")
    cli("rename", "chat", "pals")
    Path("in/chat.txt").write_text(whatsapp([("Ada", "so it goes")] * 3))
    sync()
    assert (terms(), ask(embedded)) == ({"pals": (True, [1])}, ["so it goes"])
    Path("elsewhere").mkdir()
    Path("other.txt").rename("elsewhere/chat.txt")
    assert "may be another" in cli("sync", "elsewhere").out
    assert (terms(), ask(embedded)) == ({"pals": (True, [1])}, ["so it goes"])


@pytest.mark.parametrize("parts", [(), ("--only", "lstm")])
def test_what_the_host_does_while_the_lstm_trains_stands(cli, store, terms, quick, parts):
    def meanwhile():
        Catalog(store).limit("chat", (1,))
        rename(Catalog(store), "chat", "pals")

    cli("train", "in/chat.txt", *CHAIN)
    with at_step(3, meanwhile):
        ran = cli("train", "in/chat.txt", "--servers", "all", "--from-scratch", *parts)
    assert (ran.code, terms()) == (0, {"pals": (True, [1])})
    assert store.keys("prattle:model:chat:") == []
    assert ask(store, generator="lstm")


def test_a_model_that_is_removed_while_it_trains_stays_removed(cli, embedded, terms, quick):
    with at_step(3, lambda: publishing.remove(Catalog(embedded), "chat")):
        assert cli("train", "in/chat.txt", "--from-scratch").refused("removed")
    assert (terms(), embedded.keys("prattle:model:")) == ({}, [])


@pytest.mark.parametrize("chosen", [False, True])
def test_a_restore_leaves_the_default_alone_unless_it_replaces(cli, embedded, chosen):
    teach(embedded, ["a b"], "old")
    cli("default", "old")
    cli("backup", "file")
    cli("remove", "old")
    teach(embedded, ["c d"], "new")
    if chosen:
        cli("default", "new")
    cli("restore", "file")
    assert ask(embedded) == ["c d"]
    cli("restore", "file", "--replace")
    assert ask(embedded) == ["a b"]


def test_a_claim_ends_with_privacy_but_a_limit_does_not(cli, embedded, terms):
    cli("train", "in/chat.txt", *CHAIN)
    Catalog(embedded).revise("chat", lambda model: audience.settled(model, [7]))
    assert "private, for server 7" in cli("models").out
    assert "private, for server 7" in cli("doctor").out
    cli("train", "in/chat.txt", "--public", *CHAIN)
    assert terms() == {"chat": (False, None)}


@pytest.mark.parametrize(
    ("messages", "from_chats", "private"),
    [
        (village(9), False, False),
        (village(9), True, True),
        (chat(), False, True),
        (play(), False, False),
    ],
    ids=["book", "known chat", "pasted chat", "play"],
)
def test_a_record_of_format_2_is_private_when_unsure(embedded, messages, from_chats, private):
    record = teach(embedded, messages).model_dump(mode="json", exclude={"privacy"}) | {"format": 2}
    del record["markov"]["origin"]["private"]
    record["markov"]["origin"]["from_chats"] = from_chats
    Catalog(embedded).change(
        lambda fields: fields.update({MODEL + "m": json.dumps(record).encode()})
    )
    assert Catalog(embedded).refresh().get("m").private == private


def test_what_is_removed_leaves_redis_s_log(cli, tmp_path, monkeypatch):
    with RedisServer(tmp_path, "--appendonly", "yes") as server:
        monkeypatch.setenv("REDIS_URL", server.url)
        cli("train", "in/chat.txt", *CHAIN)
        cli("remove", "chat")
        assert server.client.info("persistence")["aof_rewrites"] == 1
