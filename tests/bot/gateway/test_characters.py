"""Characters who post as themselves."""

from pathlib import Path
from unittest.mock import Mock

import discord
import pytest

from bot.gateway import characters
from harness.loopback import WEBHOOK_TOKEN, LoopbackDiscord
from harness.processes import environment
from tests.conftest import teach
from tests.support.chats import chat
from tests.support.messages import buttons, text, voice
from tests.support.texts import play

PICTURE = "https://example.org/friar.png?a=b"


@pytest.fixture
async def world(open_world, embedded):
    teach(embedded, play(), "play")
    world = await open_world()
    assert await world.config("characters on") == "Characters: on"
    return world


def who(message):
    return message.author.name if message.webhook_id else None


def posts(world):
    return [it.json for it in world.env.http_requests if "username" in (it.json or {})]


async def test_every_form_comes_through_one_webhook_even_after_a_restart(world, embedded):
    typed = await world.say("!as romeo A sailor")
    assert (who(typed), text(typed)[:9]) == ("ROMEO", "A sailor ")
    await world.restart()
    assert await world.slash("as", voice="friar") is None  # no response is left beside it
    assert who(world.channel.last_message) == "Friar Laurence"
    assert who(await world.say("!as romeo+friar")) == "ROMEO + Friar Laurence"
    assert who(await world.say("!as romeo", where=world.server.create_text_channel("x"))) is None
    assert all(
        post["allowed_mentions"] == {"parse": []} and post["flags"] == 4 for post in posts(world)
    )
    (webhook,) = world.env.backend.webhooks.values()
    assert webhook.token not in repr([embedded.read(key) for key in embedded.keys("")])
    await world.config("characters off")
    assert who(await world.say("!as romeo")) is None


async def test_their_buttons_and_replies_to_them(world):
    first = await world.say("!as friar A sailor")
    await world.restart()
    assert who(await world.say("what of the anchor?", reply_to=first)) == "Friar Laurence"
    await world.click(first, "Continue")
    assert text(world.now(first)).startswith(f"{text(first)} ")
    await world.click(first, "Again", world.bo)
    assert (who(last := world.channel.last_message), last.id != first.id) == (
        "Friar Laurence",
        True,
    )
    await world.click(first, "Remove")
    assert not world.now(first)


async def test_it_answers_no_webhook_and_no_reply_to_another_s(world):
    await world.say("!as romeo !markov")
    assert sum(bool(it.webhook_id) for it in world.channel.history()) == 1
    foreign = await world.server.create_webhook(world.channel).send("!markov")
    assert world.channel.last_message.id == foreign.id
    assert await world.say("my violin", reply_to=foreign) is None


async def test_threads_and_forums_use_their_parent_s_webhook(world):
    forum = world.server.create_forum_channel("forum")
    await world.config(f"characters {forum.mention} on")
    for parent in (world.channel, forum):
        thread = await world.thread_in(parent)
        assert who(await world.say("!as romeo", where=thread)) == "ROMEO"
    assert {it.channel_id for it in world.env.backend.webhooks.values()} == {
        world.channel.id,
        forum.id,
    }


async def test_a_scene_is_an_exchange(world):
    await world.say("!scene romeo and friar about violin --lines 3")
    *_, first, second, third = world.channel.history()
    assert list(map(who, (first, second, third))) == ["ROMEO", "Friar Laurence", "ROMEO"]
    assert (list(buttons(first)), list(buttons(third))) == (
        ["Remove"],
        ["Again", "Continue", "Remove"],
    )
    assert who(await world.say("the anchor?", reply_to=second)) == "Friar Laurence"
    await world.click(third, "Again")
    assert ("violin" in world.channel.history()[-3].content, world.now(third).content) == (
        True,
        third.content,
    )


async def test_names_and_pictures(world, cli):
    await world.config("name friar laurence Clyde of @everyone Discord")
    await world.config(f"avatar friar <{PICTURE}>")
    assert cli("rename", "play", "verona").code == 0
    message = await world.say("!as clyde of @everyone discord A sailor")
    post = posts(world)[-1]
    assert post["username"].replace("\u200a", "") == "Clyde of @everyone Discord"
    assert not any(word in post["username"].lower() for word in ("clyde", "discord", "everyone"))
    assert (post["avatar_url"], "\\@everyone" in message.content) == (PICTURE, True)
    await world.config("block clyde")
    assert who(await world.say("!as friar")).startswith("(blocked) of")
    await world.config("name friar default")
    assert who(await world.say("!as friar")) == "Friar Laurence"
    for line, cause in {
        "name romeo": "Name a voice",
        "name romeo+friar Both": "not a mix",
        "name romeo Clyde": "blocked word",
        "name romeo " + "x" * 41: "up to 40",
        "name romeo www.example.org": "no link",
        "avatar romeo file:///etc/picture": "https://",
    }.items():
        assert cause in await world.config(line)


async def test_a_real_person_is_marked_whatever_they_are_called(world, embedded):
    teach(embedded, chat(), "friends", private=True)
    assert await world.config("name ada Queen") == "Names: Ada is Queen"
    assert who(await world.say("!as queen")) == "Queen (imitation)"
    assert "imitation" not in (await world.say("!as romeo")).content
    await world.config("characters off")
    assert "friends/Queen · imitation" in (await world.say("!as ada")).content
    await world.config("hide queen")
    assert "no voice of that name" in (await world.say("!as queen")).content
    assert "Names: none" in await world.config("")


async def test_without_the_permission(world):
    denied = {world.server.default_role: discord.PermissionOverwrite(manage_webhooks=False)}
    channel = world.server.create_text_channel("locked", overwrites=denied)
    assert "Manage Webhooks" in await world.config("characters on", channel)
    assert voice(await world.say("!as romeo", where=channel)) == "play/ROMEO"
    answer = await world.slash("as", where=channel, voice="romeo")
    assert (voice(answer), answer.ephemeral, len(posts(world))) == ("play/ROMEO", False, 0)


async def test_without_the_intent(open_world, embedded):
    teach(embedded, play(), "play")
    world = await open_world(reads_content=False)
    for setting, value in (("characters", "on"), ("chime", "5")):
        told = await world.slash("config", world.admin, setting=setting, value=value)
        assert "Message Content Intent" in told.content
    assert voice(await world.slash("as", voice="romeo")) == "play/ROMEO"
    helped = (await world.slash("help")).content
    assert (helped[:4], "reply to me" in helped) == ("/ask", False)


async def test_a_channel_that_is_full_of_webhooks(world):
    world.env.inject_error("POST", "/channels/*/webhooks", status=400, code=30007, times=None)
    channel = world.server.create_text_channel("full")
    assert "as many webhooks" in await world.config("characters on", channel)
    assert voice(await world.say("!as romeo", where=channel)) == "play/ROMEO"


async def test_a_deleted_webhook_is_replaced_and_a_moved_one_left(world):
    backend = world.env.backend
    backend.delete_webhook(*backend.webhooks)
    assert [who(await world.say("!as romeo")) for _ in range(2)] == [None, "ROMEO"]
    backend.edit_webhook(
        *backend.webhooks, {"channel_id": world.server.create_text_channel("x").id}
    )
    await world.env.settle()
    assert who(await world.say("!as romeo")) == "ROMEO"


async def test_a_scene_that_is_rate_limited_ends_plainly(world, monkeypatch):
    send = discord.Webhook.send

    async def limited(webhook, **parts):
        if posts(world):
            raise discord.HTTPException(Mock(status=429), "")
        await send(webhook, **parts)

    monkeypatch.setattr(discord.Webhook, "send", limited)
    rest = await world.say("!scene romeo friar --lines 3")
    assert [line.split(":")[0] for line in text(rest).splitlines()] == ["Friar Laurence", "ROMEO"]
    assert (who(world.channel.history()[-2]), "Continue" in buttons(rest)) == ("ROMEO", True)
    monkeypatch.setattr(discord.Webhook, "send", send)
    assert who(await world.say("!as romeo")) is None
    assert "holding up" in await world.config("characters on")
    await world.env.advance_time(characters._REST + 1)
    assert who(await world.say("!as romeo")) == "ROMEO"


async def test_in_real_time_a_long_rate_limit_is_not_waited_out(embedded, tmp_path):
    teach(embedded, play(), "play")
    server = LoopbackDiscord()
    async with server.bot(environment(PRATTLE_HOME=tmp_path / "home"), "bot.log"):
        await (await server.say("!config characters on")).content()
        names = []
        for server.webhook_wait in (0, 600):
            await (turn := await server.say("!as romeo hush")).content()
            names.append(turn.bodies[0].get("username"))
    log = Path("bot.log").read_text()
    assert (names, WEBHOOK_TOKEN in log, "hush" in log) == (["ROMEO", None], False, False)
    assert discord.Permissions(int(log.split("permissions=")[1].split()[0])).manage_webhooks
