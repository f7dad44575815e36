"""The two stores, and the choice between them."""

from engine.settings import Settings
from engine.stores.base import Store

__all__ = ["Store", "open_store"]


def open_store(settings: Settings) -> Store:
    """Redis when `REDIS_URL` is set, else a file under `PRATTLE_HOME`. Imports only that one."""
    if settings.redis_url:
        from engine.stores.redis import RedisStore

        return RedisStore(settings.redis_url.get_secret_value())

    from engine.stores.sqlite import SqliteStore

    return SqliteStore(settings.home.expanduser() / "models.sqlite")
