"""Where training runs, and on how many threads."""

import time
from collections import Counter
from pathlib import Path

import pytest
import torch

from tests.support.texts import village
from training.lstm import hardware
from training.lstm.threads import Threads

NO_SUCH_GPU = "cuda:99"


@pytest.fixture
def machine(monkeypatch):
    """Runs steps on a made-up clock, given the seconds that one takes at each number of threads."""
    now, used = [1.0], [None]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(torch, "set_num_threads", lambda count: used.__setitem__(0, count))
    threads = Threads(4)

    def run(costs, seconds):
        steps, end = Counter(), now[0] + seconds
        while now[0] < end:
            steps[used[0]] += 1
            with threads.step():
                now[0] += costs[used[0]]
        return steps

    return run


IDLE, BUSY = {1: 0.04, 2: 0.025, 4: 0.02}, {1: 0.04, 2: 0.07, 4: 0.3}


@pytest.mark.parametrize("costs", [IDLE, BUSY, {1: 0.04, 2: 0.025, 4: 0.1}])
def test_training_is_about_as_fast_as_the_best_number_of_threads(machine, costs):
    assert machine(costs, 60).total() > 0.96 * 60 / min(costs.values())


def test_the_threads_follow_the_load(machine):
    machine(IDLE, 30)
    assert machine(BUSY, 30).total() > 0.94 * 30 / BUSY[1]
    assert machine(IDLE, 60).most_common(1)[0][0] == 4


@pytest.fixture
def train(cli, quick):
    Path("v.txt").write_text("\n".join(village(100)))
    return lambda: cli("train", "v.txt", "--only", "lstm", "--from-scratch")


def test_a_gpu_that_fails_gives_way_to_the_cpu(train, monkeypatch):
    monkeypatch.setattr(hardware, "_best_device", lambda: NO_SUCH_GPU)
    ran = train()
    (line,) = (line for line in ran.err.splitlines() if NO_SUCH_GPU in line)
    assert (ran.code, line.endswith("Using the CPU.")) == (0, True)


def test_the_setting_picks_the_device(train, monkeypatch):
    monkeypatch.setattr(hardware, "_best_device", lambda: NO_SUCH_GPU)
    monkeypatch.setenv("PRATTLE_DEVICE", "cpu")
    assert (ran := train()).code == 0
    assert NO_SUCH_GPU not in ran.err
    monkeypatch.setenv("PRATTLE_DEVICE", NO_SUCH_GPU)
    assert train().refused(NO_SUCH_GPU, "PRATTLE_DEVICE")
    monkeypatch.setenv("PRATTLE_DEVICE", "gpu")
    assert train().refused("PRATTLE_DEVICE", "cuda")
