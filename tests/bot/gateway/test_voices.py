"""Voices, as members of a server meet them."""

import random

import discord
import pytest

from bot import markup
from bot.gateway import sending
from engine.markov.votes import Tallies
from tests.conftest import teach
from tests.support.texts import play, village


@pytest.fixture
async def world(open_world, embedded):
    teach(embedded, village(), "village")
    teach(embedded, play(), "play")
    return await open_world()


def voice(message):
    return markup.voice_of(message.content)


def text(message):
    return markup.text_of(message.content)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("!as Romeo Old Marta", "play/romeo"),
        ("!as romeo 🎉 Old Marta", "play/romeo"),
        ("!as friar laurence Old Marta", "play/friar-laurence"),
        ("!as romeo + village Old Marta", "play/romeo+village"),
        ("!as romeo:2+friar laurence: Old Marta", "play/romeo:2+play/friar-laurence:1"),
        ("!markov Old Marta --as romeo", "play/romeo"),
        ("!compare --voice romeo+village Old Marta", "play/romeo+village"),
    ],
)
async def test_a_reply_names_its_voice(world, line, name):
    message = await world.say(line)
    assert (voice(message), "Old Marta " in text(message)[:18]) == (name, True)
    assert ("🎉" in line) == ("🎉" in text(message))


async def test_slash_forms_and_their_suggestions(world):
    assert voice(await world.slash("as", voice="romeo", seed="A sailor")) == "play/romeo"
    assert len(text(await world.slash("scene", voices="romeo village", lines=3)).splitlines()) == 3
    for command, option, typed, expected in (
        ("as", "voice", "ROM", ["play/romeo"]),
        ("lstm", "voice", "village+lau", ["village+play/friar-laurence"]),
        ("scene", "voices", "romeo vil", ["romeo village"]),
    ):
        choices = await world.ada.autocomplete(world.channel, command, option, typed)
        assert [choice["value"] for choice in choices] == expected


async def test_a_scene_and_a_reply_to_it(world):
    scene = await world.say("!scene romeo and friar laurence --lines 4 --about violin")
    lines = [line.split(": ") for line in text(scene).splitlines()]
    assert [who for who, _ in lines] == ["ROMEO", "Friar Laurence"] * 2
    assert "violin" in lines[0][1]
    answer = await world.say("as for the kettle?", reply_to=scene)
    assert (voice(answer), "kettle" in text(answer)) == ("play/friar-laurence", True)
    assert voice(await world.say("!markov", reply_to=answer)) == "play/friar-laurence"


async def test_voices_come_in_pages_with_a_line_each(world, embedded):
    teach(embedded, [(f"p{n}", line) for n in range(9) for line in village(10, n)], "crowd")
    first, second = [
        (await world.say(line)).content for line in ("!voices crowd", "!voices crowd 2")
    ]
    assert ("p6: " in first, "p7" in first, "!voices crowd 2" in first) == (True, False, True)
    assert ("p7: " in second, "page 2 of 2" in second) == (True, True)
    everyone = (await world.slash("voices")).content
    assert all(f"{name}: " in everyone for name in ("village", "play", "crowd"))
    assert "order" not in everyone


async def test_a_channel_has_its_own_voice(world, embedded, cli):
    other = world.server.create_text_channel("other")
    assert "play/romeo" in (await world.say("!config voice Romeo", world.admin)).content
    assert [voice(await world.say("!markov", where=c)) for c in (world.channel, other)] == [
        "play/romeo",
        "village",
    ]
    assert cli("rename", "play", "verona").code == 0
    assert voice(await world.say("!markov")) == "verona/romeo"
    await world.say("!config voice default", world.admin)
    assert voice(await world.say("!markov")) == "village"


@pytest.mark.parametrize("slow", [False, True])
async def test_the_asker_s_buttons_change_the_reply_in_place(world, embedded, monkeypatch, slow):
    monkeypatch.setattr(sending, "_DEFER_AFTER", 0 if slow else 60)
    message = await world.say("!as romeo A sailor")
    await world.click(message, "👍")
    liked, before = Tallies(embedded, world.server.id, "play").factors(), text(message)
    await world.ada.click(message, label="Continue")
    (longer,) = [kept for kept in world.channel.history() if kept.id == message.id]
    assert (text(longer).startswith(f"{before} "), voice(longer)) == (True, "play/romeo")
    assert longer.flags.suppress_embeds
    assert world.env.http_requests[-1].json.get("data", world.env.http_requests[-1].json)[
        "allowed_mentions"
    ] == {"parse": []}

    # A new text takes a new vote, and the old one stands.
    assert "counted" in (await world.click(longer, "👍")).content
    assert Tallies(embedded, world.server.id, "play").factors().keys() >= liked.keys()
    await world.ada.click(longer, label="Again")
    assert sum("-# markov" in kept.content for kept in world.channel.history()) == 1


async def test_chiming_in_is_opt_in_capped_and_on_topic(world, monkeypatch):
    monkeypatch.setattr(random, "random", lambda: 0.1)
    assert await world.say("my violin") is None
    assert "0 to 25" in (await world.say("!config chime 100", world.admin)).content
    await world.say("!config chime 5", world.admin)
    assert await world.say("my violin") is None
    await world.say("!config chime 20%", world.admin)
    assert "violin" in text(await world.say("my violin"))
    assert await world.say("zzz") is None
    assert await world.say("my violin", where=world.server.create_text_channel("other")) is None


async def test_members_and_roles_can_be_ignored(world):
    role = world.server.create_role("muted", permissions=discord.Permissions.none())
    cy = world.server.add_member(world.env.create_user("cy"), roles=[role])
    assert (
        "config ignore"
        in (await world.say(f"!config block {world.bo.mention}", world.admin)).content
    )
    await world.say(
        f"!config ignore {world.bo.mention} <@&{role.id}> {world.admin.mention}", world.admin
    )
    assert [await world.say("!markov", who) for who in (world.bo, cy)] == [None, None]
    assert "not to answer you" in (await world.slash("markov", cy)).content
    assert await world.say("!markov")
    await world.say("!config unignore all", world.admin)
    assert await world.say("!markov", cy)


async def test_what_people_type_works(world):
    assert "Temperature: 0.8" in (await world.say("!config temp 0.8", world.admin)).content
    assert "Did you mean chime" in (await world.say("!config chim 3", world.admin)).content
    assert text(await world.say(f"!markov {world.bo.mention} sold")).startswith("bo sold ")
    assert len(text(await world.slash("markov", min_length=300, polish=0))) >= 300
