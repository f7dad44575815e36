"""A file that a healthy service keeps touching, for a container's health check to look at."""

import time

from engine.settings import Settings

_EVERY_SECONDS = 5


class Health:
    def __init__(self, settings: Settings) -> None:
        self._file, self._due = settings.health_file, 0.0

    def report(self) -> None:
        if self._file and time.monotonic() >= self._due:
            self._file.touch()
            self._due = time.monotonic() + _EVERY_SECONDS
