"""Messages that earlier releases posted, and settings that they stored, as they wrote them."""

import discord
import pytest

from engine.models import keys
from tests.conftest import teach
from tests.support.messages import text, voice
from tests.support.texts import play, village

SAID = "Old Marta sold a small kettle."
POSTED = {
    "6da7dc7": ("village", "village", "p1:{}:markov:village:0.5:{:x}:12c:0:9:0"),
    "1c53605": ("play/romeo", "play/ROMEO", "p2:{}:markov:1:0.5:{:x}:12c:0:9:0:0:2"),
    "with answers": ("play/romeo", "play/ROMEO", "p2:{}:markov:1:0.5:{:x}:12c:0:9:0:0:2:0"),
}
FIRST = (
    '"prefix":"?","model":"play","temperature":0.3,"blocked":["kettle","a*"],"conversation":false'
)
STORED = {
    "6da7dc7": ('{%s,"channels":[%d]}', "play"),
    "1c53605": ('{%s,"voices":{"%d":"play/romeo"},"chimes":{"7":5.0},"ignored":[1]}', "play/ROMEO"),
}


@pytest.fixture
async def world(open_world, embedded):
    teach(embedded, play(), "play")
    teach(embedded, village(), "village")
    return await open_world()


@pytest.mark.parametrize("release", POSTED)
async def test_posted_buttons_and_replies_still_work(world, release):
    printed, meant, layout = POSTED[release]
    view = discord.ui.View(timeout=None)
    for action in ("again", "more", "up", "del"):
        view.add_item(
            discord.ui.Button(label=action, custom_id=layout.format(action, world.ada.id))
        )
    view.stop()
    content = f"{SAID}\n-# markov · {printed} · temperature 0.5 · asked by {world.ada.mention}"
    old = await world.env.bot.get_channel(world.channel.id).send(content, view=view)

    again, more = [await world.click(old, label, world.bo) for label in ("again", "more")]
    assert (text(again)[:10], text(more)[: len(SAID)]) == ("Old Marta ", SAID)
    assert f"{meant} · temperature 0.5" in again.content
    assert voice(await world.say("my violin", reply_to=old)) == meant
    assert "counted" in (await world.click(old, "up")).content
    assert "Only the person" in (await world.click(old, "del", world.bo)).content
    await world.click(old, "del")
    assert not world.now(old)


@pytest.mark.parametrize("release", STORED)
async def test_stored_settings_open_and_take_new_ones(world, embedded, release):
    layout, meant = STORED[release]
    stored = layout % (FIRST, world.channel.id)
    embedded.put(keys.settings(world.server.id), [b"json", stored.encode()])
    await world.say("?config clean on", world.admin)
    reply = await world.say("?markov The keeper admired")
    assert (voice(reply), "temperature 0.3" in reply.content) == (meant, True)
    summary = (await world.say("?config", world.admin)).content
    assert all(it in summary for it in ("Clean: on", "Conversation: off", "Blocked words (2)"))
