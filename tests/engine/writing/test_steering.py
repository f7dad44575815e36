"""Replies under the critic's steering."""

import itertools

import pytest

from engine.markov.lanes import ChainLanes
from engine.models.records import Layout
from engine.requests import Request
from engine.service import Engine
from engine.text.words import words_in
from engine.writing.search import Search
from tests.conftest import ask, teach
from tests.support.texts import VOCABULARY, village


def test_steering_fades_with_heat_and_leaves_the_likeliest_alone(embedded):
    teach(embedded, village())
    for temperature, is_plain in ((0, True), (0.5, False), (1.5, False), (2, True), (5, True)):
        texts = [ask(embedded, count=5, temperature=temperature, polish=p) for p in (0, 1)]
        assert (texts[0] == texts[1]) == is_plain


FINNISH = [
    " ".join(words) + "."
    for words in itertools.product(
        ["Vanha mies", "Nuori nainen", "Pieni lapsi"],
        ["oli kaupungissa", "avasi oven", "oli hyvin väsynyt"],
        ["ja meni kotiin", "mutta ei sanonut mitään", "kuten aina"],
    )
]


@pytest.mark.parametrize(
    ("corpus", "training", "asking"),
    [
        (FINNISH, {}, {}),
        (village(), {"unit": "char"}, {}),
        ([" ".join(village())], {"layout": Layout.RAW}, {}),
        (village(), {}, {"fill": True, "allow_copies": True}),
    ],
    ids=["finnish", "characters", "raw", "textbook"],
)
def test_other_text_comes_out_as_drawn(embedded, corpus, training, asking):
    teach(embedded, corpus, **training)
    assert ask(embedded, count=9, **asking) == ask(embedded, count=9, polish=0, **asking)


def test_a_foreign_lstm_comes_out_as_drawn(embedded, quick):
    teach(embedded, FINNISH * 20, only="lstm", from_scratch=True)
    assert ask(embedded, "", 3, "lstm") == ask(embedded, "", 3, "lstm", polish=0)


@pytest.mark.parametrize("generator", ["lstm", "blend"])
def test_the_lstm_keeps_to_the_corpus_s_words_and_the_seed_s(embedded, add_village, generator):
    add_village(embedded)

    def strays(seed, **options):
        texts = ask(embedded, seed, 12, generator, temperature=1.2, **options)
        assert options or all(text.startswith(f"{seed} ") for text in texts)
        return set(words_in(" ".join(texts))) - VOCABULARY - set(words_in(seed))

    assert strays("Old Mart", polish=0)
    assert not strays("Old Mart")


@pytest.mark.parametrize("seed", ["pizza", "Zorblax", "A sailor painted the pizza"])
def test_an_unknown_word_is_taken_for_a_name_or_a_noun(embedded, seed):
    teach(embedded, village())
    for reply in Engine(embedded).answer([Request(generator="markov", seed=seed)] * 5):
        assert reply.text.removeprefix(seed + " ")[0].islower()
        assert (reply.text[-1], reply.note) == (".", "")


def test_an_unknown_about_word_stands_inside_a_sentence(embedded):
    teach(embedded, village())
    for text in ask(embedded, count=5, about="pizza"):
        before, after = text.split(" pizza ")
        assert (before[0].isupper(), after[0].islower(), after[-1]) == (True, True, ".")


def test_conversation_picks_the_telling_word(embedded):
    teach(
        embedded, [*(f"Then Watson {text.lower()}" for text in village(60)), *["I think so."] * 6]
    )
    asked = Request(generator="markov", in_reply_to="what do you think of Watson?")
    assert Engine(embedded).ask(asked).topic == "Watson"


@pytest.mark.parametrize(
    ("corpus", "message", "topics"),
    [
        (["He was ill.", "Then I'll go."], "I'll do it", {"I'll"}),
        (["He was ill.", "Then we go."], "I'll do it", {""}),
        (["Das weißt du nicht.", "Ich sehe die Tür."], "Magst du Pizza?", {""}),
        (["Das weißt du nicht.", "Ich sehe die Tür."], "siehst du die tur", {"Tür."}),
        (FINNISH, "oli ja pitsa", {""}),
    ],
)
def test_a_topic_is_the_word_that_was_meant_and_never_mere_grammar(
    embedded, corpus, message, topics
):
    teach(embedded, corpus * 6)
    asked = [Request(generator="markov", in_reply_to=message)] * 5
    assert {reply.topic for reply in Engine(embedded).answer(asked)} == topics


@pytest.mark.parametrize("generator", ["markov", "lstm"])
@pytest.mark.parametrize("polish", [0, 1])
def test_min_length_gives_whole_sentences(embedded, add_village, generator, polish):
    add_village(embedded)
    for text in ask(embedded, "Old Marta", 3, generator, min_length=400, length=700, polish=polish):
        assert 400 <= len(text) - len("Old Marta") <= 700
        assert all(line[0].isupper() and line.endswith(".") for line in text.splitlines())


def test_under_a_flood_searches_are_narrower(embedded, monkeypatch):
    teach(embedded, village())
    widths, extend = [], ChainLanes.extend
    monkeypatch.setattr(
        ChainLanes, "extend", lambda s, lanes: widths.append(len(lanes)) or extend(s, lanes)
    )
    widest = []
    for urgent in (False, True):
        widths.clear()
        replies = Engine(embedded).answer([Request(generator="markov")] * 8, urgent=urgent)
        assert all(reply.text.endswith(".") for reply in replies)
        widest.append(max(widths))
    assert widest[1] < widest[0] / 3


@pytest.mark.parametrize(("waiting", "searched"), [(6, 6), (7, 0)])
def test_a_flooded_lstm_gives_its_plain_draw(embedded, add_village, monkeypatch, waiting, searched):
    add_village(embedded)
    seeds, begin = set(), Search.__init__
    monkeypatch.setattr(Search, "__init__", lambda s, *a: seeds.add(a[2][0].name) or begin(s, *a))
    requests = [Request(generator="lstm", seed=f"{n} Old Marta") for n in range(waiting)]
    replies = Engine(embedded).answer(requests, urgent=True)
    assert all(reply.text for reply in replies)
    assert len(seeds) == searched


def test_load_and_length_narrow_a_search_together(embedded, add_village, monkeypatch):
    add_village(embedded)
    searches, begin = [], Search.__init__
    monkeypatch.setattr(Search, "__init__", lambda s, *a: searches.append(a) or begin(s, *a))

    def is_searched(waiting, min_length):
        searches.clear()
        long = Request(generator="lstm", min_length=min_length, length=min_length + 300)
        others = [Request(generator="markov", polish=0)] * (waiting - 1)
        assert Engine(embedded).answer([long, *others], urgent=True)[0].text
        return bool(searches)

    assert [is_searched(4, 0), is_searched(1, 1000), is_searched(4, 1000)] == [True, True, False]
