"""Who hears a private model, and who does not hear a hidden voice."""

import pytest

from bot.servers.settings import Servers, ServerSettings
from engine.models.catalog import Catalog
from tests.conftest import teach
from tests.support.chats import chat
from tests.support.messages import voice
from tests.support.texts import play, village


@pytest.fixture
async def world(open_world, embedded):
    teach(embedded, village(), "village")
    teach(embedded, play(), "play")
    return await open_world()


async def second_server(world):
    elsewhere = world.env.create_guild()
    there = {"who": world.manager_of(elsewhere), "where": elsewhere.create_text_channel("x")}
    await world.env.settle()
    return there


async def leave(world):
    await world.env.bot.get_guild(world.server.id).leave()
    await world.env.settle()


async def hears(world, name="Ada", **there):
    return voice(await world.say("!as ada", **there)) == f"secret/{name}"


async def test_a_chat_belongs_to_the_first_server_and_is_not_another_s(world, embedded):
    teach(embedded, chat(), "secret", private=True)
    Catalog(embedded).set_default("secret")
    assert await hears(world)
    assert Catalog(embedded).refresh().get("secret").servers == (world.server.id,)
    assert "Zx9" not in (await world.say("!inspect password is")).content

    there = await second_server(world)
    await world.config("name ada Queen")
    assert await hears(world, "Queen")
    await leave(world)
    for line in (
        *("markov", "models", "voices", "voices secret", "as ada", "as adb", "scene adb romeo"),
        *(
            "quiz secret",
            "as queen",
            "as random",
            "quiz",
            "as random -m secret",
            "config name ada X",
            "config avatar ada default",
        ),
        *("markov -m secret", "markov -m secre", "markov --as romeo+secret", "config"),
        *("compare -m secret", "config votes secret", "config model secret", "config voice ada"),
        *("inspect we -m secret", "config hide ada"),
    ):
        content = (await world.say(f"!{line}", **there)).content
        assert not any(word in content for word in ("secret", "ada", "Ada")), line
    for option in ("voice", "model"):
        assert await there["who"].autocomplete(there["where"], "markov", option, "secret") == []


async def test_among_several_servers_none_gets_it_even_when_the_others_leave(world, embedded):
    there = await second_server(world)
    teach(embedded, chat(), "secret", private=True)
    assert not await hears(world)
    await leave(world)
    assert not await hears(world, **there)
    Catalog(embedded).limit("secret", "all")
    assert await hears(world, **there)


async def test_another_bot_s_server_counts_too(world, embedded):
    Servers(embedded, ServerSettings(prefix="!")).keep_only(bot=99, servers=[1234])
    teach(embedded, chat(), "secret", private=True)
    assert not await hears(world)


async def test_a_hidden_voice_is_gone_at_once_and_everywhere(world, embedded, cli):
    teach(embedded, play(), "zagain")
    there, earlier = await second_server(world), await world.say("!as romeo")
    await world.say("!config voice play/romeo", world.admin)
    cli("backup", "before")
    answer = (await world.say("!config hide Romeo", world.admin)).content
    assert ("--without" in answer, "romeo" in answer) == (True, False)
    cli("restore", "before", "--replace")
    cli("rename", "play", "verona")

    shown = [
        await world.click(earlier, "Again", world.bo),
        await world.say("so?", reply_to=earlier),
    ]
    for line in (
        *("markov", "voices", "as romeo", "as romoe", "as verona/romeo", "as friar+romeo"),
        *("scene romoe friar", "compare --as romeo", "inspect --as romeo"),
    ):
        shown.append(await world.say(f"!{line}"))
    assert not any("romeo" in message.content.lower() for message in shown)
    assert await world.ada.autocomplete(world.channel, "as", "voice", "rom") == []
    assert "ROMEO" in (await world.say("!as romeo", **there)).content

    await world.say("!config unhide romeo", world.admin)
    assert "verona/ROMEO" in (await world.say("!markov")).content
    await world.say("!config hide village", world.admin)
    assert "village" not in (await world.say("!models")).content
