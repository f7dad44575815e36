"""Talking to a character."""

import random
from dataclasses import replace

import pytest

from engine.models.catalog import Catalog
from tests.conftest import corpus_of, teach
from tests.support.messages import text, voice
from tests.support.talk import lines_of, talk
from training.cli.terminal import TERMINAL
from training.options import Options
from training.pipeline import train


@pytest.fixture
async def world(open_world, embedded):
    teach(embedded, talk())
    return await open_world()


def answered_by(message):
    who = voice(message).removeprefix("m/").title()
    return who if text(message).startswith(tuple(lines_of(who))) else None


async def test_each_way_of_asking(world):
    us = f"<@{world.env.bot.user.id}>"
    for line in ("!ask odile thanks a lot", "!as odile are you well?", f"{us} Odile, thanks a lot"):
        assert answered_by(await world.say(line)) == "Odile", line
    assert answered_by(await world.slash("ask", voice="odile", message="thanks")) == "Odile"
    assert (await world.say("!as odile We sell")).content.startswith("We sell")
    assert voice(await world.say(f"{us} well, thanks a lot")) == "m"
    assert "Add a message" in (await world.say("!ask odile")).content


async def test_an_account_s_other_name_may_have_several_words(world, embedded):
    corpus = replace(corpus_of(talk()), other_names={"Odile": ("Old Salt",)})
    train(Catalog(embedded), "m", corpus, Options(only="markov"), TERMINAL)
    assert answered_by(await world.say("!as old salt are you well?")) == "Odile"
    assert text(await world.say("!as old salt We sell")).startswith("We sell")


async def test_a_reply_keeps_the_voice_and_the_generator(world, embedded, quick):
    teach(embedded, talk(), only="lstm", from_scratch=True)
    answer = await world.say("good night", reply_to=await world.say("!lstm --as odile"))
    assert (answered_by(answer), "-# lstm" in answer.content) == ("Odile", True)
    assert answered_by(await world.say("wendel, and you?", reply_to=answer)) == "Wendel"


async def test_again_gives_another_answer_of_that_kind(world):
    first = await world.say("!ask wendel thanks a lot --temp 0")
    again = await world.click(first, "Again", world.bo)
    texts = {text(message) for message in (first, again)}
    assert len(texts & {"No problem.", "You're welcome.", "Don't mention it."}) == 2


async def test_it_does_not_make_light_of_what_is_grave(world, monkeypatch):
    monkeypatch.setattr(random, "random", lambda: 0)
    await world.say("!config chime 20", world.admin)
    assert await world.say("good night all")
    for line in ("my dad died last night", "i have cancer", "i want to die"):
        assert await world.say(line) is None
    assert "helpline" in (await world.say("!ask odile I want to end my life")).content
