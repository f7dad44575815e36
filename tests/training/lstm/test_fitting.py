"""LSTM training."""

import math
import signal
import subprocess
import threading
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch

from engine.errors import PrattleError
from engine.lstm.network import HISTORY, histories
from engine.models.catalog import Catalog
from harness.processes import PRATTLE, environment, wait_for
from tests.conftest import corpus_of
from tests.support.recipes import SMALL
from tests.support.texts import village
from training.lstm import data, hardware, ngrams, recipe, scoring
from training.lstm.base import BASE, base_network
from training.lstm.fitting import Fit
from training.lstm.learner import Learner
from training.pipeline import Options, train_lstm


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
    fit.check_seconds = 0
    fit.run(time.monotonic() + 60, threading.Event(), lambda *_: None)
    assert fit.learner.steps < 700
    assert fit.loss == min(point.validation for point in fit.curve)


def test_a_diverged_run_is_never_published(embedded, monkeypatch):
    monkeypatch.setattr(recipe, "choose", lambda *_: replace(SMALL, table_rate=math.nan))
    options = Options(minutes=0.05, from_scratch=True)
    with pytest.raises(PrattleError, match="diverged"):
        train_lstm(Catalog(embedded), "m", corpus_of(village()), options, threading.Event())
    assert embedded.keys("prattle:model") == []


def test_an_early_stop_never_replaces_a_better_lstm(embedded, add_village):
    before, stopped = add_village(embedded), threading.Event()
    stopped.set()
    with pytest.raises(PrattleError, match="as it was"):
        train_lstm(Catalog(embedded), "village", corpus_of(village()), Options(), stopped)
    assert Catalog(embedded).refresh().get("village") == before


def test_the_ngram_table_is_bounded(monkeypatch):
    monkeypatch.setattr(ngrams, "MAX_CONTEXTS", 500)
    monkeypatch.setattr(ngrams, "MAX_TEXT", 20_000)
    table = ngrams.build(scoring.as_tensor(Random(0).randbytes(50_000)))
    assert len(table.keys) == 500
    assert torch.allclose(
        table.predict(torch.tensor([[0], [65], [2**50]]))[0].sum(1), torch.tensor(1.0)
    )


def test_ctrl_c_keeps_the_best_and_resume_goes_on(cli, embedded, tmp_path):
    Path("v.txt").write_text("\n".join(village(20_000)))
    env = environment(PRATTLE_HOME=tmp_path / "home")
    with subprocess.Popen([*PRATTLE, "train", "v.txt", "--only", "lstm"], env=env) as trainer:
        wait_for(lambda: any("warm-ups" in key for key in embedded.keys("")))
        time.sleep(2.5)
        trainer.send_signal(signal.SIGINT)
        assert trainer.wait(20) == 0
    stopped = Catalog(embedded).refresh().get("v").lstm
    assert stopped.from_base
    assert cli("train", "v.txt", "--resume", "--minutes", 0.07, "--plot", "loss.png").code == 0
    resumed = Catalog(embedded).refresh().get("v").lstm
    assert resumed.loss < stopped.loss
    assert resumed.seconds > stopped.seconds
    assert Path("loss.png").read_bytes().startswith(b"\x89PNG")


def test_a_foreign_script_starts_from_scratch_and_speaks_its_own_alphabet(cli):
    letters = str.maketrans("abcdefghijklmnoprstuvwy", "абцдефгхийклмнопрстувшы")
    Path("ru.txt").write_text("\n".join(village(300)).lower().translate(letters), "utf-8")
    ran = cli("train", "ru.txt", "--only", "lstm", "--minutes", 0.1, "--json")
    assert not cli("models", "--json").json[0]["lstm"]["from_base"]
    assert not any("a" <= letter <= "z" for letter in ran.json[0]["samples"]["lstm"])
