"""Plays, transcripts, subtitles, lyrics and fortunes, and the text that is none of them."""

import textwrap

import pytest

from tests.support.texts import village
from tests.training.corpus.files import heard, read

LONG = "I have walked from the harbour to the top of the hill and back, and found no one at home"
SPEECHES = [("ADA", f"{LONG}. Have you?"), ("OLD BO", "Take my advice: wait."), ("ADA", "No.")] * 2
SENTENCES = [("ADA", f"{LONG}."), ("ADA", "Have you?"), *SPEECHES[1:3]] * 2


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "form",
    [
        "{}:\n{}",
        "{}: {}",
        "{}. {}",
        "{}.\n{}",
        "{}--{}",
        "{} -- [sits]. -- {}",
        "{} [softly] {}",
        "_{} (to the\nrest)._ {}",
        "{}\t{}",
        "**{}:** {}",
        "{} (V.O.) (CONT’D)\n{}",
        "{}  12:05\n{}",
        "{} (softly): [sits] {}",
        "    {} (V.O.)\n(low)\n{}",
    ],
)
def test_a_play_s_labels_become_speakers(form, gap):
    speeches = [form.format(speaker, textwrap.fill(text, 64)) for speaker, text in SPEECHES]
    play = ["ACT I", *speeches[:3], "[Exit.]", "SCENE II. A hill.", *speeches[3:]]
    assert heard("play.txt", gap.join(play)) == SENTENCES


TURNS = [("Marlo", "We leave."), ("Mrs. Quill", "Do we?"), ("Marlo", "At once.")] * 3


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("form", ["{}.  {}", "{}.  [Rises.]  {}", "_{}._\n{}", "{}:: {}"])
def test_labels_need_no_capitals(form, gap):
    lines = ["FIRST ACT", *(form.format(*turn) for turn in TURNS), "Pause."]
    assert heard("a.txt", gap.join(lines).removesuffix("Pause." * ("\n" in form))) == TURNS


def played(form, gap, between):
    speeches = [form.format(speaker.upper(), text) for speaker, text in TURNS]
    play = gap.join(["EXTERIOR: JETTY", "Fog lies.", *speeches[:3], between, *speeches[3:]])
    return [(speaker.title(), text) for speaker, text in heard("a.txt", play)]


@pytest.mark.parametrize(
    ("form", "gap", "action"),
    [
        ("{}: {}", "\n\n", "      Look! A gull!"),
        ("{}: {}", "\n\n", "The boat bumps the wall."),
        ("{}: {}", "\n\n", "We see MARLO leave."),
        ("{}: {}", "\n\n", "INTERIOR: HUT\n\nWe see a stove."),
        ("{}: {}", "\n\n", "It rains.\n\nIt stops.\n\nWhat are we to make of this play?"),
        ("{}: {}", "\n", "The boat bumps the wall" + ", and again" * 9 + "."),
        ("{}. {}", "\n\n", "  [_He goes, and\nwe wait."),
        ("{}. {}", "\n\n", "AIR II. The Mill."),
        ("{}\n{}", "\n\n", "We see the harbour!"),
        ("{}\n{}", "\n\n", "THE HARBOUR\n\nIt is empty."),
        ("{}\n{}", "\n\n", "====\n\n12   INT HUT - DAY   12"),
        ("         {}\n    {}", "\n", "It rains."),
        ("{}: {}", "\n\n", "A GULL How do you do?"),
        ("{}\n\n{}", "\n\n", "MARLO\n\nTo the crew"),
        ("{}\n{}", "\n", "The boat bumps the harbour wall."),
    ],
)
def test_action_is_nobody_s_speech(form, gap, action):
    assert played(form, gap, action) == TURNS


@pytest.mark.parametrize(
    ("between", "said"),
    [
        ("[Enter a gull.]\n\nAre you coming?", ("Marlo", "Are you coming?")),
        ("MRS. QUILL--Never.", ("Mrs. Quill", "Never.")),
        ("MRS. QUILL Never say so.", ("Mrs. Quill", "Never say so.")),
        (
            "MARLO: Row (to Quill) on, or (I fear) we sink.",
            ("Marlo", "Row on, or (I fear) we sink."),
        ),
        ("MARLO: So--[he (at last) turns]--_go_ *sighs*!", ("Marlo", "So--go!")),
        ("MARLO: We row\n\nall night.", ("Marlo", "We row all night.")),
    ],
)
def test_speech_is_told_from_what_interrupts_it(between, said):
    assert played("{}: {}", "\n\n", between) == [*TURNS[:3], said, *TURNS[3:]]


def test_a_preface_is_nobody_s_speech():
    preface = "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\nINTRODUCTION.\n\n"
    preface += "I wrote this, and I am sorry\nfor it.\n\n" * 300
    play = "".join(f"{speaker.upper()}.\n\n{text}\n\n" for speaker, text in TURNS * 30)
    assert [text for _, text in heard("a.txt", preface + play)] == [it for _, it in TURNS * 30]


def test_whoever_speaks_once_is_not_given_what_follows():
    assert played("{}. {}", "\n\n", "MY VIEW. So.\n\nI wrote this.")[3:5] == [
        ("My View", "So."),
        TURNS[3],
    ]


def test_a_screenplay_s_action_may_be_known_only_by_its_wording():
    film = "ADA\nWe leave at once.\nAda nods.\nBO\nDo we, really?\nAda was sure.\n" * 2
    assert read("a.txt", film) == ["We leave at once.", "Do we, really?", "Ada was sure."] * 2


def test_a_screenplay_may_be_mostly_action_and_bit_parts():
    parts = [f"SAILOR {n}\nAhoy." for n in range(9)] + ["MARLO\nGo."] * 2
    film = "EXT. SEA" + "".join(f"\n\n{part}" + "\n\nIt rains." * 5 for part in parts)
    assert read("a.txt", film) == ["Ahoy."] * 9 + ["Go."] * 2


def test_directions_in_any_language_are_a_play_s():
    play = "Соня (тихо). Пора.\nАстров (встаёт). Да, пора.\nСоня. Идём.\nПауза.\n" * 3
    expected = [("Соня", "Пора."), ("Астров", "Да, пора."), ("Соня", "Идём.")]
    assert heard("a.txt", play) == expected * 3


def test_a_visual_novel_gives_what_is_said_and_none_of_its_code():
    game = """define m = Character(_("Marlo"), color="#abc")
screen title:
    text "Start"
label start:
    play music "sea.ogg"
    "Fog lies."
    m happy "We {b}leave{/b} \\"now\\"." with fade
    m "Hello, [player]."
    "Gull" "Caw."
"""
    expected = [(None, "Fog lies."), ("Marlo", 'We leave "now".'), ("Gull", "Caw.")]
    assert heard("script.rpy", game) == heard("a.txt", game) == expected


def test_one_speaker_is_enough():
    assert heard("a.txt", "Ada: One.\nAda: Two.") == [("Ada", "One."), ("Ada", "Two.")]


def test_a_name_inside_a_speech_is_no_label():
    play = "First Lord:\nHark.\nMarcius:\nhe comes.\n\nSecond lord:\nWho?\n\n" * 3
    assert heard("a.txt", play, where=["speaker=first lord"])[1][1] == "Marcius: he comes."
    assert heard("a.txt")[2] == ("Second lord", "Who?")


def test_a_transcript_s_speech_runs_over_paragraphs():
    transcript = "Dr. Li: One (or so) here.\n\nTwo. (laughs)\n\nHost: Yes.\n\n" * 3
    expected = [("Dr. Li", "One (or so) here."), ("Dr. Li", "Two."), ("Host", "Yes.")]
    assert heard("a.txt", transcript) == expected * 3


def cues(*texts, timing="00:00:{0:02},000 --> 00:00:{0:02},900"):
    return "".join(f"{n}\n{timing.format(n)}\n{text}\n\n" for n, text in enumerate(texts, 1))


def test_srt_joins_a_sentence_and_parts_two_speakers():
    film = cues(
        '{\\an8}<font color="red">If we go now,</font>',
        "we will be early.",
        "[door slams]",
        "- No.\n- No.",
        "ADA: (sighs) Ten is &lt; 12.",
        "♪ La la ♪",
        "1984",
    )
    expected = ["If we go now, we will be early.", "No.", "No.", "Ten is < 12.", "La la", "1984"]
    assert read("film.txt", film) == expected
    assert read("film.txt", where=["speaker=Ada"]) == expected[3:4]


def test_webvtt_names_speakers_by_tag_or_by_label():
    timing = "00:{0:02}.000 --> 00:{0:02}.900 line:0"
    tagged = cues("<v.loud Ada>Go.\n<v Bo>Why?\n\nNOTE unsure", "<v Ada>So.", timing=timing)
    labelled = cues("Ada: Go.", "Bo: Why?", "Ada: So.", timing=timing)
    for body in (tagged, labelled):
        assert heard("a.vtt", "WEBVTT\n\n" + body) == [
            ("Ada", "Go."),
            ("Bo", "Why?"),
            ("Ada", "So."),
        ]


def test_rolling_captions_are_heard_once():
    timed = "we<00:00:01.100><c> fold</c><00:00:01.200><c> it</c>"
    rolling = [timed, "we fold it", "we fold it\nthen cut", "then cut", "then cut\nand glue"]
    body = cues(*rolling, timing="00:00:{0:02}.000 --> 00:00:{0:02}.900")
    assert read("a.vtt", "WEBVTT\n\n" + body) == ["we fold it", "then cut", "and glue"]


def test_ass_drops_comments_drawings_and_styles():
    events = [
        ("Comment", "Ada", "check this"),
        ("Dialogue", "", "{\\p1}m 0 0 l 9 9"),
        ("Dialogue", "Ada", "{\\i1}Well,{\\i0} it is\\Nlate."),
    ]
    script = "[Script Info]\nScriptType: v4.00+\n\n[Events]\n" + "".join(
        f"{kind}: 0,0:00:01.00,0:00:02.00,Default,{name},0,0,0,,{text}\n"
        for kind, name, text in events
    )
    assert heard("a.ass", script) == [("Ada", "Well, it is late.")]


@pytest.mark.parametrize(
    "song",
    [
        "[Verse 1: Ada]\nrow, row\n\n[Guitar]\n\n[Chorus]\nthe boat (the boat)",
        "Verse 1:\nrow, row\n\nChorus:\nthe boat (the boat)\n\nChorus:\n\nChorus:",
        "[ar:Ada]\n[00:01.20]row, row\n[00:03.00][00:09.00]the boat (the boat)",
    ],
)
def test_lyrics_lose_their_tags(song):
    assert heard("song.txt", song) == [(None, "row, row"), (None, "the boat (the boat)")]


def test_fortunes_lose_their_attributions():
    fortunes = "Tea first.\nThen talk.\n\t\t-- Ada,\n\t\tin a letter\n%\n- Why?\n- So.\n%\n5% off\n"
    assert read("wisdom", fortunes) == ["Tea first. Then talk.", "- Why? - So.", "5% off"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Apple: a fruit", "Bean: a seed", "Cress: a leaf"],
        ["Note: it is hot", "Tip: blow on it", "Note: not that hard", "Tip: wait"],
        ["fix: the tap", "feat: a bath", "fix: the plug", "feat: a duck"],
        ["Bo: try this", "it fails", "Bo: and this?", "no", "Ada: same", "why", "Ada: odd", "hm"],
        ["# as root", "run **make** first", "see [it](here)", "<b> is bold", "a | b", "50 %"],
        ["10:30 works for me", "not for me", "11:00 then", "fine", "see you"],
        [f"1:{verse} And it was so" for verse in range(1, 31)],
        ['{"a": 1} is what it prints', "that is JSON"],
        ["<3 you", "<3 you too", "> implying"],
        ["well, text me", "yes, later", "text, then"],
        ["Bridge", "Chorus", "Verse"],
    ],
    ids=lambda lines: lines[0],
)
def test_plain_lines_stay_plain(lines):
    assert heard("a.txt", "\n".join(lines)) == [(None, line) for line in lines]


def test_a_book_s_headings_are_no_speakers():
    book = "\n\n".join(f"CHAPTER {n % 2}.\n\n" + "\n\n".join(village(3)) for n in range(8))
    assert {speaker for speaker, _ in heard("a.txt", book)} == {None}
