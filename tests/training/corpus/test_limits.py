"""The time and memory that reading a file may take."""

import os
import re
import signal
import time

import psutil
import pytest

from engine.errors import PrattleError
from tests.training.corpus.files import save
from training.corpus import limits
from training.corpus.formats import wiki
from training.corpus.loading import load
from training.corpus.options import ReadOptions


def spin(_file):
    re.match(r"(a+)+b", "a" * 31)  # for a minute or so, and in C


def swell(_file):
    held = b"x" * (100 << 20)
    time.sleep(30)
    return held


def crash(_file):
    os.kill(os.getpid(), signal.SIGUSR1)


@pytest.mark.parametrize(
    ("reader", "limit", "cause"),
    [
        (spin, {"SECONDS": 1}, "bad.xml is past the limit of 1 s"),
        (swell, {"BYTES": 50 << 20}, "bad.xml is past the limit of 50 MiB"),
        (crash, {}, "Cannot read bad.xml: its reader crashed"),
    ],
)
def test_a_file_past_its_allowance_is_refused_and_sync_goes_on(
    cli, embedded, monkeypatch, reader, limit, cause
):
    save("in/bad.xml", "<mediawiki>")
    save("in/good.txt", "a b")
    monkeypatch.setattr(os, "nice", lambda _: None)
    monkeypatch.setattr(wiki, "read", reader)
    for name, value in limit.items():
        monkeypatch.setattr(limits, name, value)
    children = psutil.Process().children()
    ran = cli("sync", "in")
    assert (ran.code, cause in ran.out, "good, markov: trained" in ran.out) == (1, True, True)
    assert psutil.Process().children() == children


def test_a_larger_file_is_allowed_more(monkeypatch):
    def use(reporter):
        with reporter.allowance("large", 2_000_000):
            held = b"x" * (100 << 20)
            time.sleep(0.1)
            return len(held)

    monkeypatch.setattr(limits, "BYTES", 50 << 20)
    assert limits.confined(use, print) == 100 << 20


def test_what_goes_wrong_in_there_comes_out_as_it_was(monkeypatch):
    with pytest.raises(PrattleError, match=r"gone\.txt.*No such file"):
        load(["gone.txt"], ReadOptions(), print)
    save("a.xml", "<mediawiki>")
    monkeypatch.setattr(wiki, "read", lambda _: {}["lost"])
    with pytest.raises(KeyError, match=r"(?s)lost.*gathering\.py"):
        load(["a.xml"], ReadOptions(), print)
