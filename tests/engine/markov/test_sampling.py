"""Sampling from a chain."""

from collections import Counter
from random import Random

import pytest

from engine.markov.chain import Chain
from engine.markov.walk import Walker
from engine.requests import Request
from engine.service import Engine
from engine.stores.redis import RedisStore
from engine.text.tokens import END, START
from tests.conftest import ask, teach
from tests.support.texts import THINGS, village

COUNTS = {"a": 8, "b": 3, "c": 3, "d": 1}


@pytest.mark.parametrize("temperature", [0.5, 1, 2, 5])
@pytest.mark.parametrize(("unit", "gap"), [("word", " "), ("char", "")])
def test_frequencies_follow_the_temperature(store, unit, gap, temperature):
    part = teach(
        store, [f"x{gap}{t}" for t, n in COUNTS.items() for _ in range(n)], unit=unit
    ).markov
    chain = Chain(store, part)
    walker = Walker(chain, 2, temperature, Random(1), {})
    drawn = [walker.walk(("x",), 9)[0].strip() for _ in range(20_000)]
    weights = {token: count ** (1 / temperature) for token, count in COUNTS.items()}
    expected = {token: weight / sum(weights.values()) for token, weight in weights.items()}
    assert {t: n / len(drawn) for t, n in Counter(drawn).items()} == pytest.approx(
        expected, abs=0.012
    )


@pytest.mark.parametrize("temperature", [0, 1e-9])
def test_cold_sampling_takes_the_likeliest(embedded, temperature):
    teach(embedded, ["x b", "x a", "x b"])
    assert set(ask(embedded, "x", 20, temperature=temperature)) == {"x b"}


def test_a_random_seed_repeats_in_any_store_and_cache_state(embedded, redis_server):
    request, replies = Request(generator="markov", random_seed=7), set()
    for store in (embedded, RedisStore(redis_server.url)):
        teach(store, village())
        for engine in (Engine(store), Engine(store, cache_mb=0)):
            replies.add(engine.ask(request))
            engine.answer([Request(generator="markov", temperature=3)] * 20)
            replies.add(engine.ask(request))
    assert len(replies) == 1
    assert len(set(ask(embedded, count=20, polish=0))) == 20


def test_a_busy_table_is_read_whole_and_gives_the_same_text(store, monkeypatch):
    random = Random(0)
    part = teach(
        store, [" ".join(f"w{random.randrange(60)}" for _ in range(20)) for _ in range(300)]
    ).markov
    chains = [Chain(store, part), Chain(store, part, room=1 << 30)]

    def text(chain, seed):
        walker = Walker(chain, 3, 1, Random(seed), {})
        return [walker.walk((START,), 500) for _ in range(100)]

    expected = text(chains[0], 1), text(chains[0], 2)
    assert text(chains[1], 1) == expected[0]
    get = store.get_many
    monkeypatch.setattr(
        store, "get_many", lambda key, fields: not key.endswith(":3") and get(key, fields)
    )
    assert text(chains[1], 2) == expected[1]


def test_order_is_chosen_per_request(embedded):
    teach(embedded, ["a x b", "c x d"])
    assert set(ask(embedded, "a x", 30, order=1, polish=0, allow_copies=True)) == {"a x b", "a x d"}
    assert set(ask(embedded, "a x", 30, order=2, allow_copies=True)) == {"a x b"}
    assert "1 to 3" in Engine(embedded).answer([Request(generator="markov", order=4)])[0].error


@pytest.mark.parametrize(
    ("seed", "added"),
    [
        ("men", " stand fast"),
        ("MEN!!", " stand fast"),
        ("can’t", " stay long"),
        ("I CANT", " stay long"),
        ("so many words before we can't", " stay long"),
        ("we can't ?!", " stay long"),
        ("we can't xyzzy", " stay long"),
        ("cafe", " opens early"),
        ("men ", "stand fast"),
    ],
)
def test_seeds_are_forgiven(store, seed, added):
    teach(store, ["Men, stand fast", "we can't stay long", "the café opens early"])
    assert set(ask(store, seed, 5, polish="xyzzy" not in seed)) == {seed + added}


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize("seed", ["тест 🎉", "猫"])
def test_an_unknown_seed_is_continued_with_a_note(embedded, unit, seed):
    teach(embedded, village(), unit=unit)
    (reply,) = Engine(embedded).answer([Request(generator="markov", seed=seed, polish=0)])
    assert reply.text.startswith(seed + " ")
    assert len(reply.text) > len(seed) + 10
    assert "knows nothing" in reply.note


def test_a_finished_sentence_is_followed_by_another(embedded):
    teach(embedded, ["It rained.", "We left."])
    assert set(ask(embedded, "It rained.", 30)) == {"It rained. It rained.", "It rained. We left."}


@pytest.mark.parametrize("unit", ["word", "char"])
def test_markers_escapes_links_and_emoji_come_out_unchanged(store, unit):
    text = f"{START} a\tb {END}  ~ ~n ~+x 12 <a:Wave:123> https://Ex.org/A~b 👨‍👩‍👧‍👦\nlast"
    teach(store, [text], unit=unit)
    assert ask(store, allow_copies=True) == [text]


def test_japanese_recombines_without_spaces(embedded):
    corpus = ["私は猫が好きです。", "彼は猫が嫌いです。", "君は犬が好きですか。"]
    teach(embedded, corpus)
    texts = set(ask(embedded, count=20) + ask(embedded, "私は", 5))
    assert not texts & set(corpus)
    assert not any(" " in text for text in texts)


@pytest.mark.parametrize("unit", ["word", "char"])
def test_about_puts_the_word_inside_a_sentence(store, unit):
    teach(store, village(), unit=unit)
    for thing in [*THINGS, "supper", "the mill"]:
        for text in ask(store, count=3, about=thing):
            assert thing in text
            assert text[0].isupper()
            assert text.endswith(".")
    assert ask(store, about="zebra", polish=0)[0].startswith("zebra ")


def test_a_message_is_answered_about_its_most_telling_word(embedded):
    teach(embedded, village())
    text = ask(embedded, in_reply_to="is the VIOLIN in the zzz shop?")[0]
    assert "violin" in text
    assert "zzz" not in ask(embedded, in_reply_to="zzz")[0]
    assert "mill" in ask(embedded, in_reply_to="violin mill", blocked=("violin",))[0]
