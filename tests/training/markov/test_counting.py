"""Stored tables against a naive count."""

import subprocess
import sys
from collections import Counter, defaultdict
from itertools import chain

import loky
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.inspection.lookups import overview
from engine.markov.chain import Chain
from engine.markov.guarding import guard_from_tables
from engine.markov.rows import Row
from engine.markov.seeds import Seed
from engine.models.records import Layout
from engine.text.tokens import END, START, Unit
from engine.writing.discretion import Discretion
from tests.conftest import ask, corpus_of, teach
from tests.support.texts import play, village
from training.markov import counting, numbering, rendering

messages = st.lists(st.text("ab ~\n猫é", min_size=1, max_size=20), min_size=1, max_size=8)


def naive(texts, unit, order):
    counts = defaultdict(Counter)
    for text in texts:
        tokens = [START, *unit.tokenise(text), END]
        for at in range(order, len(tokens)):
            counts[unit.field(" ".join(tokens[at - order : at]))][tokens[at]] += 1
    return counts


def check_tables(store, texts, unit, order):
    part = teach(store, texts, unit=unit, order=order).markov
    for k in range(1, order + 1):
        rows = {
            field: Row(row).items() for field, row in store.read(part.version.order_key(k)).items()
        }
        assert {field: dict(row) for field, row in rows.items()} == naive(texts, unit, k)
        assert all(row == sorted(row, key=lambda item: -item[1]) for row in rows.values())
    assert dict(Chain(store, part).vocabulary()) == sum(naive(texts, unit, 1).values(), Counter())


@pytest.mark.parametrize("unit", Unit)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(messages)
def test_counts_are_exact(store, unit, texts):
    check_tables(store, texts, unit, 4)


@pytest.mark.parametrize(("unit", "order"), [(Unit.WORD, 5), (Unit.CHAR, 12)])
def test_counts_are_exact_across_slices_and_batches(store, unit, order, monkeypatch):
    monkeypatch.setattr(numbering, "_SLICE", 50)
    monkeypatch.setattr(rendering, "_BATCH", 30)
    monkeypatch.setattr(counting, "_PILE", 100)
    check_tables(store, [*village(40), "  \n".join(village(20))], unit, order)


def test_rows_read_as_plain_text(store):
    words = teach(store, ["a b c", "a b c", "a b d"]).markov.version
    characters = teach(store, ["In the"], "c", unit="char").markov.version
    assert store.get(words.order_key(2), "a b") == b"2 c 1 d"
    assert store.get(characters.order_key(5), "In th") == b"1 e"


@pytest.mark.parametrize("unit", Unit)
def test_pruning_shrinks_tables_and_leaves_sampling_alone(embedded, unit, monkeypatch):
    whole = teach(embedded, village(), "whole", unit=unit, order=8).markov
    monkeypatch.setattr(counting, "PRUNE_ABOVE", 100)
    pruned = teach(embedded, village(), "pruned", unit=unit, order=8).markov
    assert pruned.contexts[:2] == whole.contexts[:2]
    assert pruned.contexts[2] < whole.contexts[2]
    assert sum(pruned.contexts[3:]) < 0.8 * sum(whole.contexts[3:])
    assert "left out" in overview(Chain(embedded, pruned), 3).note
    for seed in ("", "The baker sold a small"):
        texts = [ask(embedded, seed, 30, model=name, order=8) for name in ("whole", "pruned")]
        assert texts[0] == texts[1]


def test_a_pruned_chain_still_tells_its_secrets_and_its_copies(embedded, monkeypatch):
    monkeypatch.setattr(counting, "PRUNE_ABOVE", 10)
    once = "kettle Marta violin baker mended the sold a lamp"
    part = teach(embedded, [*village(), once]).markov
    assert part.exact_order == 2
    guard = Discretion([guard_from_tables(embedded, part)], "", has_public=False)
    assert guard.safe_length(once, 0) is not None
    assert Seed(Chain(embedded, part), once.upper(), 3, bool).respelled() == once


def test_one_very_long_line(embedded):
    teach(embedded, [" ".join(village(2000)) * 20], layout=Layout.LINES)
    assert all(text.endswith(".") and len(text) <= 300 for text in ask(embedded, count=5))


@pytest.mark.parametrize("unit", Unit)
def test_several_processes_number_a_text_as_one_does(unit, monkeypatch):
    data = corpus_of([*village(20), "猫 é  " + " ".join(village(60, seed=1)), "The end"]).data
    alone = numbering.number(data, unit)
    monkeypatch.setattr(numbering, "_SHARE", 100)
    monkeypatch.setattr(loky, "cpu_count", lambda: 3)
    shared = numbering.number(data, unit)
    assert (shared.vocabulary, shared.ids.tolist()) == (alone.vocabulary, alone.ids.tolist())


def test_piles_change_no_table(embedded, monkeypatch):
    def tables(name):
        part = teach(embedded, play(), name, unit="char", order=7).markov
        prefix = part.version.prefix
        stored = {
            key.removeprefix(prefix): dict(zip(cells[::2], cells[1::2], strict=True))
            for key in embedded.keys(prefix)
            if (cells := list(chain.from_iterable(embedded.scan(key)))) and "commonest" not in key
        }
        top = [[n for _, n in it.commonest] for it in overview(Chain(embedded, part), 20).tables]
        return stored, top, part.contexts, part.speakers, part.pruned_from

    monkeypatch.setattr(counting, "PRUNE_ABOVE", 500)
    whole = tables("whole")
    monkeypatch.setattr(counting, "_PILE", 1000)
    assert tables("piled") == whole
    assert whole[-1] in (4, 5, 6)


def test_a_killed_trainer_leaves_no_helper_behind():
    script = """
import os, loky
from training.markov import numbering
numbering._SHARE, loky.cpu_count = 100, lambda: 2
numbering._Stretch.tokens = lambda *_: os._exit(9)
numbering.number(b"a b c\\xff" * 100_000, numbering.Unit.WORD)
"""
    # The output ends only once every process that inherited it has.
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert ran.returncode == 9
