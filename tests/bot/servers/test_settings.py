"""Servers' settings."""

from bot.servers.settings import Servers, ServerSettings


def test_servers_left_while_offline_are_forgotten(store):
    servers = Servers(store, ServerSettings(prefix="!"))
    for server in (1, 2, 3):
        servers.change(server, lambda _: {"prefix": "?"})
    servers.keep_only(bot=9, servers=[1, 2])  # 3 is another bot's
    servers.keep_only(bot=9, servers=[1])
    assert [servers.get(server).prefix for server in (1, 2, 3)] == ["?", "!", "?"]


def test_two_bots_lose_none_of_each_other_s_changes(store):
    one, two = (Servers(store, ServerSettings(prefix=prefix)) for prefix in "!?")
    two.get(1)
    one.change(1, lambda _: {"prefix": "?"})

    def racing(old):
        if not old.blocked:
            one.change(1, lambda _: {"blocked": ("a",)})
        return {"blocked": (*old.blocked, "b")}

    two.change(1, racing)
    assert one.get(1) == ServerSettings(prefix="?", blocked=("a", "b"))


def test_a_server_s_data_stays_until_its_last_bot_leaves(store):
    servers = Servers(store, ServerSettings(prefix="!"))
    servers.change(1, lambda _: {"prefix": "?"})
    for bot in (8, 9):
        servers.keep_only(bot, [1])
    servers.keep_only(8, [], left=[1])
    assert servers.get(1).prefix == "?"
    servers.keep_only(9, [])
    assert servers.get(1).prefix == "!"
