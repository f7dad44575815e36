"""Which model is meant."""

import pytest

from engine.errors import PrattleError
from engine.models import publishing
from engine.models.catalog import Catalog
from tests.conftest import teach


def test_the_line_of_defaults(store):
    for name in ("zeta", "alpha", "mid"):
        teach(store, ["a b"], name)
    catalog = Catalog(store).refresh()
    assert catalog.choose("markov", None).name == "zeta"
    catalog.set_default("MID")
    assert catalog.choose("markov", None).name == "mid"
    assert catalog.choose("markov", None, preferred="alpha").name == "alpha"
    assert catalog.choose("markov", None, preferred="gone").name == "mid"
    publishing.remove(catalog, "mid")
    assert catalog.choose("markov", None).name == "zeta"
    with pytest.raises(PrattleError, match="--only lstm"):
        catalog.choose("lstm", None)


def test_a_default_that_lacks_the_part_is_passed_over(embedded, add_village):
    teach(embedded, ["a b"], "first")
    add_village(embedded)
    assert Catalog(embedded).refresh().choose("lstm", None).name == "village"
