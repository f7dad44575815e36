"""Scripts as tables and as JSON, with whatever names their makers gave the columns."""

import pytest

from engine.errors import PrattleError
from tests.training.corpus.files import corpus_of, heard, read, table

TURNS = [
    ("Marlo", "The ferry leaves before the bakery opens."),
    ("Quill", "Then we eat on the other side."),
    ("Tansy", "Who packed the lantern?"),
    ("Marlo", "I did, under the blankets."),
] * 3
PLACE = "The Old Jetty"
ROWS = table((*turn, PLACE) for turn in TURNS)
VERSIONS = ["ep_no", "raw_text", "raw_location_text", "raw_character_text", "said", "normalized"]
TABLES = {
    "index.csv": table([["", "speaker", "line"], *([n, *it] for n, it in enumerate(TURNS))]),
    "foreign.csv": table([["", "ort", "wer", "was"], *([1, PLACE, *it] for it in TURNS)]),
    "headless.csv": ROWS,
    "kinds.csv": table([["kind", "wer", "was"], *(["dialogue", *it] for it in TURNS)]),
    "versions.csv": table(
        [
            VERSIONS,
            [1, "(Old Jetty: ext. dawn)", PLACE, "NA", "NA", "NA"],
            *([1, f"{a}: {b}", PLACE, a, b, b.lower().strip(".?")] for a, b in TURNS),
        ]
    ),
    "r.txt": '"character" "dialogue"\n' + "".join(f'"1" "{a}" "{b}"\n' for a, b in TURNS),
    "r-padded.txt": '"who" "line" \n' + "".join(f'"1" "{a}" "{b}" \n' for a, b in TURNS),
    "spaced.csv": "who,text,film\n" + ROWS.replace(',"', ', "'),
    "padded.csv": "Character;Sentence,,,\n" + "".join(f"{a};{b},,\n" for a, b in TURNS),
    "trailing.csv": "n,who,text\n" + "".join(f'"1","{a}","{b}",\n' for a, b in TURNS),
    "colons.csv": table([["speaker", "text"], *([f"{a}:", b] for a, b in TURNS)]),
    "labelled.csv": table([["id", "text"], *([1, f"{a}: {b}"] for a, b in TURNS)]),
    "directed.csv": table(
        [
            ["season", "line_text", "speaker"],
            [1, "Fog lies on the water.", "Scene Description"],
            [1, "The boat leaves.", "NA"],
            *([1, f"[rises] {b} (sits)", f"{a} (V.O.)"] for a, b in TURNS),
        ]
    ),
    "entries.json": [{"ort": PLACE, "wer": a, "was": b} for a, b in TURNS],
    "nested.json": {"cast": [{"character": a, "replies": [{"reply": b}]} for a, b in TURNS]},
}


@pytest.mark.parametrize("name", TABLES)
def test_the_speakers_and_the_speeches_are_found(name):
    assert heard(name, TABLES[name]) == TURNS


@pytest.mark.parametrize(
    ("column", "values"),
    [("sentiment", ["good", "bad"] * 6), ("film", ["One"] * 6 + ["Two"] * 6), ("x", ["ab", "cd"])],
)
def test_not_every_short_column_is_a_cast(column, values):
    rows = zip(values, (text for _, text in TURNS), strict=False)
    assert not corpus_of("a.csv", table([[column, "text"], *rows])).speakers


def test_two_texts_or_none_leave_the_choice_to_the_user():
    asked = [[a, f"Warum fragt denn Nummer {n}?"] for n, (_, a) in enumerate(TURNS)]
    with pytest.raises(PrattleError, match=r"several fields.*--field: en, de"):
        read("a.csv", table([["en", "de"], *asked]))
    titles = [[f"The Long Day {n}", "Ada Byron, Bo Li"] for n in range(9)]
    with pytest.raises(PrattleError, match=r"names.*--field: title, writers"):
        read("a.csv", table([["title", "writers"], *titles]))


def test_an_odd_row_costs_only_itself(capsys):
    odd = 'Ada,one, two,film\nBo,"never closed\n'
    kept = heard("a.csv", f"who,text,film\n{ROWS}{odd}{ROWS}")
    assert kept == [*TURNS, ("Bo", "never closed"), *TURNS]
    assert "25 messages kept, 1 skipped" in capsys.readouterr().out
    with pytest.raises(PrattleError, match="more cells than its header in 5 of 17 rows"):
        read("a.csv", f"who,text,film\n{ROWS}" + "Ada,one, two,film\n" * 5)


def test_those_who_speak_at_once_are_no_voice():
    joint = [("Marlo, Quill", "Hooray!"), ("Quill and Tansy", "No!"), ("Smith, Marlo", "Hm.")]
    corpus = corpus_of("a.csv", table([["character", "line"], *joint, *TURNS]))
    assert corpus.speakers == ("Smith, Marlo", "Marlo", "Quill", "Tansy")
    assert list(corpus.messages())[:2] == [(None, "Hooray!"), (None, "No!")]
    assert read("a.csv", without=["Tansy"])[:2] == ["Hooray!", "Hm."]
