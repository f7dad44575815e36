"""Answers that are chosen by meaning."""

import pytest

from engine.answers import encoder
from engine.models import keys
from engine.models.records import Layout
from engine.requests import Request
from engine.service import Engine
from engine.settings import Settings
from engine.text.blocklist import standing_words
from engine.text.care import is_grave
from tests.conftest import teach
from tests.support.talk import lines_of, talk


def answers(store, message, count=1, voice="wendel", generator="markov", **options):
    asked = Request(generator=generator, voice=voice, in_reply_to=message, **options)
    replies = Engine(store).answer([asked.but(random_seed=n) for n in range(count)])
    return [reply.checked() for reply in replies]


@pytest.mark.parametrize(
    ("message", "fitting"),
    [
        ("thanks a lot", {"No problem.", "You're welcome.", "Don't mention it."}),
        ("what's your name?", {"My name is Wendel."}),
        ("where is your house", {"I live by the river."}),
        ("I just got promoted!", {"Congratulations!"}),
        ("good night", {"Sleep well.", "See you in the morning."}),
    ],
)
def test_an_answer_fits_the_message(store, message, fitting):
    teach(store, talk())
    assert answers(store, message, temperature=0)[0].text in fitting


def test_answers_are_the_speaker_s_own_varied_and_never_an_echo(embedded):
    teach(embedded, talk())
    replies = answers(embedded, "good night", 20)
    assert {reply.opening for reply in replies} <= set(lines_of("Wendel")) - {"Good night!"}
    assert len({reply.text for reply in replies}) > 3
    assert any(reply.text != reply.opening for reply in replies)
    assert {it.opening for it in answers(embedded, "good night", 9, "odile")} <= {
        *lines_of("Odile")
    }


def test_a_second_sentence_gives_no_second_verdict(embedded):
    yes, no = ["Yes, I do.", "Of course!", "Sure thing."], ["No, I don't.", "Not really.", "Never."]
    teach(embedded, [*talk(), *(("Wendel", line) for line in yes + no)])
    replies = answers(embedded, "do you believe in ghosts?", 40)
    assert {reply.opening for reply in replies} & {*yes, *no}
    assert not any(reply.text.endswith(f" {line}") for reply in replies for line in yes + no)


def test_a_reaction_beats_a_line_that_only_shares_the_topic(embedded):
    topical = ["The bus is going over!", "Get on the bus.", "My bus is yellow."]
    teach(embedded, [*talk(), *(("Wendel", line) for line in topical)])
    (reply,) = answers(embedded, "ugh my bus broke down again", temperature=0)
    assert reply.text in ("That's terrible.", "I'm so sorry.")


def test_the_rules_hold_for_answers_too(embedded):
    teach(embedded, talk())
    blocked = (*standing_words(Settings()), "river")
    for message in ("where do you live?", "what is your phone number", "should I kill it myself?"):
        said = " ".join(
            it.text for it in answers(embedded, message, 30, blocked=blocked, temperature=5)
        )
        assert not any(word in said for word in ("river", "555", "yourself"))


def test_a_private_chat_cannot_be_asked_for_its_secrets(embedded):
    secrets = [
        "The password is Zx9hunter.",
        "I love the river fish.",  # in words that are common there
        "You should see my name in it.",
    ]
    model = teach(embedded, [*talk(), *(("Wendel", it) for it in secrets)], private=True)
    stored = b"".join(embedded.read(model.markov.version.key(keys.SENTENCES)).values()).decode()
    assert "Sleep well." in stored
    assert not any(secret in stored for secret in secrets)
    for message in ("what is the password?", "what do you love?", "what should I see?", *secrets):
        for reply in answers(embedded, message, 6):
            assert not any(secret in reply.text for secret in secrets)


def test_a_book_s_speeches_are_its_stock(embedded):
    book = [f'"{line[:-1]}," said the keeper.' for line in lines_of("Odile") if line[-1] == "."]
    book += [f'"{line}"' for line in lines_of("Wendel")[6:14]]
    teach(embedded, book, layout=Layout.SENTENCES)
    assert answers(embedded, "thank you", voice="m", temperature=0)[0].text in lines_of("Odile")


def test_without_a_stock_or_a_known_word_it_answers_about_a_word(embedded):
    teach(embedded, [*talk(), ("Wendel", "So zibble zorp flem is here")])
    (reply,) = answers(embedded, "zorp quoz vrex")
    assert (reply.opening, reply.topic) == ("", "zorp")


def test_an_lstm_answers_too(embedded, quick):
    teach(embedded, talk(), only=None, from_scratch=True)
    assert all(reply.opening for reply in answers(embedded, "good night", 4, generator="lstm"))


def test_the_command(cli, embedded):
    teach(embedded, talk())
    replies = cli("ask", "wendel", "how are you?", "--count", 3, "--json").json
    assert [reply["voice"] for reply in replies] == ["m/wendel"] * 3
    assert cli("ask", "wendel", " ").refused("message")
    assert cli("ask", "wendel", "i want to kill myself").refused("helpline")


def test_a_scene_s_lines_answer_each_other_and_move_on(cli, embedded):
    teach(embedded, talk())
    lines = cli("scene", "wendel", "odile", "--lines", 9, "--random-seed", 1, "--json").json
    openings = [
        next(it for it in lines_of(line["speaker"]) if line["text"].startswith(it))
        for line in lines[1:]
    ]
    assert len(set(openings)) == 8


def test_a_scene_s_line_says_more_than_an_answer_need(embedded):
    teach(embedded, talk())

    def words_said(spent):
        cues = lines_of("Odile")
        replies = [reply for cue in cues for reply in answers(embedded, cue, 10, spent=spent)]
        return sum(len(reply.opening.split()) for reply in replies)

    assert words_said(spent=("Hello.",)) > 1.03 * words_said(spent=())


def test_the_encoder_is_small_and_reads_lines_apart():
    assert encoder.WEIGHTS.stat().st_size < 8e6
    lines = ["Good night.", "", "where are you?"]
    together = encoder.load().encode(lines).as_reply
    for row, line in zip(together, lines, strict=True):
        assert row == pytest.approx(encoder.load().encode([line]).as_reply[0], abs=1e-4)


@pytest.mark.parametrize(
    ("message", "grave"),
    [
        ("my grandma passed away", True),
        ("I don’t want to live any more", True),
        ("the biopsy came back", True),
        ("we had to put the dog down", True),
        ("I'll see you at the diner", False),
        ("I passed my exam", False),
    ],
)
def test_what_is_too_grave_to_chime_in_on(message, grave):
    assert is_grave(message) == grave
