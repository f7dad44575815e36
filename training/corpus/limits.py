"""No small file takes the machine: reading is done in a process that can be stopped.

Whatever the format and whichever library is at fault, a file is allowed so much time and memory
for its size. Windows cannot fork, and reads without these limits.
"""

import gc
import os
import pickle
import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn, TypeVar

import psutil

from engine.errors import PrattleError

SECONDS, SECONDS_PER_MB = 10, 5  # of the processor's time, so that a busy machine refuses nothing
BYTES, BYTES_PER_BYTE = 256 << 20, 100
_LOOK_EVERY = 0.01  # seconds
_DONE = True
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class _Allowance:
    name: str
    seconds: float
    memory: int
    held: int  # before the file was opened

    def refusal(self, limit: str) -> PrattleError:
        return PrattleError(
            f"{self.name} is past the limit of {limit} for reading a file of its size. "
            "Save its text as plain text or CSV."
        )


class Reporter:
    """Takes what the reading has to say, and which file it is at. This one holds it to nothing."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say

    @contextmanager
    def allowance(self, name: str, size: int) -> Iterator[None]:
        yield


class _Child(Reporter):
    """Sends its parent lines to say, and each allowance as it begins, and none as it ends."""

    def __init__(self, parent: Connection) -> None:
        super().__init__(parent.send)
        self._parent, self._process = parent, psutil.Process()

    @contextmanager
    def allowance(self, name: str, size: int) -> Iterator[None]:
        seconds, memory = SECONDS + SECONDS_PER_MB * size / 1e6, BYTES + BYTES_PER_BYTE * size
        self._parent.send(_Allowance(name, seconds, memory, self._process.memory_info().rss))
        signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process, even in C
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._parent.send(None)


def confined(work: Callable[[Reporter], _Result], say: Callable[[str], None]) -> _Result:
    """What the work returns or raises, unless it overdraws an allowance."""
    if not hasattr(os, "fork"):
        return work(Reporter(say))
    receiving, sending = Pipe()
    if not (pid := os.fork()):
        receiving.close()
        _work(work, sending)
    sending.close()
    child = psutil.Process(pid)
    try:
        result: _Result = _watch(child, receiving, say)
    finally:
        receiving.close()
        if child.is_running():
            child.kill()
            os.waitpid(pid, 0)
    return result


def _work(work: Callable[[Reporter], object], parent: Connection) -> NoReturn:
    try:
        gc.freeze()  # the parent's garbage, such as a store's connection, is not ours to close
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        result = work(_Child(parent))
        parent.send(_DONE)
        with os.fdopen(parent.fileno(), "wb") as stream:  # `send` would copy it twice more
            pickle.dump(result, stream)
    except Exception as error:
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        parent.send(error)
    finally:
        os._exit(0)


def _watch(child: psutil.Process, messages: Connection, say: Callable[[str], None]) -> Any:
    allowance: _Allowance | None = None
    while True:
        while not messages.poll(_LOOK_EVERY):
            used = _memory_of(child)
            # If it has spoken since, what it holds is no longer this file's.
            if allowance and used > allowance.held + allowance.memory and not messages.poll():
                raise allowance.refusal(f"{allowance.memory >> 20:,} MiB of memory")
        try:
            if (message := messages.recv()) is _DONE:
                with os.fdopen(messages.fileno(), "rb", closefd=False) as stream:
                    return pickle.load(stream)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise _why_it_ended(child, allowance) from None
        if isinstance(message, Exception):
            raise message
        if isinstance(message, str):
            say(message)
        else:
            allowance = message


def _memory_of(child: psutil.Process) -> int:
    try:
        return int(child.memory_info().rss)
    except psutil.NoSuchProcess:  # it has just ended
        return 0


def _why_it_ended(child: psutil.Process, allowance: _Allowance | None) -> PrattleError:
    ending = os.waitstatus_to_exitcode(os.waitpid(child.pid, 0)[1])
    if allowance and ending == -signal.SIGPROF:
        return allowance.refusal(f"{allowance.seconds:.0f} s")
    cause = "there is not enough memory" if ending == -signal.SIGKILL else "its reader crashed"
    name = allowance.name if allowance else "the text"
    return PrattleError(f"Cannot read {name}: {cause}. Split it, or save it as plain text or CSV.")
