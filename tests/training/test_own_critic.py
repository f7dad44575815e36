"""A corpus in a language that no shipped critic reads."""

from random import Random

import pytest

from engine.models.catalog import Catalog
from tests.conftest import ask, teach
from training.critic import own


def sentences(count):
    """A made-up language, whose fourth word agrees with its first."""
    random = Random(0)
    for _ in range(count):
        ending, place = random.choice(["ok", "ini"]), random.choice(["vel", "dorp", "amsu"])
        who, deed = random.choice(["Bar", "Tul", "Nem"]), random.choice(["sab", "frin", "golm"])
        yield f"{who}{ending} ze ku {deed}{ending} {place}."


@pytest.fixture
def trained(embedded, quick, monkeypatch):
    monkeypatch.setattr(own, "FEWEST_TOKENS", 5000)
    return lambda count, **options: teach(embedded, sentences(count), from_scratch=True, **options)


def agreeing(store):
    texts = ask(store, count=60, allow_copies=True)
    return sum(words[3].endswith(words[0][3:]) for words in map(str.split, texts))


def test_it_trains_its_own_which_travels_with_it(trained, embedded, cli):
    trained(4000)
    assert agreeing(embedded) < 42
    trained(4000, only=None)
    cli("export", "m", "file")
    cli("remove", "m")
    cli("import", "file")
    assert agreeing(embedded) > 54


def test_a_small_one_goes_without(trained, embedded):
    trained(100, only=None)
    assert not Catalog(embedded).refresh().get("m").lstm.has_critic
