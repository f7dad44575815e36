"""Progress bars and notices, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float, str], None]
"""Takes the share that is done, and a few words on how it goes."""


@contextmanager
def bar(title: str) -> Iterator[Advance]:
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
