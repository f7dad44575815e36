"""The measures that models are judged by."""

from dataclasses import replace
from random import Random

import pytest

from engine.models.records import Layout
from tests.conftest import corpus_of, teach
from tests.support.recipes import SMALL
from training.evaluation.report import bits_per_byte
from training.lstm import recipe


def sticky(size, seed):
    """Two letters, each repeating with chance 0.9: 0.469 bits a byte."""
    random, letter, text = Random(seed), 0, []
    for _ in range(size):
        text.append("ab"[letter := letter ^ (random.random() < 0.1)])
    return corpus_of(["".join(text)], Layout.RAW)


def test_every_generator_measures_a_source_of_known_entropy(embedded, quick, monkeypatch):
    monkeypatch.setattr(recipe, "choose", lambda *_: replace(SMALL, epochs=2))
    corpus = sticky(60_000, 0)
    options = {"unit": "char", "only": None, "from_scratch": True}
    model = teach(embedded, [corpus.stream.decode()], layout=Layout.RAW, **options)
    scores = bits_per_byte(embedded, model, sticky(40_000, 1))
    assert scores == pytest.approx(dict.fromkeys(("markov", "lstm", "blend"), 0.469), abs=0.025)


def test_a_word_chain_pays_for_known_and_unknown_words(embedded):
    def source(seed):  # eight words of four bytes: 0.75 bits a byte
        return " ".join(Random(seed).choices([letter * 3 for letter in "abcdefgh"], k=20_000))

    model = teach(embedded, [source(0)], layout=Layout.RAW)
    noise = "".join(Random(0).choices("ijklmnop", k=4000))  # at least 3 bits a byte
    known, unknown = (
        bits_per_byte(embedded, model, corpus_of([text], Layout.RAW))["markov"]
        for text in (source(1), noise)
    )
    assert known == pytest.approx(0.75, abs=0.01)
    assert 3 < unknown < 12
