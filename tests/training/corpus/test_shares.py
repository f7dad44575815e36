"""Verse with no label, and what is said when much of a script is lost or guessed."""

import pytest

from engine.errors import PrattleError
from tests.training.corpus.files import heard, read
from tests.training.corpus.test_documents import pdf

TALK = "ADA. The tide is on the turn at last.\n\nBO. Then the boat can wait a while.\n\n"
PLAY = "ACT I\n\n" + TALK * 20
VERSE = "  The moon is on the water,\n  The wind is in the rye,\n  The heron stands alone.\n\n"
SONG = "The moon is on the water, The wind is in the rye, The heron stands alone."
ACTION = "A long grey wave comes over the wall and runs down the street.\n\n"


@pytest.mark.parametrize(
    ("lead", "singer"),
    [("", "BO"), ("AIR IV. The Heron.\n\nSlowly.\n\n", "BO"), ("Ada sings\n\n", "ADA")],
)
def test_verse_is_the_last_speakers_or_the_named_singers(lead, singer):
    assert (singer, SONG) in heard("play.txt", PLAY + lead + VERSE + TALK)


def test_verse_before_anyone_speaks_in_a_scene_is_no_ones():
    assert SONG not in read("play.txt", PLAY + "ACT II\n\n" + VERSE + TALK)


@pytest.mark.parametrize(
    ("middle", "remark"),
    [
        (ACTION * 30, "55% of its words were left out, for want"),
        ("ACT II\n\n" + "Where have you put my oars?\n\n" * 9, "and 15% may be speech"),
        (VERSE * 9, "a guess for 31%"),
        ("ADA. No. Bo takes the oars.\n\n" * 5, "10% of what is kept may be action"),
    ],
)
def test_a_large_share_is_said_aloud(middle, remark, capsys):
    read("play.txt", PLAY + middle + TALK)
    assert remark in capsys.readouterr().out
    assert middle.split()[-1] in " ".join(read("play.txt", format="text"))


def test_a_preface_and_some_action_pass_quietly(capsys):
    read("play.txt", "I wrote this for you.\n\n" * 9 + PLAY + ACTION * 3 + TALK)
    assert capsys.readouterr().out.endswith("skipped.\n")


def test_a_script_that_is_nearly_all_lost_is_refused_with_advice_that_works():
    with pytest.raises(PrattleError, match=r"9\d% of its words have no speaker"):
        read("play.txt", PLAY + (ACTION.strip() + " ") * 400 + "\n\n" + TALK)
    assert len(read("play.txt", format="script")) == 42
    assert len(read("play.txt", format="text")) > 40


def test_a_pdf_loses_a_programs_comments_and_output_and_says_how_much(capsys):
    page = ["The tide turns at noon.", "# Count the boats", "boats = count(harbour)", "Boats: 12"]
    assert read("report.pdf", pdf(page)) == ["The tide turns at noon."]
    assert "75% of its lines were left out as code" in capsys.readouterr().out


def test_a_talk_s_time_marks_are_not_learned():
    said = "Welcome, everybody.\n\n[Time 0:00:17]\n\nWe met at 10:30 today.\n\n(12:40)\n"
    assert read("talk.txt", said, split="paragraphs") == [
        "Welcome, everybody.",
        "We met at 10:30 today.",
    ]
