"""The scripted sampler against the network that it was made from."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import torch

from engine.lstm import archive, weights
from engine.lstm.network import HISTORY, histories
from engine.models.keys import ARCHIVE
from engine.requests import Request
from engine.service import Engine
from harness.processes import environment
from tests.conftest import ask
from tests.support.texts import VOCABULARY, village
from training.lstm.recipe import Recipe
from training.lstm.scoring import as_tensor

TEXT = b"My cousin mended the heavy "


@pytest.fixture
def version(embedded, add_village):
    return add_village(embedded).lstm.version


def real_share(texts):
    words = " ".join(texts).lower().replace(".", "").split()
    return sum(word in VOCABULARY for word in words) / len(words)


def history_of(text):
    return histories(as_tensor(bytes(HISTORY - 1) + b"\xff" + text)[:, None])


@pytest.mark.filterwarnings("ignore:.*reduce_range")
@pytest.mark.parametrize("engine", [torch.backends.quantized.engine, "qnnpack"])
@pytest.mark.parametrize("blend", [False, True])
def test_the_archive_agrees_with_the_network(embedded, version, blend, engine, monkeypatch):
    monkeypatch.setattr(torch.backends.quantized, "engine", engine)  # Arm runs the second
    network, ngrams = weights.load(embedded, version)
    sampler = archive.load(embedded.get_blob(version.key(ARCHIVE)))
    with archive.running():
        _, traced = sampler(
            [list(TEXT)], [1], [1.0], [False], torch.zeros(len(TEXT) + 1, 1), blend, True
        )
        expected = network(history_of(TEXT))[0][:, 0]
        expected = ngrams(history_of(TEXT)[:, 0], expected) if blend else expected
    assert (torch.cat(traced).softmax(1) - expected.softmax(1)).abs().max() < 0.05


@pytest.mark.parametrize("temperature", [0.5, 2.0])
def test_frequencies_follow_the_temperature(embedded, version, temperature):
    sampler, lanes = archive.load(embedded.get_blob(version.key(ARCHIVE))), 1000
    noise = torch.linspace(0, 0.9995, lanes).expand(len(TEXT) + 1, -1)
    with archive.running():
        arguments = [list(TEXT)] * lanes, [1] * lanes, [temperature] * lanes, [False] * lanes
        written, traced = sampler(*arguments, noise, False, True)
    expected = ((traced[-1][0] / temperature).softmax(0))[list(b"lkvbca")]
    seen = Counter(text[0] for text in written)
    shares = torch.tensor([float(seen[byte]) for byte in b"lkvbca"])
    assert torch.allclose(shares / shares.sum(), expected / expected.sum(), atol=0.01)


def test_bare_torch_runs_the_archive(embedded, version, tmp_path):
    (tmp_path / "model.pt").write_bytes(embedded.get_blob(version.key(ARCHIVE)))
    code = (
        "import torch; model = torch.jit.load('model.pt');"
        "print(bytes(model([list(b'Old Mar')], [3], [0.0], [True], torch.rand(50, 1))[0][0]))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True).stdout.strip()
        == b"b'ta '"
    )


@pytest.mark.parametrize("generator", ["lstm", "blend"])
def test_a_trained_network_writes_new_sentences_of_real_words(embedded, version, generator):
    texts = ask(embedded, count=30, generator=generator)
    assert real_share(texts) > 0.95
    assert sum(text.endswith(".") for text in texts) >= 28
    assert not set(texts) & set(village())


def test_an_untrained_network_fails_the_same_test_but_writes_valid_text(embedded, version):
    untrained = Recipe(units=32, rows=257).network()
    ngrams = weights.load(embedded, version)[1]
    for table in ("weights", ARCHIVE):
        embedded.drop(version.key(table))
    weights.save(embedded, version, untrained, ngrams)
    weights.make_archive(embedded, version)
    texts = ask(embedded, count=10, generator="lstm", temperature=5, fill=True, length=200)
    assert real_share(texts) < 0.2
    assert all(len(text) <= 200 and not text.isascii() for text in texts)


def test_a_batch_keeps_each_request_apart(embedded, version):
    seeds = [
        "",
        "Old Marta",
        "тест 🎉",
        "The baker sold " * 30,
        "A sailor found a green kettle once again.",
    ]
    requests = [
        Request(
            generator="lstm", seed=seed, length=20 + 30 * n, temperature=[0, 1e-9, 5, 1, 0.5][n]
        )
        for n, seed in enumerate(seeds)
    ]
    for request, reply in zip(requests, Engine(embedded).answer(requests), strict=True):
        assert reply.text.startswith(request.seed)
        assert 0 < len(reply.text) - len(request.seed) <= request.length


def test_a_random_seed_repeats_beside_other_requests(embedded, version):
    fixed, other = Request(generator="lstm", random_seed=3), Request(generator="lstm")
    replies = Engine(embedded).answer([other, fixed, *[other] * 6])
    assert replies[1] == Engine(embedded).answer([fixed])[0]
    assert len({reply.text for reply in replies}) > 5


def test_an_unreadable_archive_is_rebuilt_from_the_weights(embedded, version):
    before = ask(embedded, generator="lstm")
    embedded.put(version.key(ARCHIVE), [b"0", b"not an archive"])
    assert ask(embedded, generator="lstm") == before


def test_ngram_probabilities_sum_to_one(embedded, version):
    chances, _ = weights.load(embedded, version)[1].predict(
        history_of(TEXT + "猫 zq".encode())[:, 0]
    )
    assert torch.allclose(chances.sum(1), torch.tensor(1.0), atol=1e-4)
    assert chances.min() > 0


def test_each_request_of_a_batch_gets_its_own_continuation(embedded, version):
    endings = {
        "Old M": "arta",
        "Her neigh": "bour",
        "My cou": "sin",
        "A sai": "lor",
        "The kee": "per",
    }
    requests = [Request(generator="lstm", seed=seed, temperature=0.1, polish=0) for seed in endings]
    texts = [reply.text for reply in Engine(embedded).answer(requests)]
    assert [text.split()[:2] for text in texts] == [(a + b).split() for a, b in endings.items()]


@pytest.mark.parametrize("generator", ["markov", "lstm", "blend"])
def test_temperature_0_repeats(embedded, version, generator):
    about = "violin" if generator == "markov" else ""
    cold = Request(generator=generator, temperature=0, about=about, fill=True)
    replies = Engine(embedded).answer([cold, Request(generator=generator)] * 12)
    assert len({reply.text for reply in replies[::2]}) == 1


def test_arm_gets_its_own_int8_engine_and_no_warning(embedded, add_village):
    add_village(embedded)
    on_arm = (
        "import atexit, platform, prattle, torch; platform.machine = lambda: 'aarch64';"
        "atexit.register(lambda: print(torch.backends.quantized.engine)); prattle.main()"
    )
    ran = subprocess.run(
        [sys.executable, "-c", on_arm, "blend", "Old Marta"],
        env=environment(PRATTLE_HOME=Path(embedded.location).parent),
        capture_output=True,
        text=True,
    )
    text, engine = ran.stdout.splitlines()
    assert (text.startswith("Old Marta "), engine, ran.stderr) == (True, "qnnpack", "")
