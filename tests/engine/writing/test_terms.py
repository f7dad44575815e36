"""Each term of the search, by what it does to replies."""

import itertools
import re
from random import Random

import pytest

from engine.text.endings import unpaired
from engine.text.words import words_in
from tests.conftest import ask, teach
from tests.support.texts import THINGS, village


def agreeing(subjects, middle, states):
    """After the middle, a chain has forgotten who the subject was."""
    return [
        f"{subject} {middle} {verb} {state}."
        for verb, some in subjects.items()
        for subject in some
        for state in states
    ]


AGREEING = {
    "en": agreeing(
        {"was": ("The man", "A child"), "were": ("The men", "Two children")},
        "in the old house",
        ("very tired", "not at home", "quite happy"),
    ),
    "de": agreeing(
        {"habe": ("Ich",), "hast": ("Du",), "haben": ("Wir",)},
        "aber auch",
        ("es nicht gesehen", "das so gesagt", "nichts von ihm"),
    ),
}


@pytest.mark.parametrize("language", AGREEING)
def test_grammar_is_carried_past_the_chain_s_memory(store, language):
    def share(**options):
        texts = ask(store, count=100, allow_copies=True, **options)
        return sum(text in AGREEING[language] for text in texts) / len(texts)

    teach(store, AGREEING[language])
    assert share(polish=0) < 0.65
    assert share() > 0.85


def holding(word, texts):
    return sum(word in words_in(text) for text in texts) / len(texts)


@pytest.mark.parametrize("generator", ["markov", "lstm"])
def test_a_side_character_keeps_their_word(embedded, quick, monkeypatch, generator):
    own = [text for text in village(1000, 1) if "violin" in text] + village(60, 2)
    lines = [*(("Crowd", text) for text in village(1500)), *(("Fiddler", text) for text in own)]
    teach(embedded, lines, only=generator, from_scratch=True)
    said = ask(embedded, "", 50, generator, voice="fiddler")
    assert 0.65 < holding("violin", said) / holding("violin", own) < 1.5
    assert holding("violin", ask(embedded, "", 20, generator, voice="crowd")) < 0.2
    if generator == "lstm":  # whose own draws hardly know the speaker
        monkeypatch.setattr("engine.writing.polishing._PROMPTED", 0)
        assert holding("violin", ask(embedded, "", 30, generator, voice="fiddler")) > 0.3


def test_each_voice_of_a_mix_is_heard(embedded):
    teach(embedded, [re.sub("|".join(THINGS), "blorp", text) for text in village()], "odd")
    teach(embedded, [text.replace("at the fair", "on the zibble") for text in village()])
    texts = ask(embedded, count=40, voice="m+odd")
    assert min(holding("blorp", texts), holding("zibble", texts)) > 0.55


def forks(store, common, rare, **options):
    """How often the search takes a way that the corpus takes three times in four."""
    teach(store, [common] * 3 + [rare])
    return ask(store, count=40, allow_copies=True, **options).count(common) / 40


@pytest.mark.parametrize(
    ("again", "fresh"),
    [
        ("We saw the garden and then a garden.", "We saw the garden and then a house."),
        ("It is on the one and not on the other.", "It is on the one and not in the other."),
        ("She said it was so so bad.", "She said it was so very bad."),
    ],
    ids=["word", "pair", "stutter"],
)
def test_repeats_are_avoided(embedded, again, fresh):
    assert forks(embedded, again, fresh, order=3, polish=0) > 0.55
    assert forks(embedded, again, fresh, order=3, polish=0.01) < 0.5


def test_every_pair_is_the_corpus_s_and_quotes_are_closed(embedded):
    random, words = Random(0), ["the", "very", "old", "man", "said", "it", "was", '"so', 'it"']
    corpus = [" ".join(random.choices(words, k=12)) for _ in range(8)]
    teach(embedded, corpus)
    pairs = {pair for text in corpus for pair in itertools.pairwise(text.split())}
    for text in ask(embedded, count=40, order=1):
        said = words_in(text)
        assert set(itertools.pairwise(text.split())) <= pairs
        assert not any(said[n : n + 2] == said[n + 2 : n + 4] for n in range(len(said)))
        assert not unpaired(text)


def test_a_steered_reply_ends_within_its_length(embedded):
    teach(embedded, [*village(), *["The keeper found it.", "A sailor sold one."] * 40])
    texts = ask(embedded, count=40, length=40, allow_copies=True)
    assert all(text.endswith(".") for text in texts)


def test_a_topic_is_never_cut(embedded, cli):
    teach(embedded, ["We sold the violin, and then the kettle."])
    assert cli("markov", "--about", "violin", "--length", 4).refused("no room")
    for length in range(6, 12):
        assert all(
            "violin" in text for text in ask(embedded, count=3, about="violin", length=length)
        )
