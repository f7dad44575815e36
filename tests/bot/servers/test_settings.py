"""Servers' settings."""

from bot.servers.settings import Servers, ServerSettings


def test_servers_left_while_offline_are_forgotten(store):
    servers = Servers(store, ServerSettings(prefix="!"))
    for server in (1, 2, 3):
        servers.change(server, lambda _: {"prefix": "?"})
    servers.keep_only(bot=9, servers=[1, 2])  # 3 is another bot's
    servers.keep_only(bot=9, servers=[1])
    assert [servers.get(server).prefix for server in (1, 2, 3)] == ["?", "!", "?"]
