"""A consumer's claim on the tickets that it is working on."""

import threading

from engine.models import keys
from engine.service import Engine
from engine.serving import protocol
from engine.serving.consumer import Consumer
from harness.processes import wait_for


def test_a_long_batch_is_not_taken_for_abandoned(redis_server, embedded, monkeypatch):
    queue, stream = redis_server.client, keys.stream("lstm")
    busy = Consumer(queue, Engine(embedded), "lstm", lambda: "")
    stop = threading.Event()
    monkeypatch.setattr(busy, "_fetch", lambda entries: {} if not entries or stop.wait() else None)
    entry = queue.xadd(stream, {"from": "bot", "id": "1"})
    (thread := threading.Thread(target=busy.serve, args=[stop])).start()
    try:
        wait_for(lambda: any(busy.tickets._held.values()))
        queue.xclaim(stream, protocol.GROUP, busy._name, 0, [entry], idle=60_000)  # a minute on
        busy.tickets.renew(pipe := queue.pipeline())
        pipe.xpending_range(stream, protocol.GROUP, "-", "+", 1)
        assert pipe.execute()[-1][0]["time_since_delivered"] < 1000
    finally:
        stop.set()
        thread.join()
