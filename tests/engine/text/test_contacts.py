"""What is left out of chats and posts, and what only looks like it."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.contacts import without_contacts

CONTACTS = {
    "phone number": [
        "+44 7700 900123",
        "+1 (202) 555-0142",
        "(202) 555-0142",
        "202.555.0142",
        "555-0142",
        "06 39 98 12 34",
        "+33 6 39 98 12 34",
        "030/1234567",
        "07700900123",
        "0800 100 000",
        "@447700900123",
        "415-555-0134x12",
        "#4155550134",
        "415—555—0134",
        "4 1 5 5 5 5 0 1 3 4",
        "+٩٧١ ٥٠ ١٢٣ ٤٥٦٧",
    ],
    "e-mail address": ["ada.b+x@mail.example.co.uk", "<ada@example.org>", "@ada@example.social"],
    "link": [
        "https://example.com/a?b=1&c=ada@example.com",
        "https://example.org/wiki/Tide_(sea)",
        "(http://192.0.2.1:80/x)",
        "WWW.example.museum",
        "example.com",
        "discord.gg/abc",
        "youtu.be/-x1",
        "t.me/+AbC1",
        "signal.group/#CjQK",
        "mega.nz/#!ab!c",
        "Name.Com",
    ],
}


@pytest.mark.parametrize(("kind", "it"), [(k, it) for k in CONTACTS for it in CONTACTS[k]])
def test_it_goes_and_the_sentence_stays(kind, it):
    found = Counter()
    assert without_contacts(f"try {it}, or {it}.", found) == "try, or."
    assert found == {kind: 2}
    assert without_contacts(it, found) == ""


@pytest.mark.parametrize(
    "text",
    [
        "on 2024-03-09 at 10:30, or 09.03.2024 12:00",
        "from 1914-1918, and 10.30 - 11.45",
        "it cost 1,250,000 or 2 500 000 or $1234567 or 12345.67",
        "pi is 3.14159265",
        "count 1 2 3 4 5 6 7 8",
        "@ada said so, e.g. in main.py and v1.2.3",
        "yes.It works and/or not",
        "<:wave:123456789012345678> user12345678 f()",
    ],
)
def test_other_numbers_and_dots_stay(text):
    assert without_contacts(text, found := Counter()) == text
    assert not found


def test_a_number_goes_whatever_stands_beside_it():
    assert without_contacts("at 555-0142 10:30, 555-0143,555-0144", Counter()) == "at 10:30,,"


def test_it_goes_even_where_a_word_touches_it():
    assert without_contacts("look...www.example.com/x", Counter()) == "look..."
    assert without_contacts("look...t.me/+AbC, call4155550134", Counter()) == "look..., call"


def test_text_without_spaces_keeps_its_words():
    assert without_contacts("電話は090-1234-5678です", Counter()) == "電話はです"


@given(st.lists(st.text("0123456789", min_size=2, max_size=4), min_size=4, max_size=5), st.data())
def test_no_international_number_survives(groups, data):
    number = "+" + data.draw(st.sampled_from(["", " ", "-", "."])).join(groups)
    assert without_contacts(f"call {number} now", Counter()) == "call now"
