import json
import os
import sys
from array import array
from contextlib import closing
from dataclasses import dataclass
from unittest.mock import patch

import pytest
from hypothesis import settings

import prattle
from engine.models.catalog import Catalog
from engine.models.records import Layout, Origin
from engine.requests import Request
from engine.service import Engine
from engine.stores.redis import RedisStore
from engine.stores.sqlite import SqliteStore
from engine.text.stream import BOUNDARY
from engine.transfer import export_model, import_model
from harness.processes import RedisServer, environment
from tests.support.recipes import small_networks
from tests.support.texts import village
from training.cli.terminal import TERMINAL
from training.corpus import Corpus
from training.lstm import hardware
from training.options import Options
from training.pipeline import train

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in os.environ.keys() - environment():
        monkeypatch.delenv(name)
    monkeypatch.setenv("PRATTLE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def one_core():
    """A GPU, or threads that follow the machine's load, would sway the weights."""
    with patch.multiple(hardware, CORES=1, _best_device=lambda: "cpu"):
        yield


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_server(shared_redis):
    shared_redis.client.flushall()
    return shared_redis


@pytest.fixture
def embedded(tmp_path):
    """The store that the command line uses by default."""
    with closing(SqliteStore(tmp_path / "home" / "models.sqlite")) as store:
        yield store


@pytest.fixture(params=["sqlite", "redis"])
def store(request, monkeypatch):
    """Each store in turn, which the command line then uses too."""
    if request.param == "sqlite":
        yield request.getfixturevalue("embedded")
    else:
        monkeypatch.setenv("REDIS_URL", url := request.getfixturevalue("redis_server").url)
        with closing(RedisStore(url)) as store:
            yield store


def corpus_of(messages, layout=Layout.LINES, private=False):
    """Each message is a text, or a speaker and a text."""
    said = [(None, message) if isinstance(message, str) else message for message in messages]
    data = b"".join(text.encode() + BOUNDARY for _, text in said)
    speakers = tuple(dict.fromkeys(who for who, _ in said if who))
    said_by = array("i", [speakers.index(who) if who else -1 for who, _ in said if speakers])
    origin = Origin(names=("test",), places="", text="", private=private)
    return Corpus(data, layout, origin, speakers, said_by)


def teach(store, messages, name="m", layout=Layout.LINES, private=False, **options):
    """The model, after training its chain, or the part that `only` names."""
    options = Options(**{"only": "markov"} | options)
    train(catalog := Catalog(store), name, corpus_of(messages, layout, private), options, TERMINAL)
    return catalog.get(name)


def ask(store, seed="", count=1, generator="markov", **options):
    """The texts of so many replies, each with its own fixed random seed."""
    requests = [
        Request(generator=generator, seed=seed, random_seed=n, **options) for n in range(count)
    ]
    return [reply.checked().text for reply in Engine(store).answer(requests)]


@pytest.fixture(scope="session")
def village_file(tmp_path_factory):
    """An exported model with both parts, trained once."""
    folder = tmp_path_factory.mktemp("village")
    with closing(SqliteStore(folder / "store")) as store, small_networks():
        teach(store, village(), "village", only=None, from_scratch=True)
        export_model(Catalog(store), "village", folder / "village.prattle", replace=False)
    return folder / "village.prattle"


@pytest.fixture
def quick():
    with small_networks():
        yield


@pytest.fixture
def add_village(village_file):
    return lambda store, name=None: import_model(
        Catalog(store), village_file, name, print, replace=True
    )


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        """Whether it failed, with the words on a last line of its own."""
        assert self.code != 0
        assert all(word in self.err.splitlines()[-1] for word in words), self.err
        return "Traceback" not in self.err


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the `prattle` command in this process."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["prattle", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            prattle.main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run
