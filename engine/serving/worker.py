"""The worker process: a consumer for each kind of part, a heartbeat, and a watch on the store."""

import gc
import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from engine.errors import StoreError
from engine.models import keys, publishing
from engine.models.catalog import Catalog
from engine.models.records import KINDS
from engine.service import Engine
from engine.serving import protocol
from engine.serving.consumer import Consumer
from engine.serving.health import Health
from engine.settings import Settings
from engine.stores import open_store
from engine.stores.connections import connect, plain_errors, run_all
from engine.stores.redis import RedisStore
from engine.writers import writer_of

log = logging.getLogger(__name__)
_WATCH_SECONDS = 1


class _StoreWatch:
    """Follows the store's tag, and reclaims what killed trainers leave."""

    def __init__(self, settings: Settings, queue_url: str) -> None:
        self.store, self._queue = open_store(settings), RedisStore(queue_url)
        self._catalog = Catalog(self.store)
        self._tag: str | None = None
        self.trouble: str | None = None
        self.look()

    def tag(self) -> str:
        if self._tag is None:
            raise StoreError(str(self.trouble))
        return self._tag

    def look(self) -> None:
        try:
            self._tag, self.trouble = protocol.queue_tag(self.store, self._queue), None
            if publishing.overdue(self._catalog.refresh().fields):
                publishing.reclaim(self._catalog)
        except StoreError as error:
            self.trouble = str(error)

    def keep_looking(self, stop: threading.Event) -> None:
        while not stop.wait(_WATCH_SECONDS):
            self.look()


def run(settings: Settings, queue_url: str, stop: threading.Event) -> None:
    """Serve until `stop` is set, then finish what has been taken."""
    queue, watch, health = connect(queue_url), _StoreWatch(settings, queue_url), Health(settings)
    for kind in KINDS:
        writer_of(kind)  # now, so that no request waits for torch
    gc.freeze()  # or every full collection would walk torch's objects
    consumers = [
        Consumer(queue, Engine(watch.store, settings.cache_mb), kind, watch.tag) for kind in KINDS
    ]
    with ThreadPoolExecutor() as threads:
        serving = [threads.submit(consumer.serve, stop) for consumer in consumers]
        threads.submit(watch.keep_looking, stop)
        reported: str | None = ""
        try:
            # Until the consumers have finished, so that the bot goes on waiting for their work.
            while not all(future.done() for future in serving):
                time.sleep(protocol.BEAT_SECONDS)
                if (trouble := _beat(queue, watch, consumers) or watch.trouble) != reported:
                    log.log(
                        logging.WARNING if trouble else logging.INFO, trouble or "Worker is ready."
                    )
                    reported = trouble
                if trouble is None:
                    health.report()
        finally:
            stop.set()
        for future in serving:
            future.result()


def _beat(queue: Any, watch: _StoreWatch, consumers: Sequence[Consumer]) -> str | None:
    """Renew this worker's claims and, if it can serve, say so. Returns the trouble if it cannot."""
    trouble = next((consumer.trouble for consumer in consumers if consumer.trouble), None)
    pipe = queue.pipeline(transaction=False)
    try:
        if trouble is None:
            pipe.set(keys.heartbeat(watch.tag()), 1, px=protocol.HEARTBEAT_MS)
        for consumer in consumers:
            consumer.tickets.renew(pipe)
        with plain_errors():
            run_all(pipe)
    except StoreError as error:
        return str(error)
    return trouble
