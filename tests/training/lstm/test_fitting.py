"""LSTM training."""

import io
import itertools
import math
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch

from engine.errors import PrattleError
from engine.lstm import weights
from engine.lstm.network import HISTORY, histories
from engine.models.catalog import Catalog
from tests.conftest import teach
from tests.support.recipes import SMALL, at_step
from tests.support.texts import village
from training.lstm import data, hardware, ngrams, recipe, scoring
from training.lstm.base import BASE, base_network
from training.lstm.fitting import Fit
from training.lstm.learner import Learner


def small_fit(stream, steps):
    torch.manual_seed(0)
    text, validation = data.split(stream)
    return Fit(
        Learner(data.fresh_network(SMALL, text), text, SMALL, hardware.choose()), validation, steps
    )


def test_validation_text_is_not_trained_on():
    stream = Random(0).randbytes(100_000)
    text, validation = (bytes(part.numpy()) for part in data.split(stream))
    assert len(text) + len(validation) == len(stream)
    assert not any(validation[at : at + 16] in text for at in range(0, len(validation), 16))


def test_scoring_in_lanes_matches_reading_straight_through():
    network, text = base_network(0), " ".join(village(20)).encode()
    padded = scoring.as_tensor(bytes(HISTORY - 1) + b"\xff" + text)[:, None]
    with torch.no_grad():
        straight = (
            network(histories(padded[:-1]))[0]
            .softmax(2)
            .gather(2, padded[HISTORY:, :, None].long())
        )
    in_lanes = scoring.lstm_chances(network, scoring.as_tensor(text))
    assert len(in_lanes) == len(text)
    assert scoring.nats(in_lanes) == pytest.approx(scoring.nats(straight), rel=0.03)


def test_the_base_is_small_knows_english_and_grows_unchanged():
    text = scoring.as_tensor(b"It was late in the evening when we came back to the house.")
    losses = [scoring.nats(scoring.lstm_chances(base_network(rows), text)) for rows in (0, 100_000)]
    assert BASE.stat().st_size <= 6_000_000
    assert losses[0] == losses[1] < 1.3


def test_training_stops_early_when_validation_loss_stops_falling():
    fit = small_fit(bytes(Random(0).choices(b"abcd", k=1500)), 1000)
    fit.run(math.inf, threading.Event(), lambda *_: None)
    assert fit.learner.steps < 700
    assert fit.loss == min(point.validation for point in fit.curve)


def test_the_learner_runs_the_network_that_is_served():
    torch.manual_seed(0)
    network, text = SMALL.network(), scoring.as_tensor(" ".join(village(40)).encode())
    network.table.normal_()
    exact = replace(hardware.choose(), device=torch.device("cpu"), dtype=torch.float32)
    learner = Learner(network, text, SMALL, exact)
    starts = torch.arange(SMALL.lanes) * len(text) // SMALL.lanes
    window = text[starts + torch.arange(2 * SMALL.span + HISTORY)[:, None]]
    with torch.no_grad():
        logits = network(histories(window[:-1]))[0]
    losses = torch.nn.functional.cross_entropy(logits.mT, window[HISTORY:].long(), reduction="none")
    expected = [float(half.mean()) for half in losses.chunk(2)]  # the second carries the memory
    assert [learner.step(pace=0), learner.step(pace=0)] == pytest.approx(expected, rel=1e-5)


def test_the_default_budget_is_the_same_work_on_a_slow_machine(embedded, quick, monkeypatch):
    usual = teach(embedded, village(100), only="lstm", from_scratch=True).lstm
    monkeypatch.setattr(time, "monotonic", itertools.count(step=5).__next__)
    torch.manual_seed(0)
    assert teach(embedded, village(100), only="lstm", from_scratch=True).lstm.loss == usual.loss


def test_a_machine_that_would_never_finish_is_cut_short(embedded, quick, monkeypatch, capsys):
    monkeypatch.setattr(time, "monotonic", itertools.count(step=50).__next__)
    assert 1000 < teach(embedded, village(), only="lstm", from_scratch=True).lstm.seconds < 1600
    assert "cut short" in capsys.readouterr().err


def test_minutes_are_counted_by_the_clock(embedded, quick, monkeypatch):
    monkeypatch.setattr(time, "monotonic", itertools.count(step=1).__next__)
    assert 55 < teach(embedded, village(), only="lstm", minutes=1).lstm.seconds < 70


def test_a_diverged_run_is_never_published(embedded, monkeypatch):
    monkeypatch.setattr(recipe, "choose", lambda *_: replace(SMALL, table_rate=math.nan))
    with pytest.raises(PrattleError, match="diverged"):
        teach(embedded, village(), only="lstm", from_scratch=True)
    assert embedded.keys("prattle:model") == []


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def test_an_early_stop_never_replaces_a_better_lstm(embedded, add_village, quick):
    before = add_village(embedded)
    with at_step(0, ctrl_c), pytest.raises(PrattleError, match="as it was"):
        teach(embedded, village(), "village", only="lstm")
    assert Catalog(embedded).refresh().get("village") == before


def test_the_ngram_table_is_bounded(monkeypatch):
    monkeypatch.setattr(ngrams, "MAX_CONTEXTS", 500)
    monkeypatch.setattr(ngrams, "MAX_TEXT", 20_000)
    table = ngrams.build(scoring.as_tensor(Random(0).randbytes(50_000)))
    assert len(table.keys) == 500
    assert torch.allclose(
        table.predict(torch.tensor([[0], [65], [2**50]]))[0].sum(1), torch.tensor(1.0)
    )


def test_ctrl_c_keeps_the_best_and_resume_goes_on(cli, embedded, quick):
    Path("v.txt").write_text("\n".join(village()))
    with at_step(10, ctrl_c):
        ran = cli("train", "v.txt", "--only", "lstm")
    assert (ran.code, "Stopped early" in ran.err) == (0, True)
    stopped = Catalog(embedded).refresh().get("v").lstm
    assert stopped.from_base
    assert cli("train", "v.txt", "--resume", "--plot", "loss.png").code == 0
    resumed = Catalog(embedded).refresh().get("v").lstm
    assert resumed.loss < stopped.loss
    assert resumed.seconds > stopped.seconds
    assert Path("loss.png").read_bytes().startswith(b"\x89PNG")


def test_a_foreign_script_starts_from_scratch_and_speaks_its_own_alphabet(cli, quick):
    letters = str.maketrans("abcdefghijklmnoprstuvwy", "абцдефгхийклмнопрстувшы")
    Path("ru.txt").write_text("\n".join(village(300)).lower().translate(letters), "utf-8")
    ran = cli("train", "ru.txt", "--only", "lstm", "--json")
    assert not cli("models", "--json").json[0]["lstm"]["from_base"]
    assert not any("a" <= letter <= "z" for letter in ran.json[0]["samples"]["lstm"])


def test_the_untuned_base_is_never_what_is_published(embedded, quick, monkeypatch):
    harmful = replace(recipe.for_base(0, 0), rate=0.05)  # so that tuning cannot beat the base
    monkeypatch.setattr(recipe, "for_base", lambda *_: harmful)
    text = [
        f"It was late in the evening when we came back to the house, {n} times." for n in range(30)
    ]
    monkeypatch.setattr(
        data, "split", lambda stream: (scoring.as_tensor(b"xq" * 999), scoring.as_tensor(stream))
    )
    version = teach(embedded, text, only="lstm").lstm.version
    assert not weights.load(embedded, version)[0].head.bias.equal(base_network(0).head.bias)


def test_an_lstm_that_cannot_write_words_says_so(cli, embedded, add_village, quick, monkeypatch):
    add_village(embedded)
    assert cli("lstm", "--json").json[0]["note"] == ""
    monkeypatch.setattr(recipe.Recipe, "steps", lambda *_: 3)
    Path("v.txt").write_text("\n".join(village()))
    ran = cli("train", "v.txt", "--from-scratch")
    assert (ran.code, "cannot write real words yet" in ran.err, "--resume" in ran.err) == (0, 1, 1)
    for generator in ("lstm", "blend"):
        assert "Try markov" in cli(generator, "--model", "v").err
    monkeypatch.setattr(sys, "stdin", io.StringIO("!lstm --model v"))
    assert "Try markov" in cli("chat", "--json").json[0]["small_print"]


def test_losses_are_shown_in_bits(cli, embedded, quick):
    Path("v.txt").write_text("\n".join(village(100)))
    ran = cli("train", "v.txt", "--only", "lstm", "--from-scratch")
    bits = Catalog(embedded).refresh().get("v").lstm.loss / math.log(2)
    assert all(f"{bits:.2f} bits a byte" in text for text in (ran.err, ran.out))
    assert cli("models", "--json").json[0]["lstm"]["bits_per_byte"] == pytest.approx(bits)


def test_the_gate_learns_when_to_trust_the_ngrams():
    table = ngrams.build(scoring.as_tensor(b"some text to count"))
    backoffs = torch.rand(4000, len(table.gate) - 1, generator=torch.manual_seed(0))
    sure = backoffs[:, 0] < 0.5
    ngrams.fit_gate(table, torch.full((4000,), 0.3), torch.where(sure, 0.9, 0.01), backoffs)
    assert ((table.trust(backoffs)[:, 0] > 0.5) == sure).float().mean() > 0.9


def test_training_does_without_torch_s_compiler():
    """Beside a build for CUDA, that brings in Triton, which fills the screen at exit."""
    Path("v.txt").write_text("\n".join(village(30)))
    script = "import sys, prattle\ntry: prattle.main()\nfinally: print(*sys.modules)"
    command = [sys.executable, "-c", script, "train", "v.txt", "--minutes", "0.001"]
    modules = subprocess.check_output(command, text=True).split()
    assert "training.lstm.learner" in modules
    assert "torch._dynamo" not in modules
