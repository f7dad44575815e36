"""The engine: requests in, replies out, over whichever models the store holds now."""

import logging
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar, cast

from engine.errors import PrattleError, StoreError
from engine.markov.chain import Chain
from engine.markov.generator import MarkovDraws
from engine.markov.votes import Leanings, Tallies
from engine.models import copies
from engine.models.catalog import Catalog, damaged
from engine.models.records import LstmPart, MarkovPart, Part
from engine.requests import Reply, Request
from engine.stores import Store
from engine.text.blocklist import blocker
from engine.writing.judging import Job, settle

log = logging.getLogger(__name__)
_ATTEMPTS = 4  # at answering from a model that keeps being replaced


class Sized(Protocol):
    @property
    def size(self) -> int: ...


_Cached = TypeVar("_Cached", bound=Sized)


@dataclass
class _Learned:
    leanings: Leanings
    size: int


class Engine:
    """Not to be shared between threads: give each its own."""

    def __init__(self, store: Store, cache_mb: int = 256) -> None:
        self._store, self._catalog = store, Catalog(store)
        self._budget = cache_mb << 20
        self._cache: OrderedDict[Hashable, Sized] = OrderedDict()  # least recently used first

    def answer(self, requests: Sequence[Request]) -> list[Reply]:
        """One reply each, text or error. LSTM requests for the same model are run together.

        The catalog is checked after the work rather than before it. Old keys are deleted only once
        the catalog has moved on, so if it still names the same part, every read was sound.
        """
        try:
            if requests and not self._catalog.fields:
                self._catalog.refresh()
            replies: dict[int, Reply] = {}
            waiting = dict(enumerate(requests))
            for _ in range(_ATTEMPTS):
                parts = {index: self._part(request) for index, request in waiting.items()}
                replies |= self._run(waiting, parts)
                before = self._catalog.fields
                if self._catalog.refresh().fields is before:
                    break
                waiting = {i: r for i, r in waiting.items() if self._part(r) != parts[i]}
            else:
                replies |= dict.fromkeys(waiting, Reply(error="The model is changing. Try again."))
            return [replies[index] for index in range(len(requests))]
        except StoreError as error:
            return [Reply(error=str(error))] * len(requests)
        finally:
            self._shrink()

    def _part(self, request: Request) -> Part | str:
        """The part that serves a request, or why there is none."""
        kind = request.generator.kind
        try:
            return self._catalog.choose(kind, request.model, request.preferred_model).parts[kind]
        except PrattleError as error:
            return str(error)

    def _run(self, requests: dict[int, Request], parts: dict[int, Part | str]) -> dict[int, Reply]:
        replies = {}
        batches: dict[Hashable, list[int]] = defaultdict(list)
        for index, request in requests.items():
            if isinstance(part := parts[index], str):
                replies[index] = Reply(error=part)
            elif blocker(request.blocked)(request.seed or request.about):
                replies[index] = Reply(error="That seed holds a blocked word.")
            elif isinstance(part, LstmPart) and request.random_seed is None:
                batches[part.version.nonce, request.generator].append(index)
            else:  # int8 scaling depends on the batch, so a repeatable request runs alone
                batches[index].append(index)
        for batch in batches.values():
            part = cast(Part, parts[batch[0]])
            try:
                answers = self._generate(part, [requests[index] for index in batch])
            except StoreError:
                raise
            except PrattleError as error:
                answers = [Reply(error=str(error))] * len(batch)
            except Exception as error:  # corrupt data can raise anything, and the worker must live
                log.debug("%s reading %s", type(error).__name__, part.version.prefix)
                self._cache.pop(part.version.nonce, None)
                answers = [Reply(error=str(damaged(part.version.name)))] * len(batch)
            replies.update(zip(batch, answers, strict=True))
        return replies

    def _generate(self, part: Part, requests: Sequence[Request]) -> list[Reply]:
        jobs = [Job(r, part, None if r.allow_copies else self._copies(part)) for r in requests]
        if isinstance(part, MarkovPart):
            chain = self._cached(
                part.version.nonce, lambda: Chain(self._store, part, self._budget // 4)
            )
            settle(jobs, MarkovDraws(chain, jobs[0], self._leanings(requests[0].server, part)))
        else:
            from engine.lstm.generator import LstmDraws

            settle(jobs, self._cached(part.version.nonce, lambda: LstmDraws(self._store, part)))
        return list(map(_reply, jobs))

    def _copies(self, part: Part) -> copies.CopyIndex:
        return self._cached(
            (part.version.nonce, "copies"), lambda: copies.load(self._store, part.version)
        )

    def _leanings(self, server: int | None, part: Part) -> Leanings:
        if server is None:
            return {}
        tallies = Tallies(self._store, server, part.version.name)
        if (revision := tallies.revision()) is None:
            return {}

        def load() -> _Learned:
            leanings = tallies.leanings()
            return _Learned(leanings, 1000 + 500 * sum(len(x.factors) for x in leanings.values()))

        return self._cached(revision, load).leanings

    def _cached(self, key: Hashable, load: Callable[[], _Cached]) -> _Cached:
        if key not in self._cache:
            self._cache[key] = load()
        self._cache.move_to_end(key)
        return cast(_Cached, self._cache[key])

    def _shrink(self) -> None:
        """Drop what was used longest ago. The last request's few items always stay, emptied."""
        excess = sum(item.size for item in self._cache.values()) - self._budget
        for key, item in list(self._cache.items()) if excess > 0 else ():
            if excess <= 0:
                break
            excess -= item.size
            if isinstance(item, Chain):
                item.forget()
            if len(self._cache) > 3:
                del self._cache[key]


def _reply(job: Job) -> Reply:
    if job.best is None:
        return Reply(error="Every try held a blocked word. Try another seed or a shorter length.")
    _, text, candidate = job.best
    return Reply(text=text, model=job.part.version.name, topic=candidate.topic, note=candidate.note)
