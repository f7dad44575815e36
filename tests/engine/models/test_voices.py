"""What a typed voice means."""

import pytest

from engine.errors import PrattleError
from engine.models.catalog import Catalog
from engine.models.names import speaker_key
from engine.models.voices import choose_voice, renamed
from tests.conftest import teach
from tests.support.texts import play


@pytest.fixture
def catalog(embedded):
    teach(embedded, play(60), "play")
    teach(
        embedded, [(who, "a b") for who in ["Romeo", "Zoë Li", "Zoë Wu", "a:b*", "🎉"] * 10], "chat"
    )
    teach(embedded, ["a b"], "letters", unit="char")
    return Catalog(embedded).refresh()


@pytest.mark.parametrize(
    ("typed", "model", "name"),
    [
        ("PLAY", None, "play"),
        ("romeo", None, "play/romeo"),
        ("romeo", "chat", "chat/romeo"),
        ("Chat/ROMEO", None, "chat/romeo"),
        ("friar laurence", "chat", "play/friar-laurence"),
        ("laurence", None, "play/friar-laurence"),
        ("zoe li", None, "chat/zoe-li"),
        ("a-b", None, "chat/a-b"),
        ("someone", None, "chat/someone"),
        ("romeo + chat", None, "play/romeo+chat"),
        ("romeo:3+chat/romeo:0,5", None, "play/romeo:3+chat/romeo:0.5"),
    ],
)
def test_a_voice_has_one_full_name(catalog, typed, model, name):
    assert choose_voice(catalog, "markov", typed, model).name == name
    assert choose_voice(catalog, "markov", name, "letters").name == name


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("romoe", "Did you mean romeo?"),
        ("zoe", "zoe-li or zoe-wu"),
        ("page", "no voice"),
        ("romeo+", "no voice"),
        ("nope/romeo", "no model"),
        ("letters/romeo", "has no speakers"),
        ("romeo:0+chat", "weight"),
        ("romeo:nan+chat", "weight"),
        ("romeo+letters", "characters"),
        ("+".join(["romeo"] * 6), "up to 5"),
    ],
)
def test_a_mistake_names_its_cause(catalog, typed, cause):
    with pytest.raises(PrattleError, match=cause):
        choose_voice(catalog, "markov", typed)


NAMES = ["राम", "रीमा", "रोमा", "Änn", "Ann", "AC/DC", "Dr: Who", "😀", "🎉", "C++", "Play"]


@pytest.mark.parametrize("name", NAMES)
def test_an_exact_name_always_wins(catalog, embedded, name):
    teach(embedded, [(who, "a b") for who in NAMES * 10], "odd")
    for typed in (name, f"odd/{name}", f"romeo + {name}:2", f"odd/{name.lower()}"):
        voice = choose_voice(catalog.refresh(), "markov", typed)
        assert voice.shares[-1].speaker.name == name
        assert choose_voice(catalog, "markov", voice.name) == voice


def test_vowel_marks_are_part_of_a_key():
    assert list(map(speaker_key, NAMES[:3])) == NAMES[:3]


def test_a_renamed_model_is_renamed_only_where_it_is_the_model():
    assert renamed("a/a:2+ab+b/a+a", "a", "c") == "c/a:2+ab+b/a+c"
