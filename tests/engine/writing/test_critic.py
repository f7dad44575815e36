"""The critics that ship, and which one a model gets."""

from collections import Counter

import pytest

from engine.text.tokens import END
from engine.writing.critic.choosing import SHIPPED, language_of, shipped
from tests.conftest import ask, teach

SAMPLES = {
    "en": "I do not know what he said, but it was the best day of my life and we were all there.",
    "de": "Ich weiß nicht, was er gesagt hat, aber es war der schönste Tag und wir waren alle da.",
    "es": "No sé lo que dijo, pero fue el mejor día de mi vida y todos estaban en la casa con él.",
    "pt": "Não sei o que ele disse, mas foi o melhor dia da minha vida e todos estavam em casa.",
    "fr": "Je ne sais pas ce qu'il a dit, mais ce fut le plus beau jour de ma vie et de la leur.",
    "ru": "Я не знаю, что он сказал, но это был лучший день в моей жизни, и все мы были там.",
}
ITALIAN = (
    "Non so che cosa abbia detto, ma è stato il giorno più bello della mia vita con gli amici."
)


def score(language, before, token):
    critic = shipped(language)
    see = critic.vocabulary.see
    return critic.score(critic.begin(list(map(see, before.split()))), [0], [see(token)])[0]


def test_each_is_small():
    sizes = {file.stem: file.stat().st_size for file in SHIPPED.iterdir()}
    assert sizes.keys() == SAMPLES.keys()
    assert all(size <= (3.2e6 if name == "en" else 3e6) for name, size in sizes.items())


@pytest.mark.parametrize(
    ("language", "before", "good", "bad"),
    [
        ("en", "The old men in the garden", "were", "am"),
        ("en", "She could not possibly", "have", "had"),
        ("en", "He opened the door and", "walked", "walking"),
        ("en", "It was neither good", "nor", "than"),
        ("en", "i dont really", "know", "knows"),
        ("de", "Ich habe ihn gestern nicht", "gesehen", "sieht"),
        ("es", "Las niñas no", "son", "soy"),
        ("pt", "Os homens não", "são", "sou"),
        ("fr", "Nous ne le", "savons", "savez"),
        ("ru", "Она ничего не", "сказала", "сказал"),
    ],
)
def test_it_prefers_grammar(language, before, good, bad):
    assert score(language, before, good) > score(language, before, bad) + 1


def test_it_knows_a_whole_sentence():
    whole, cut = "He sat down by the fire.", "When he sat down by the."
    assert score("en", whole, END) > score("en", cut, END) + 2


@pytest.mark.parametrize(
    ("language", "token", "entry", "stops"),
    [
        ("en", '"Zorblax,', "~A~x", False),
        ("en", "DON’T!”", "don't", True),
        ("en", "(frobbing)", "~a~ing", False),
        ("en", "1984", "~number", False),
        ("en", ":)", "~symbol", False),
        ("en", "~nthe", "the", False),
        ("pt", "É", "é", False),
        ("de", "fur...", "für", False),
        ("fr", "l'ordinateur.", "~a~l'~eur", True),
    ],
)
def test_how_tokens_are_seen(language, token, entry, stops):
    vocabulary = shipped(language).vocabulary
    seen = vocabulary.see(token)
    assert (vocabulary.entries[seen.word], seen.stops) == (entry, stops)


def test_rows_are_read_apart():
    critic = shipped("en")
    see, words = critic.vocabulary.see, ["men", "man", "men"]
    memory = critic.read(critic.begin([see("The")]), [0, 0, 0], list(map(see, words)))
    together = critic.score(memory, [2, 1], [see("were")] * 2)
    alone = [score("en", before, "were") for before in ("The men", "The man")]
    assert together == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        *((text, name) for name, text in SAMPLES.items()),
        *((text, None) for text in (ITALIAN, "1 2 :)", f"{SAMPLES['en']} {SAMPLES['ru']}")),
    ],
)
def test_a_corpus_gets_the_critic_that_knows_its_words(text, language):
    assert language_of(Counter(text.split()).items()) == language


def test_only_the_critic_that_is_needed_is_loaded(embedded):
    teach(embedded, [SAMPLES["ru"]])
    shipped.cache_clear()
    ask(embedded, allow_copies=True)
    shipped("ru")
    assert shipped.cache_info().misses == 1
