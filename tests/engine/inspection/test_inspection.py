"""Looking inside a chain."""

from pathlib import Path

import pytest

from engine.inspection import plots
from engine.inspection.lookups import distribution, overview
from engine.markov.chain import Chain
from engine.requests import NextTokens
from tests.conftest import teach
from tests.support.texts import village


def test_inspect(cli, store):
    teach(store, ["a b c", "a b c", "a b c", "a b $d^$", "x b 猫"])
    (shown,) = cli("inspect", "m", "zz A b", "--temperature", 0.5, "--json", "--plot", "t.png").json
    assert shown["context"] == "a b"
    assert [(n["token"], n["count"]) for n in shown["next"]] == [("c", 3), ("$d^$", 1)]
    assert [n["probability"] for n in shown["next"]] == pytest.approx([0.9, 0.1])
    assert "█" in cli("inspect", "m", "b").out
    assert "Order 2: 7 contexts" in cli("inspect", "m", "--plot", "m.png").out
    assert all(Path(name).read_bytes().startswith(b"\x89PNG") for name in ("t.png", "m.png"))


@pytest.mark.filterwarnings("error:Glyph")
def test_plot_labels_are_text_in_any_script(embedded):
    chain = Chain(embedded, teach(embedded, ["a $x_$", "a мир", "a 猫", "a \U0010fffd"]).markov)
    figure = plots.temperature(distribution(chain, NextTokens(context="a"), None))
    plots.as_png(figure)
    assert {"$x_$", "мир", "[U+10FFFD]"} < {
        label.get_text() for label in figure.axes[0].get_yticklabels()
    }


def test_the_stationary_distribution_is_stationary(embedded):
    shown = overview(Chain(embedded, teach(embedded, village(50)).markov), 1000)
    shares = [item.probability for item in shown.stationary]
    stepped = [
        sum(s * row[n] for s, row in zip(shares, shown.transitions, strict=True))
        for n in range(len(shares))
    ]
    assert sum(shares) == pytest.approx(1)
    assert stepped == pytest.approx(shares)
