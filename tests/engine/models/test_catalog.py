"""Which model is meant."""

import pytest

from engine.errors import PrattleError
from engine.models import publishing
from engine.models.catalog import Catalog
from engine.models.records import Access
from engine.models.voices import choose_voice
from tests.conftest import teach


def test_the_line_of_defaults(store):
    for name in ("zeta", "alpha", "mid"):
        teach(store, ["a b"], name)
    catalog = Catalog(store).refresh()
    assert catalog.choose("markov", None).name == "zeta"
    catalog.set_default("MID")
    assert catalog.choose("markov", None).name == "mid"
    assert choose_voice(catalog, "markov", preferred=["gone", "alpha"]).name == "alpha"
    assert choose_voice(catalog, "markov", preferred=["gone"]).name == "mid"
    publishing.remove(catalog, "mid")
    assert catalog.choose("markov", None).name == "zeta"
    with pytest.raises(PrattleError, match="--only lstm"):
        catalog.choose("lstm", None)


def test_a_default_that_lacks_the_part_is_passed_over(embedded, add_village):
    teach(embedded, ["a b"], "first")
    add_village(embedded)
    assert Catalog(embedded).refresh().choose("lstm", None).name == "village"


@pytest.mark.parametrize(
    ("server", "access", "names"),
    [
        (None, Access.HOST, "book chat ours shared"),
        (1, Access.MEMBER, "book ours shared"),
        (2, Access.MEMBER, "book shared"),
        (None, Access.MEMBER, "book shared"),
    ],
)
def test_who_may_know_of_which_model(embedded, server, access, names):
    teach(embedded, ["a b"], "book")
    for name, servers in (("chat", None), ("ours", (1,)), ("shared", "all")):
        teach(embedded, ["a b"], name, private=True, servers=servers)
    teach(embedded, ["c d"], "ours")  # retraining does not lift a limit
    assert Catalog(embedded).refresh().seen_from(server, access).names() == names.split()
