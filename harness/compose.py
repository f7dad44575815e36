"""The compose file's services, as processes that run without Docker."""

import re
from contextlib import ExitStack

import yaml

from harness.processes import PRATTLE, ROOT, RedisServer, environment


def services(**dot_env):
    """The file's services, as compose would read them beside a `.env` with these settings."""
    text = (ROOT / "docker-compose.yml").read_text()
    filled = re.sub(r"\$\{(\w+):-(.*?)}", lambda found: dot_env.get(found[1], found[2]), text)
    return yaml.safe_load(filled)["services"]


def command(name):
    return [str(word) for word in services()[name]["command"]]


class Stack(ExitStack):
    """Starts the two Redis servers. Volumes and temporary files lie in `folder`."""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self.store, self.queue = (
            self.enter_context(RedisServer(folder / name, *command(name)[1:]))
            for name in ("store", "queue")
        )

    def service(self, name):
        """Its own command and environment, with containers' addresses made local."""
        local = {
            "redis://store:6379": self.store.url,
            "redis://queue:6379": self.queue.url,
            "/corpora": self._folder / "corpora",
            "/tmp/healthy": self._folder / f"{name}.healthy",
        }
        settings = {k: local.get(v, v) for k, v in services()[name]["environment"].items()}
        arguments = [str(local.get(word, word)) for word in command(name)[1:]]
        return [*PRATTLE, *arguments], environment(PRATTLE_COOLDOWN=0, **settings)
