"""The engine: queries in, replies out, over whichever models the store holds now."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial

from engine.answers.answering import answer_to
from engine.cache import Cache
from engine.errors import UNEXPECTED, DamageError, PrattleError, StoreError, log_failure
from engine.guards import guard_of
from engine.inspection.lookups import look_up
from engine.models import copies
from engine.models.catalog import Catalog
from engine.models.copies import CopyIndex
from engine.models.records import Access
from engine.models.voices import Voice, choose_voice
from engine.quiz import telling_line
from engine.replies import Reply
from engine.requests import Clue, Query, Request
from engine.stores import Store
from engine.text.blocklist import blocklist
from engine.writers import critic_of, writer_of
from engine.writing.composing import Composition, compose, first_job
from engine.writing.critic.network import Critic
from engine.writing.discretion import Discretion
from engine.writing.pace import Pace

_ATTEMPTS = 4  # at answering from a model that keeps being replaced
_Task = tuple[Query, Voice]


class Engine:
    """Not to be shared between threads: give each its own."""

    def __init__(self, store: Store, cache_mb: int = 256) -> None:
        self._store, self._catalog = store, Catalog(store)
        self.cache = Cache(cache_mb)

    def ask(self, query: Query) -> Reply:
        """One reply, with its error raised."""
        return self.answer([query])[0].checked()

    def answer(
        self,
        queries: Sequence[Query],
        *,
        urgent: bool = False,
        make_way: Callable[[], None] | None = None,
    ) -> list[Reply]:
        """One reply each, which may be an error. It never raises.

        `urgent` queries share the effort of one, since someone is waiting for each. `make_way`
        is called now and then, and may have this engine answer others in the meantime.

        The catalog is checked after the work rather than before it. Old keys are deleted only once
        the catalog has moved on, so if it still names the same model, every read was sound.
        """
        if not queries:
            return []
        try:
            if not self._catalog.fields:
                self._catalog.refresh()
            pace = Pace(1 / len(queries) if urgent else 1, make_way)
            replies: dict[int, Reply] = {}
            waiting = dict(enumerate(queries))
            for _ in range(_ATTEMPTS):
                voices = {index: self._voice(query) for index, query in waiting.items()}
                before = self._catalog.fields
                replies |= self._run(waiting, voices, pace)
                if self._catalog.refresh().fields is before:
                    break
                waiting = {i: q for i, q in waiting.items() if self._voice(q) != voices[i]}
            else:
                replies |= dict.fromkeys(waiting, Reply(error="The model is changing. Try again."))
            return [replies[index] for index in range(len(queries))]
        except StoreError as error:
            return [Reply.failing(error)] * len(queries)
        except Exception as error:
            log_failure(error)
            return [Reply(error=UNEXPECTED)] * len(queries)

    def _voice(self, query: Query) -> Voice | Reply:
        """The voice that serves a query, or why there is none."""
        catalog = self._catalog.seen_from(query.server, query.access, query.hidden)
        try:
            return choose_voice(catalog, query.kind, query.voice, query.model, query.preferred)
        except PrattleError as error:
            return Reply.failing(error)

    def _run(
        self, queries: dict[int, Query], voices: dict[int, Voice | Reply], pace: Pace
    ) -> dict[int, Reply]:
        replies = {}
        batches: dict[Hashable, dict[int, _Task]] = defaultdict(dict)
        for index, query in queries.items():
            if isinstance(voice := voices[index], Reply):
                replies[index] = voice
            elif refusal := _refusal(query):
                replies[index] = Reply(error=refusal)
            else:
                batches[_company(query, voice) or index][index] = query, voice
        for batch in batches.values():
            replies.update(zip(batch, self._attempt(list(batch.values()), pace), strict=True))
            self.cache.shrink()
        return replies

    def _attempt(self, batch: Sequence[_Task], pace: Pace) -> list[Reply]:
        """Whatever goes wrong fails this batch alone, with its true cause."""
        first, voice = batch[0]
        parts = [model.parts[first.kind] for model in voice.models]
        try:
            if requests := [(query, each) for query, each in batch if isinstance(query, Request)]:
                return self._write(requests, pace)
            if isinstance(first, Clue):
                return [self._clue(first, voice)]
            return [look_up(self._store, voice, first, self._discretion(first, voice))]
        except StoreError:
            raise
        except PrattleError as error:
            failure = error
        except DamageError as error:
            failure = error.named(" or ".join(model.name for model in voice.models))
        except Exception as error:
            log_failure(error)
            for part in parts:
                self.cache.discard(part.version.nonce)  # it may be half changed
            failure = PrattleError(UNEXPECTED)
        return [Reply.failing(failure)] * len(batch)

    def _write(self, tasks: Sequence[tuple[Request, Voice]], pace: Pace) -> list[Reply]:
        first, voice = tasks[0]
        writer = writer_of(first.kind).of(self._store, voice.models[0], first.kind, self.cache)
        return compose([self._begin(*task, pace.effort) for task in tasks], writer, pace)

    def _clue(self, clue: Clue, voice: Voice) -> Reply:
        writer = writer_of(clue.kind).of(self._store, voice.models[0], clue.kind, self.cache)
        return telling_line(
            clue, voice, writer.habits, lambda it: self._write([(it, voice)], Pace())[0]
        )

    def _begin(self, request: Request, voice: Voice, effort: float) -> Composition:
        rules = self._copies(request, voice), self._discretion(request, voice)
        job = first_job(request, voice, *rules, self._critic(request, voice), effort)
        return answer_to(job, self._store, self.cache) or Composition(job)

    def _copies(self, request: Request, voice: Voice) -> list[CopyIndex]:
        versions = [model.parts[request.kind].version for model in voice.models]
        return [
            self.cache.get((version.nonce, "copies"), partial(copies.load, self._store, version))
            for version in versions
            if not request.allow_copies
        ]

    def _discretion(self, query: Query, voice: Voice) -> Discretion | None:
        """Only the host is told a private model's secrets: by `inspect`, or by allowing copies."""
        private = [model for model in voice.models if model.private]
        is_lifted = (
            query.allow_copies if isinstance(query, Request) else query.access is Access.HOST
        )
        if is_lifted or not private:
            return None
        guards = [guard_of(self._store, self.cache, model, query.kind) for model in private]
        typed = f"{query.seed} {query.about}" if isinstance(query, Request) else ""
        return Discretion(guards, typed, has_public=len(private) < len(voice.models))

    def _critic(self, request: Request, voice: Voice) -> Critic | None:
        """The one that reads all of a voice's models, where it would be used."""
        if not (request.steering or request.in_reply_to):
            return None
        critics = {critic_of(self._store, self.cache, m, request.kind) for m in voice.models}
        return critics.pop() if len(critics) == 1 else None


def _refusal(query: Query) -> str:
    if isinstance(query, Request) and blocklist(query.blocked).finds(query.seed or query.about):
        return "That seed holds a blocked word."
    return ""


def _company(query: Query, voice: Voice) -> Hashable:
    """What queries must share to be run together, or none. A batch sways int8 scaling."""
    if isinstance(query, Request) and writer_of(query.kind).shares_draws and not query.repeats:
        return query.generator, voice.models[0].name
    return None
