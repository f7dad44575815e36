"""The engine: queries in, replies out, over whichever models the store holds now."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from engine.cache import Cache
from engine.errors import UNEXPECTED, DamageError, PrattleError, StoreError, log_failure
from engine.inspection.lookups import look_up
from engine.models import copies
from engine.models.catalog import Catalog
from engine.models.records import Model, Part
from engine.replies import Reply
from engine.requests import Query, Request
from engine.stores import Store
from engine.text.blocklist import blocklist
from engine.writers import writer_of
from engine.writing.composing import Composition, compose

_ATTEMPTS = 4  # at answering from a model that keeps being replaced


class Engine:
    """Not to be shared between threads: give each its own."""

    def __init__(self, store: Store, cache_mb: int = 256) -> None:
        self._store, self._catalog = store, Catalog(store)
        self.cache = Cache(cache_mb)
        self._effort = 1.0

    def ask(self, query: Query) -> Reply:
        """One reply, with its error raised."""
        return self.answer([query])[0].checked()

    def answer(self, queries: Sequence[Query], *, urgent: bool = False) -> list[Reply]:
        """One reply each, which may be an error. It never raises.

        `urgent` queries share the effort of one, since someone is waiting for each.

        The catalog is checked after the work rather than before it. Old keys are deleted only once
        the catalog has moved on, so if it still names the same model, every read was sound.
        """
        try:
            if queries and not self._catalog.fields:
                self._catalog.refresh()
            self._effort = 1 / len(queries) if urgent and queries else 1
            replies: dict[int, Reply] = {}
            waiting = dict(enumerate(queries))
            for _ in range(_ATTEMPTS):
                models = {index: self._model(query) for index, query in waiting.items()}
                replies |= self._run(waiting, models)
                before = self._catalog.fields
                if self._catalog.refresh().fields is before:
                    break
                waiting = {i: q for i, q in waiting.items() if self._model(q) != models[i]}
            else:
                replies |= dict.fromkeys(waiting, Reply(error="The model is changing. Try again."))
            return [replies[index] for index in range(len(queries))]
        except StoreError as error:
            return [Reply(error=str(error))] * len(queries)
        except Exception as error:
            log_failure(error)
            return [Reply(error=UNEXPECTED)] * len(queries)

    def _model(self, query: Query) -> Model | str:
        """The model that serves a query, or why there is none."""
        try:
            return self._catalog.choose(query.kind, query.model, query.preferred_model)
        except PrattleError as error:
            return str(error)

    def _run(self, queries: dict[int, Query], models: dict[int, Model | str]) -> dict[int, Reply]:
        replies = {}
        batches: dict[tuple[Model, Hashable], list[int]] = defaultdict(list)
        for index, query in queries.items():
            if isinstance(model := models[index], str):
                replies[index] = Reply(error=model)
            elif refusal := _refusal(query):
                replies[index] = Reply(error=refusal)
            else:
                batches[model, _company(query) or index].append(index)
        for (model, _), batch in batches.items():
            answers = self._attempt(model, [queries[index] for index in batch])
            replies.update(zip(batch, answers, strict=True))
            self.cache.shrink()
        return replies

    def _attempt(self, model: Model, batch: Sequence[Query]) -> list[Reply]:
        """Whatever goes wrong fails this batch alone, with its true cause."""
        part = model.parts[batch[0].kind]
        try:
            if requests := [query for query in batch if isinstance(query, Request)]:
                return self._write(model, requests)
            return [look_up(self._store, model, query) for query in batch]
        except StoreError:
            raise
        except PrattleError as error:
            cause = str(error)
        except DamageError as error:
            cause = str(error.named(model.name))
        except Exception as error:
            log_failure(error)
            self.cache.discard(part.version.nonce)  # it may be half changed
            cause = UNEXPECTED
        return [Reply(error=cause)] * len(batch)

    def _write(self, model: Model, requests: Sequence[Request]) -> list[Reply]:
        part = model.parts[requests[0].kind]
        store, nonce = self._store, part.version.nonce
        writer = self.cache.get(nonce, lambda: writer_of(part.kind)(store, model, self.cache))
        begun = [
            Composition(r, part, None if r.allow_copies else self._copies(part), self._effort)
            for r in requests
        ]
        return compose(begun, writer)

    def _copies(self, part: Part) -> copies.CopyIndex:
        return self.cache.get(
            (part.version.nonce, "copies"), lambda: copies.load(self._store, part.version)
        )


def _refusal(query: Query) -> str:
    if isinstance(query, Request) and blocklist(query.blocked).finds(query.seed or query.about):
        return "That seed holds a blocked word."
    return ""


def _company(query: Query) -> Hashable:
    """What queries must share to be run together, or none. A batch sways int8 scaling."""
    if isinstance(query, Request) and writer_of(query.kind).shares_draws and not query.repeats:
        return query.generator
    return None
