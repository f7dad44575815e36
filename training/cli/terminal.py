"""The terminal as a training's watcher: bars and notices on standard error, and Ctrl-C."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from engine.cli.terminal import stop_signals, tell
from training.watching import Advance, Watcher


@contextmanager
def bar(title: str) -> Iterator[Advance]:
    if not sys.stderr.isatty():  # a log gets one line, at the end
        remarks = deque([""], maxlen=1)
        yield lambda _done, remark: remarks.append(remark)
        tell(f"{title}: {remarks[0]}")
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn(title, markup=False), BarColumn(), TimeElapsedColumn()
    progress = Progress(
        *columns,
        TextColumn("{task.description}", markup=False),
        console=console,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    with progress:
        task = progress.add_task("", total=1)
        yield lambda done, remark: progress.update(task, completed=done, description=remark)
        progress.update(task, completed=1)


TERMINAL = Watcher(tell, bar, stop_signals)
