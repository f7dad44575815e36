"""The one loop that makes replies: a writer draws, and each job judges."""

from collections.abc import Sequence
from typing import Any

from engine.writing.judging import Job
from engine.writing.writer import Writer


def settle(jobs: Sequence[Job], writer: Writer[Any, Any]) -> None:
    """Draw for every job until it has a flawless candidate or has used its tries."""
    waiting = [(job, writer.start(job)) for job in jobs]
    while waiting := [(job, start) for job, start in waiting if job.tries > 0]:
        candidates = writer.draw([start for _, start in waiting])
        for (job, _), candidate in zip(waiting, candidates, strict=True):
            job.consider(candidate)
