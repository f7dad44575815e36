"""Voices, as members of a server meet them."""

import random
from unittest.mock import AsyncMock

import discord
import pytest

from engine.markov.votes import Tallies
from tests.conftest import teach
from tests.support.messages import buttons, text, voice
from tests.support.texts import play, village


@pytest.fixture
async def world(open_world, embedded):
    teach(embedded, village(), "village")
    teach(embedded, play(), "play")
    return await open_world()


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("!as Romeo Old Marta", "play/ROMEO"),
        ("!as romeo 🎉 Old Marta", "play/ROMEO"),
        ("!as friar laurence Old Marta", "play/Friar Laurence"),
        ("!as romeo + village Old Marta", "play/ROMEO+village"),
        ("!as romeo:2+friar laurence: Old Marta", "play/ROMEO:2+play/Friar Laurence:1"),
        ("!markov Old Marta --as romeo", "play/ROMEO"),
        ("!compare --voice romeo+village Old Marta", "play/ROMEO+village"),
    ],
)
async def test_a_reply_names_its_voice(world, line, name):
    message = await world.say(line)
    assert (voice(message), "Old Marta " in text(message)[:18]) == (name, True)
    assert ("🎉" in line) == ("🎉" in text(message))


async def test_slash_forms_and_their_suggestions(world):
    assert voice(await world.slash("as", voice="romeo", seed="A sailor")) == "play/ROMEO"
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
    assert (voice(answer), "kettle" in text(answer)) == ("play/Friar Laurence", True)
    assert voice(await world.say("!markov", reply_to=answer)) == "play/Friar Laurence"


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
    assert "\nFriar Laurence: " in (await world.say("!voices play")).content

    page = await world.say("!voices crowd")
    assert list(buttons(page)) == ["Next", "Remove"]
    await world.config("hide p8")
    turned = await world.click(page, "Next", world.bo)
    assert (turned.id, list(buttons(turned))) == (page.id, ["Previous", "Remove"])
    assert ("p7: " in turned.content, "p8" in turned.content) == (True, False)
    assert "Only the person" in (await world.click(turned, "Remove", world.bo)).content


async def test_a_channel_has_its_own_voice(world, embedded, cli):
    other = world.server.create_text_channel("other")
    assert "play/ROMEO" in (await world.say("!config voice Romeo", world.admin)).content
    assert [voice(await world.say("!markov", where=c)) for c in (world.channel, other)] == [
        "play/ROMEO",
        "village",
    ]
    assert cli("rename", "play", "verona").code == 0
    assert voice(await world.say("!markov")) == "verona/ROMEO"
    await world.say("!config voice default", world.admin)
    assert voice(await world.say("!markov")) == "village"


@pytest.mark.parametrize("slow", [False, True])
async def test_the_asker_s_buttons_change_the_reply_in_place(world, embedded, be_slow, slow):
    if slow:
        be_slow()
    message = await world.say("!as romeo A sailor")
    await world.click(message, "👍")
    liked, before = Tallies(embedded, world.server.id, "play").factors(), text(message)
    await world.ada.click(message, label="Continue")
    (longer,) = [kept for kept in world.channel.history() if kept.id == message.id]
    assert (text(longer).startswith(f"{before} "), voice(longer)) == (True, "play/ROMEO")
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


async def test_buttons_and_replies_do_not_depend_on_what_is_shown(world):
    await world.config("block laurence")
    message = await world.say("!as friar:3+village")
    assert "Laurence" not in message.content
    later = [await world.click(message, it, world.bo) for it in ("Again", "Continue")]
    assert "counted" in (await world.click(message, "👍")).content
    await world.config("unblock laurence")
    later += [
        await world.click(later[0], "Again", world.admin),
        await world.say("so", reply_to=message),
    ]
    assert list(map(voice, later[2:])) == ["play/Friar Laurence:3+village:1"] * 2


async def test_a_random_voice_is_one_that_may_be_heard(world):
    scene = await world.say("!scene random random --lines 2")
    assert set(voice(scene).split(", ")) == {"play/ROMEO", "play/Friar Laurence"}
    await world.config("hide romeo")
    assert {voice(await world.say("!as Random")) for _ in range(8)} == {"play/Friar Laurence"}
    assert voice(await world.say("!as random -m village")) == "village"


async def test_a_scene_s_buttons(world):
    def speakers(message):
        return [line.split(":")[0] for line in text(message).splitlines()]

    scene = await world.say("!scene romeo, friar laurence and village about violin --lines 2")
    await world.restart()
    services = world.env.bot.dispatcher.services
    services.ask = AsyncMock(wraps=services.ask)
    onward = await world.click(scene, "Continue")
    assert (speakers(onward), onward.id != scene.id) == (["village", "ROMEO"], True)
    assert services.ask.call_args_list[0].args[1].in_reply_to == text(scene).rpartition(": ")[2]
    again = await world.click(scene, "Again")
    assert (again.id, speakers(again)) == (scene.id, ["ROMEO", "Friar Laurence"])
    assert "violin" in text(again).splitlines()[0]
    await world.config("hide romeo")
    assert "no longer here" in (await world.click(scene, "Continue")).content


async def test_the_largest_scenes_are_still_sent(world):
    long = await world.say(f"!scene {'romeo ' * 10} about {'the violin ' * 9} --polish 0")
    assert (len(text(long).splitlines()), len(buttons(long))) == (10, 3)
    mixes = await world.say(f"!scene {'romeo:2+friar+village ' * 6} --lines 1")
    assert list(buttons(mixes)) == ["Remove"]
