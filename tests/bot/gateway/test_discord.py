"""Every feature, as members of a server meet it."""

import time

import discord
import pytest

from bot.commands import COMMANDS
from engine.markov.votes import Tallies
from engine.models import keys
from engine.models.catalog import Catalog
from tests.conftest import teach
from tests.support.messages import buttons, text
from tests.support.texts import village


@pytest.fixture
async def world(open_world, embedded):
    teach(embedded, village(), "village")
    return await open_world()


async def test_every_generator_in_every_form(world, embedded, add_village):
    add_village(embedded)
    mention = world.env.bot.user.mention
    for name in ("markov", "lstm", "blend"):
        typed = await world.say(f"!{name} -t 0,5 Old Marta —length 80")
        slashed = await world.slash(name, seed="Old Marta", temperature=0.5, length=80)
        mentioned = await world.say(
            f"{mention} {name.title()} Old Marta --temp=0.5 --model Village"
        )
        for message in (typed, slashed, mentioned):
            assert message.content.startswith("Old Marta ")
            small_print = f"-# {name} · village · temperature 0.5 · asked by {world.ada.mention}"
            assert message.content.splitlines()[-1] == small_print
        assert ("👍" in buttons(typed)) == (name == "markov")
    for message in (
        await world.say("!compare A sailor"),
        await world.slash("compare", seed="A sailor"),
    ):
        assert all(f"{name}: A sailor " in message.content for name in ("markov", "lstm", "blend"))
    assert len((await world.say("!compare --length 1800 -t 5 " + "* " * 250)).content) <= 2000


async def test_help_models_and_privacy(world, embedded, add_village):
    add_village(embedded)
    for ask in (lambda name: world.say(f"!{name}"), world.slash):
        helped = (await ask("help")).content
        assert all(f"!{name}" in helped for name in COMMANDS)
        assert [line.split()[0] for line in helped.splitlines()[:3]] == ["!ask", "!scene", "!quiz"]
        assert (await ask("models")).content == "village (default): markov, lstm, blend"
        assert "never store or log" in (await ask("privacy")).content


async def test_help_explains_one_command(world):
    assert "--min-length" in (await world.say("!help markov")).content
    assert "Undo a setting" in (await world.slash("help", command="config")).content


async def test_commands_are_for_servers_to_install(world):
    (synced,) = (it.json for it in world.env.http_requests if it.method == "PUT")
    assert {tuple(command["integration_types"]) for command in synced} == {(0,)}


async def test_model_autocomplete(world, embedded):
    teach(embedded, ["a b"], "other")
    choices = await world.ada.autocomplete(world.channel, "markov", "model", "VIL")
    assert [choice["value"] for choice in choices] == ["village"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!markov --temp nan", "0 to 5"),
        ("!markov --length 0", "1 to 1800"),
        ("!markov --order 9", "1 to 3"),
        ("!markov --model nope", "There are: village"),
        ("!markov --colour red", "no such option"),
        ("!markov hi --temp", "value"),
        ("!markov " + "x" * 501, "at most 500"),
        ("!markov see https://example.org", "link"),
        ("!markov --about DISCORD.gg/abc", "link"),
        ("!lstm hi", "lstm part yet. My host can mend that."),
        ("!markov --polish 3", "0 to 2"),
        ("!markov --lenght 9", "Did you mean --length"),
        ("!markov --min-length 90 --length 9", "more than"),
        ("!as vilage hi", "Did you mean village"),
        ("!scene", "Name a voice"),
        ("!scene village and vilage about x", "cannot place “vilage”"),
        ("!scene village dsc.gg/abc", "link"),
        ("!scene about love", "Name a voice"),
        ("!quiz", "several speakers"),
        ("!quiz --rounds 11", "1 to 10"),
        ("!help markof", "Did you mean markov"),
    ],
    ids=lambda value: value[:24],
)
async def test_mistakes_get_a_short_answer(world, line, cause):
    content = (await world.say(line)).content
    assert (cause in content, "prattle " in content) == (True, False)


async def test_with_no_model(open_world):
    assert "no model yet" in (await (await open_world()).say("!markov")).content


async def test_it_never_speaks_unasked_or_to_a_bot(world):
    robot = world.server.add_member(world.env.create_user("robot", bot=True))
    assert await world.say("the violin is nice") is None
    assert await world.say("!play a song") is None
    assert await world.say("!markov", robot) is None
    assert await world.say(f"{world.env.bot.user.mention} violin", robot) is None


async def test_nothing_pings_previews_or_formats(world, embedded):
    loud = f"@everyone **{world.bo.mention}** https://example.org/a_b"
    teach(embedded, [loud], "loud")
    message = await world.say("!markov --model loud")
    assert message.content.startswith(
        f"\\@everyone \\*\\*\\{world.bo.mention}\\*\\* https://example.org/a_b\n"
    )
    assert message.flags.suppress_embeds
    assert world.env.http_requests[-1].json["allowed_mentions"] == {"parse": []}


async def test_the_cooldown_warns_once_and_covers_buttons(open_world, embedded):
    teach(embedded, village())
    world = await open_world(cooldown=60)
    answers = [await world.say("!markov") for _ in range(6)]
    assert all("-# markov" in answer.content for answer in answers[:3])
    assert "Slow down" in answers[3].content
    assert answers[4:] == [None, None]
    assert "Slow down" in (await world.click(answers[0], "Again")).content
    members = [world.server.add_member(world.env.create_user(f"u{n}")) for n in range(8)]
    assert (
        "channel is busy" in [await world.say("!markov", member) for member in members][-1].content
    )


async def test_buttons_work_after_a_restart_with_nothing_stored(world, embedded):
    seed = "*secret* 1984 Old Marta"
    first, about = await world.say(f"!markov {seed}"), await world.slash("markov", about="violin")
    await world.restart()
    assert text(await world.click(first, "Again", world.bo)).startswith(seed + " ")
    assert text(await world.click(first, "Continue", world.bo)).startswith(text(first) + " ")
    assert "violin" in text(about)
    assert "violin" in text(await world.click(about, "Again", world.bo))
    await world.click(first, "👍")
    stored = repr([embedded.read(key) for key in embedded.keys("")])
    assert "secret" not in stored
    assert str(world.ada.id) not in stored


async def test_only_the_asker_removes_a_reply(world):
    message = await world.say("!markov")
    assert "Only the person" in (await world.click(message, "Remove", world.bo)).content
    await world.ada.click(message, label="Remove")
    assert message.id not in [kept.id for kept in world.channel.history()]


async def test_votes_count_once_change_and_reset(world, embedded):
    tallies, message = (
        Tallies(embedded, world.server.id, "village"),
        await world.say("!markov Old Marta"),
    )
    assert "counted" in (await world.click(message, "👍")).content
    liked = tallies.factors()
    assert "already" in (await world.click(message, "👍")).content
    assert tallies.factors() == liked
    assert min(liked.values()) > 1
    assert not any({"Old", "Marta"} & set(step) for step in liked)
    await world.click(message, "👎")
    assert max(tallies.factors().values()) < 1
    assert f"{len(liked)} transitions" in (await world.say("!config votes", world.admin)).content
    await world.slash("config", world.admin, setting="votes", value="reset")
    assert embedded.keys(keys.server(world.server.id)) == []


async def test_voting_closes_and_its_ballots_expire(world, embedded, monkeypatch):
    await world.click(message := await world.say("!markov"), "👍")
    later = world.env.now().timestamp() + 24 * 3600 + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert "closes after 24 hours" in (await world.click(message, "👎")).content
    embedded.tidy()
    assert [key.split(":")[3] for key in embedded.keys(keys.server(world.server.id))] == ["votes"]


async def test_conversation(world):
    mention = world.env.bot.user.mention
    answer = await world.say(f"hey {mention}, do you own the Violin?")
    assert "violin" in text(answer)
    assert "kettle" in text(await world.say("help me with the kettle", reply_to=answer))
    await world.say("!config conversation off", world.admin)
    assert await world.say(f"{mention} violin") is None
    assert await world.say(f"{mention} markov") is not None


async def test_inspect_attaches_the_picture(world):
    for message in (
        await world.say("!inspect near the -t 2"),
        await world.slash("inspect", context="near the"),
    ):
        assert "harbour" in message.content
        assert [file.filename for file in message.attachments] == ["temperature.png"]


async def test_config_is_refused_to_a_member_in_both_forms(world, embedded):
    assert "Manage Server" in (await world.say("!config prefix ?")).content
    # A server can open the command to everyone, and the bot must still refuse.
    (config,) = (c for c in await world.env.bot.tree.fetch_commands() if c.name == "config")
    world.server.set_command_permissions(config, {world.server.default_role: True})
    assert "Manage Server" in (await world.slash("config", setting="prefix", value="?")).content
    assert embedded.keys(keys.server(world.server.id)) == []


async def test_settings_apply_persist_and_stay_in_their_server(world, embedded):
    teach(embedded, ["a b"], "other")
    Catalog(embedded).set_default("village")
    for line in ("model other", "temperature 0.3", "prefix ?"):
        await world.say(f"!config {line}", world.admin)
    await world.restart()
    assert await world.say("!markov") is None
    assert "other · temperature 0.3" in (await world.say("?markov")).content
    elsewhere = world.env.create_guild()
    there = {"who": world.manager_of(elsewhere), "where": elsewhere.create_text_channel("x")}
    assert "village · temperature 1" in (await world.say("!markov", **there)).content
    await world.slash("config", world.admin, setting="prefix", value="default")
    assert await world.say("!markov") is not None


async def test_channels_and_their_threads(world):
    other = world.server.create_text_channel("other")
    await world.say(f"!config channels {world.channel.mention}", world.admin)
    assert await world.say("!markov", where=other) is None
    assert world.channel.mention in (await world.slash("markov", where=other)).content
    for parent, answers in ((world.channel, True), (other, False)):
        await world.env.bot.get_channel(parent.id).create_thread(
            name="t", type=discord.ChannelType.public_thread
        )
        assert bool(await world.say("!markov", where=parent.threads[0])) == answers
    assert "Channels: all" in (await world.say("!config channels all", world.admin, other)).content


async def test_blocked_words(world):
    assert "kettle" not in (await world.say("!config block Kéttle, old marta", world.admin)).content
    assert "blocked word" in (await world.say("!markov a K E T T L E")).content
    for _ in range(15):
        said = text(await world.say("!markov"))
        assert "kettle" not in said
        assert "Marta" not in said
    assert "kettle" not in (await world.say("!inspect a small")).content
    await world.say("!config unblock kettle", world.admin)
    assert text(await world.say("!markov kettle")).startswith("kettle ")


async def test_leaving_deletes_settings_and_votes(world, embedded):
    await world.say("!config temperature 2", world.admin)
    await world.click(await world.say("!markov"), "👍")
    assert len(embedded.keys(keys.server(world.server.id))) == 3
    await world.env.bot.get_guild(world.server.id).leave()
    await world.env.settle()
    assert embedded.keys(keys.server(world.server.id)) == []


@pytest.mark.parametrize("allowed", [False, True])
async def test_direct_messages_are_opt_in(open_world, embedded, allowed):
    teach(embedded, village())
    user = (await open_world(direct_messages=allowed)).env.create_user("dee")
    await user.send_dm("!markov")
    assert len(user.dm_channel.history()) == 1 + allowed


async def test_unlisted_servers_are_not_served(open_world):
    world = await open_world(servers=(1,))
    assert await world.say("!help") is None
    assert "not turned me on" in (await world.slash("help")).content


async def test_missing_permissions(world, caplog):
    def channel(**denied):
        overwrites = {world.server.default_role: discord.PermissionOverwrite(**denied)}
        overwrites[world.ada] = discord.PermissionOverwrite(send_messages=True)
        return world.server.create_text_channel("limited", overwrites=overwrites)

    assert await world.say("!markov", where=channel(send_messages=False)) is None
    assert "Discord refused" not in caplog.text
    message = await world.say(
        "!inspect near the", where=channel(attach_files=False, read_message_history=False)
    )
    assert "harbour" in message.content
    assert (message.attachments, message.reference) == ([], None)


async def test_a_deleted_command_is_still_answered(world):
    services, ask = world.env.bot.dispatcher.services, world.env.bot.dispatcher.services.ask

    async def delete_first(call, request):
        world.env.backend.delete_message(world.channel.id, world.channel.last_message.id)
        return await ask(call, request)

    services.ask = delete_first
    assert "-# markov" in (await world.say("!markov")).content


async def test_a_bug_is_logged_without_the_seed(world, caplog):
    async def fail(_call, request):
        raise ValueError(request.seed)

    world.env.bot.dispatcher.services.ask = fail
    assert "went wrong" in (await world.say("!markov hush hush")).content
    assert "ValueError" in caplog.text
    assert "hush" not in caplog.text


async def test_a_member_who_may_not_send_cannot_make_the_bot_post(world):
    muted = {world.bo: discord.PermissionOverwrite(send_messages=False)}
    channel = world.server.create_text_channel("news", overwrites=muted)
    message = await world.say("!markov", where=channel)
    for label in ("Again", "Continue"):
        refusal = await world.click(message, label, world.bo)
        assert ("may not send" in refusal.content, refusal.ephemeral) == (True, True)
    assert "counted" in (await world.click(message, "👍", world.bo)).content


async def test_blocked_words_and_invites_are_in_nothing_that_is_sent(world, embedded):
    teach(embedded, ["old marta", "old turnip", "old discord.gg/abc"], "ads")
    Tallies(embedded, world.server.id, "ads").add(["old turnip", "old marta"], 0, 0, 1)
    await world.say("!config block turnip, old marta", world.admin)
    for line in ("!config votes ads", "!inspect old --model ads", "!markov --model ads"):
        content = (await world.say(line, world.admin)).content
        assert "blocked" in content
        assert not any(word in content for word in ("turnip", "marta", "discord.gg"))
    for seed in ("tur\u2066nip", "discord\U000e0020.gg/abc", "https:\u180e//example.org"):
        assert "seed" in (await world.say(f"!markov {seed}")).content


async def test_a_slow_private_answer_stays_private(world, be_slow):
    be_slow()
    for name, options in (("models", {}), ("markov", {"model": "nope"})):
        answer = await world.slash(name, **options)
        assert ("village" in answer.content, answer.ephemeral) == (True, True)
    assert not (await world.slash("markov")).ephemeral


async def test_a_slow_answer_edits_the_original_response(world, be_slow):
    be_slow()
    for name in ("markov", "inspect", "models"):
        answer, request = await world.slash(name), world.env.http_requests[-1]
        assert (request.method, request.path.endswith("/@original")) == ("PATCH", True)
        assert (answer.flags.suppress_embeds, request.json["allowed_mentions"]) == (
            True,
            {"parse": []},
        )
        assert len(answer.attachments) == (name == "inspect")
