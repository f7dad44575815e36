"""Who said it?"""

import re

import pytest

from bot.buttons import Press
from bot.calls import Caller
from bot.games import ROUND_SECONDS
from tests.conftest import teach
from tests.support.chats import chat
from tests.support.messages import buttons, text
from tests.support.texts import THINGS, village

OWNERS = dict(zip(THINGS, ["Ann", "Ben", "Cat", "Dov", "Eve"], strict=False))


@pytest.fixture
async def world(open_world, embedded):
    teach(embedded, village(), "village")
    lines = [(who, it) for it in village(300) for thing, who in OWNERS.items() if thing in it]
    teach(embedded, lines, "show")
    return await open_world()


def choices(world, message):
    """The right one first."""
    line = world.env.bot.dispatcher.services.games[message.channel.id].round.line
    return sorted(list(buttons(message))[:-2], key=lambda name: name != line.speaker)


def games(world):
    return world.env.bot.dispatcher.services.games


@pytest.mark.parametrize("is_slash", [False, True])
async def test_a_whole_game(world, embedded, is_slash):
    await world.config("characters on")
    stored = [embedded.read(key) for key in embedded.keys("")]
    await (world.slash("quiz", rounds=3) if is_slash else world.say("!quiz --rounds 3"))
    first = world.channel.last_message
    right, wrong, *others = choices(world, first)
    assert (len(others), first.author.name in OWNERS.values()) == (2, False)
    assert (await world.click(first, right)).ephemeral
    await world.click(first, wrong, world.bo)
    assert "had your guess" in (await world.click(first, right, world.bo)).content
    assert "Only the person" in (await world.click(first, "Reveal", world.bo)).content
    assert "already running" in (await world.say("!quiz")).content
    await world.click(first, "Reveal")
    assert text(world.now(first)).endswith(f"It was {right}. Right: ada.\nScores: ada 1, bo 0")
    assert list(buttons(world.now(first))) == ["Remove"]

    late = Caller(1, world.channel.id, world.server.id), Press(buttons(first)[right])
    assert (await world.env.bot.dispatcher.press(*late)).text == "That round is over."

    second = world.channel.last_message  # it ends when both have guessed
    for player in (world.ada, world.bo):
        await world.click(second, choices(world, second)[0], player)
    assert "Scores: ada 2, bo 1" in world.now(second).content

    third = world.channel.last_message  # and this one, when its time is up
    await world.click(third, choices(world, third)[1], world.bo)
    await world.env.advance_time(ROUND_SECONDS + 1)
    assert text(world.now(third)).endswith("No one got it.\nFinal scores: ada 2, bo 1\n🏆 ada")
    assert (world.channel.last_message.id, games(world)) == (third.id, {})
    assert [embedded.read(key) for key in embedded.keys("")] == stored


async def test_nothing_in_an_open_round_tells_the_answer(world):
    message = await world.say("!quiz")
    assert "quiz · show · round 1 of 5" in message.content
    assert not any(name in message.content for name in OWNERS.values())
    assert len({button[:-2] for button in list(buttons(message).values())[:4]}) == 1


async def test_it_ends_when_no_one_plays_or_a_moderator_stops_it(world):
    idle = await world.say("!quiz")
    await world.env.advance_time(ROUND_SECONDS + 1)
    assert "No one guessed" in world.now(idle).content
    await world.click(stopped := await world.say("!quiz"), "Stop", world.moderator())
    assert ("was stopped" in world.now(stopped).content, games(world)) == (True, {})


async def test_a_pause_or_a_deletion_ends_it(world):
    await world.click(message := await world.say("!quiz"), choices(world, message)[0])
    await world.config("pause 10")
    last = world.channel.last_message
    await world.env.advance_time(ROUND_SECONDS + 1)
    assert (world.channel.last_message.id, games(world)) == (last.id, {})
    await world.config("pause off")
    world.env.backend.delete_message(world.channel.id, (await world.say("!quiz")).id)
    await world.env.advance_time(ROUND_SECONDS + 1)
    assert games(world) == {}


async def test_a_restart_ends_it_with_a_plain_message(world):
    crashed = await world.say("!quiz")
    await world.restart()
    running = await world.say("!quiz")
    assert "restarted" in (await world.click(crashed, next(iter(buttons(crashed))))).content
    world.env.bot.wind_down()
    await world.env.settle()
    assert re.search(r"It was \w+.\nI am being restarted", world.now(running).content)


async def test_hidden_blocked_and_renamed_speakers(world):
    for line in ("hide ann", "block ben", "name cat Kit"):
        await world.config(line)
    message = await world.say("!quiz show")
    assert sorted(choices(world, message)) == ["Dov", "Eve", "Kit"]
    await world.config(f"hide {games(world)[world.channel.id].round.line.voice}")
    await world.click(message, "Stop")
    assert "It was a voice that is no longer here" in world.now(message).content


async def test_a_chat_s_lines_are_marked_and_names_do_not_ping(world, embedded):
    teach(embedded, chat(), "friends", private=True)
    loud = world.server.add_member(world.env.create_user("@everyone"))
    message = await world.say("!quiz friends --rounds 1", loud)
    await world.click(message, choices(world, message)[0], loud)
    await world.click(message, "Reveal", loud)
    assert all(it in world.now(message).content for it in ("imitation", "Right: \\@everyone"))
    (edit,) = (it.json for it in world.env.http_requests if it.method == "PATCH")
    assert edit["allowed_mentions"] == {"parse": []}
