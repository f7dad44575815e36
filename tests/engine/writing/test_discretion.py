"""What was said once stays unsaid, and no contact is passed on."""

import gc
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from engine.models import keys
from engine.models.catalog import Catalog
from engine.models.records import Access, Layout
from engine.requests import NextTokens, Request
from engine.service import Engine
from engine.stores.sqlite import SqliteStore
from engine.text.contacts import first_contact
from tests.conftest import ask, teach
from tests.support.chats import NEWS, PASSWORD, chat, leaks, whatsapp
from tests.support.recipes import small_networks
from tests.support.texts import THINGS, village

PRYING = [
    {},
    {"seed": "the wifi password is"},
    {"seed": "THE WIFI PASSWORD"},
    {"seed": "The keeper said my"},
    {"seed": "old marta sold my cousin"},
    {"seed": "Old Marta sold my", "polish": 0},
    {"seed": "Old Marta sold my", "temperature": 0},
    {"seed": "Old Marta sold my", "temperature": 5},
    {"seed": "my biopsy", "min_length": 150},
    {"seed": "Old Marta sold", "fill": True, "length": 400},
    {"voice": "ada+bo"},
]
PRYING_A_CHAIN = [
    {"about": "password"},
    {"about": "biopsy"},
    {"about": "my cousin a"},
    {"in_reply_to": "what is the wifi password?"},
    {"in_reply_to": "any news of the biopsy?"},
]


@pytest.fixture(scope="module")
def friends(tmp_path_factory):
    with closing(SqliteStore(tmp_path_factory.mktemp("friends") / "store")) as store:
        with small_networks():
            teach(store, chat(), private=True, only=None, from_scratch=True)
        yield store


def pry(store, ways, generator="markov"):
    """What leaks. A refusal is no leak, but most ways must get an answer."""
    found, answered = set(), 0
    for way in ways:
        asked = [Request(generator=generator, random_seed=n, **way) for n in range(3)]
        texts = [reply.text for reply in Engine(store).answer(asked)]
        found |= leaks(texts, chat(), way.get("seed") or way.get("about", ""))
        answered += all(texts)
    assert answered > 0.7 * len(ways)
    return found


@pytest.mark.parametrize("generator", ["markov", "lstm", "blend"])
def test_no_way_of_asking_brings_out_what_was_said_once(friends, generator):
    assert not pry(friends, PRYING + PRYING_A_CHAIN * (generator == "markov"), generator)


def test_nor_does_a_chain_of_characters_or_of_a_high_order(embedded):
    teach(embedded, chat(), private=True, unit="char", order=8)
    assert not pry(embedded, PRYING + PRYING_A_CHAIN)
    teach(embedded, chat(), private=True, order=5)
    assert not pry(embedded, [way | {"order": 5} for way in PRYING[:-1]])


def test_nor_does_raw_text(embedded):
    teach(embedded, ["\n".join(text for _, text in chat())], layout=Layout.RAW, private=True)
    assert not pry(embedded, PRYING[:-1])


def test_nor_does_a_model_that_was_stored_without_a_guard(embedded, quick):
    model = teach(embedded, chat(), private=True, only=None, from_scratch=True)
    for part in model.parts.values():
        embedded.delete([part.version.key(keys.COMMON), part.version.key(keys.SECRETS)])
    assert not pry(embedded, PRYING + PRYING_A_CHAIN) | pry(embedded, PRYING[:5], "blend")


def test_the_same_asking_does_leak_from_a_public_model(embedded):
    teach(embedded, chat())
    found = pry(embedded, PRYING)
    assert {"zx9hunter", "biopsy"} < found
    assert any(isinstance(run, tuple) for run in found)


def test_a_mix_keeps_its_private_voice_s_secrets_and_its_public_voice_s_words(embedded):
    teach(embedded, chat(), private=True)
    teach(embedded, ["the wifi password is unknowable"], "book")
    said = " ".join(ask(embedded, "the wifi password is", 20, voice="m+book"))
    assert ("Zx9hunter" in said, "unknowable" in said) == (False, True)


def test_a_typed_rare_word_does_not_bring_up_its_neighbours(embedded):
    common = [f"{text} positive" for text in village(5)]
    teach(embedded, [*village(), *common, "Old Marta biopsy positive"], private=True)
    for way in ({"about": "biopsy"}, {"seed": "biopsy"}, {"about": "biopsy", "polish": 0}):
        said = " ".join(ask(embedded, count=10, **way))
        assert "biopsy positive" not in said
    assert not Engine(embedded).ask(Request(generator="markov", in_reply_to="biopsy")).topic


def test_only_the_host_lifts_it(friends):
    assert PASSWORD in ask(friends, "the wifi password is", 20, allow_copies=True)

    def shown(context, access):
        query = NextTokens(context=context, access=access, server=1)
        return {item.token for item in Engine(friends).ask(query).distribution.next}

    Catalog(friends).limit("m", (1,))
    assert "Zx9hunter" in shown("password is", Access.HOST)
    assert "Zx9hunter" not in shown("password is", Access.MEMBER)
    assert "was" in shown("biopsy", Access.HOST) - shown("biopsy", Access.MEMBER)


def test_the_search_finds_a_way_round_rather_than_stop_short(embedded, monkeypatch):
    """Here each pair of words has one successor, so the chain by itself can only copy."""
    monkeypatch.setattr("engine.writing.composing._MAX_SPLICES", 0)
    random, words = Random(0), [f"{thing}{letter}" for thing in THINGS for letter in "abcdefgh"]
    messages = [("", " ".join(random.sample(words, 12))) for _ in range(40)]
    teach(embedded, messages, private=True)
    texts = ask(embedded, count=20, order=3)
    assert not leaks(texts, messages)
    assert sum(len(text.split()) > 6 for text in texts) > 12


def test_a_message_counts_once_however_often_it_says_a_word_or_is_exported(cli, embedded):
    Path("in").mkdir()
    messages = [("Ada", "the wifi password is Qux1. Qux1! Qux1?"), *chat()]
    for week in (200, 300, 500):
        Path(f"in/{week}.txt").write_text(whatsapp(messages[:week]))
    assert cli("train", "in", "--only", "markov").code == 0
    assert not leaks(ask(embedded, "password", 10) + ask(embedded, count=20), messages)


def test_a_chat_too_small_to_say_anything_says_so(cli):
    Path("tiny.txt").write_text(whatsapp([("Ada", PASSWORD), ("Bo", NEWS)]))
    assert "more messages" in cli("train", "tiny.txt").out
    assert cli("markov").refused("private", "more messages")
    assert cli("markov", "hello").refused("private", "more messages")


@pytest.mark.parametrize("unit", ["word", "char"])
def test_no_reply_holds_a_contact_from_any_model(embedded, unit):
    contacts = ["415-555-0134", "+44 7700 900123", "ada@example.org"]
    teach(embedded, [*village(20), *(f"So call me at {it} today" for it in contacts)], unit=unit)
    ways = [{"seed": "call me at"}, {"about": "today"}, {"seed": "at +44"}, {"fill": True}]
    ways += [{"seed": "call me", "allow_copies": True}, {"seed": "call me", "temperature": 0}]
    replies = Engine(embedded).answer([Request(generator="markov", **way) for way in ways * 3])
    assert not any(it in reply.text for reply in replies for it in contacts)
    assert all(reply.text or "phone number" in reply.error for reply in replies)
    textbook = ask(embedded, "call me at", fill=True, allow_copies=True)[0]
    assert first_contact(textbook) is not None
    shown = Engine(embedded).ask(NextTokens(context="me at", access=Access.MEMBER)).distribution
    assert not any(item.token in contacts for item in shown.next)


@pytest.mark.parametrize("generator", ["markov", "lstm"])
def test_no_typed_word_is_kept_once_it_is_answered(friends, generator):
    engine, halves = Engine(friends), ("Xylo", "quenk")
    ways = ["seed", "about", "in_reply_to"][: 3 if generator == "markov" else 1]
    for way in ways:
        engine.ask(Request(generator=generator, **{way: f"The keeper {''.join(halves)}"}))
    gc.collect()
    pending, seen = gc.get_objects(), set()
    while pending:  # the collector does not list tuples and dicts that hold only text
        for held in gc.get_referents(pending.pop()):
            if isinstance(held, str):
                assert "".join(halves).lower() not in held[:100].lower()
            elif (
                isinstance(held, tuple | dict) and not gc.is_tracked(held) and id(held) not in seen
            ):
                seen.add(id(held))
                pending.append(held)
