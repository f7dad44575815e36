"""The speakers and the line of a quiz's round."""

from collections import Counter
from random import Random

from engine.models.records import Model, Speaker
from engine.models.voices import Share
from engine.quiz import best_known, line_up
from engine.requests import Clue
from engine.service import Engine
from engine.serving import protocol
from tests.conftest import teach
from tests.support.chats import chat, leaks
from tests.support.texts import village


def lines(store, count, **clue):
    clues = [Clue(**clue, random_seed=n) for n in range(count)]
    return [reply.checked().text for reply in Engine(store).answer(clues)]


def test_a_line_points_to_its_speaker_and_holds_no_name(embedded):
    said = village(200)
    own = [f"Zounds, {line}" if n % 3 == 0 else line for n, line in enumerate(said)]
    teach(embedded, [*(("Marta Vane", it) for it in own), *(("Bo", it) for it in said * 4)])
    texts = lines(embedded, 20, voice="m/marta-vane", rivals=("m/bo",), names=("The Baker",))
    assert sum("Zounds" in text for text in texts) >= 18
    assert not any(word in text for text in texts for word in ("Marta", "baker"))


def test_a_private_model_s_lines_keep_its_secrets(embedded):
    teach(embedded, chat(60), private=True)
    assert leaks(lines(embedded, 4, voice="ada", rivals=("m/bo",)), chat(60)) == set()


def cast(*said):
    model = Model(name="m", created=0)
    return [Share(model, Speaker(name="", key=str(n), messages=it)) for n, it in enumerate(said)]


def test_the_choices_are_speakers_whom_people_know():
    assert len(best_known(cast(900, 800, 700, 600, 500, 40, 30))) == 5
    assert len(best_known(cast(900, 20, 20, 20, 20))) == 4
    assert len(best_known(cast(*[50] * 40))) == 16


def test_leads_come_up_most_and_an_earlier_answer_is_rarer_but_possible():
    speakers, random = cast(900, 900, *[50] * 8), Random(0)
    rounds = [line_up(speakers, ["m/0"], random) for _ in range(400)]
    answers = Counter(clue.voice for _, clue in rounds)
    assert 0 < 2 * max(answers["m/0"], answers["m/9"]) < answers["m/1"]
    places = Counter([it.name for it in choices].index(clue.voice) for choices, clue in rounds)
    assert min(places[n] for n in range(4)) > 75
    assert protocol.decode(protocol.encode(rounds[0][1])) == rounds[0][1]
