"""Calming the bot down."""

import random

import pytest

from engine.models import keys
from tests.conftest import teach
from tests.support.messages import text, voice
from tests.support.texts import play, village


@pytest.fixture
async def world(open_world, embedded, monkeypatch):
    monkeypatch.setattr(random, "random", lambda: 0.01)
    teach(embedded, [it.replace("violin", "violin, dammit,") for it in village()], "village")
    teach(embedded, play(), "play")
    return await open_world()


async def swears(world, where=None):
    return "dammit" in text(await world.say("!markov a small violin, --temp 0", where=where))


async def test_clean_holds_in_a_channel_and_its_threads(world):
    other, thread = world.server.create_text_channel("x"), await world.thread_in(world.channel)
    assert "cannot catch" in await world.config("clean on")
    assert [await swears(world, it) for it in (None, thread, other)] == [False, False, True]
    assert "blocked word" in (await world.say("!markov what the fucking")).content
    assert "dammit" not in (await world.say("!inspect violin,")).content
    await world.config("clean off", thread)
    assert [await swears(world, it) for it in (None, thread)] == [False, True]
    await world.config("clean default")
    assert await swears(world)


async def test_chiming_is_clean_unless_the_channel_is_for_adults(world):
    await world.config("chime 25")
    assert "kettle" in text(await world.say("my kettle"))
    assert await world.say("dammit") is None
    world.env.bot.get_channel(world.channel.id).nsfw = True  # which simcord cannot set
    assert "dammit" in text(await world.say("dammit"))
    await world.config("clean on")
    assert await world.say("dammit") is None


async def test_chiming_reaches_threads_and_a_forum_s_posts(world):
    forum = world.server.create_forum_channel("forum")
    for parent in (world.channel, forum):
        await world.config(f"chime {parent.mention} 25")
        thread = await world.thread_in(parent)
        assert await world.say("my kettle", where=thread)
    await world.config("chime off", thread)
    assert await world.say("my kettle", where=thread) is None


async def test_a_star_in_a_blocked_word(world):
    assert "at least 3 letters" in await world.config("block *")
    await world.config("block DAMM\\*")
    assert not await swears(world)
    await world.config("unblock damm*")
    assert await swears(world)


async def test_a_pause_quiets_a_channel_until_it_ends(world):
    earlier, thread = await world.say("!markov"), await world.thread_in(world.channel)
    await world.config("chime 25")
    assert "0 to 10080" in await world.config("pause for ever")
    assert "for 10 min" in await world.config("pause 10 minutes")
    await world.restart()
    for line, where in (("!markov", None), ("!markov", thread), ("my kettle", None)):
        assert await world.say(line, where=where) is None
    for refusal in (await world.slash("markov"), await world.click(earlier, "Again")):
        assert ("paused" in refusal.content, refusal.ephemeral) == (True, True)
    assert await world.say("!markov", where=world.server.create_text_channel("x"))
    await world.click(earlier, "Remove")
    assert not world.now(earlier)
    await world.env.advance_time(601)
    assert await world.say("!markov")
    await world.config("pause 5")
    assert await world.config("pause 0") == "Paused: no"


async def test_a_moderator_can_remove_any_reply(world):
    moderator = world.moderator()
    for line in ("markov", "scene romeo friar --lines 2", "compare", "voices"):
        await world.click(message := await world.say(f"!{line}"), "Remove", moderator)
        assert not world.now(message)


async def test_a_member_is_never_taken_for_a_channel(world, embedded):
    for line in (f"voice {world.bo.mention}", f"voice {world.bo.mention} romeo"):
        assert "no voice of that name" in await world.config(line)
    assert "Mention up to" in await world.config(f"channels {world.bo.mention}")
    assert "must be a number" in await world.config(f"chime {world.bo.mention} 5")
    assert "Mention members" in await world.config(f"ignore {world.channel.mention}")
    assert embedded.keys(keys.server(world.server.id)) == []
    namesake = world.server.add_member(world.env.create_user("romeo"))
    await world.config(f"voice {namesake.mention}")
    assert voice(await world.say("!markov")) == "play/ROMEO"
