"""Plain text to Discord's markup and back."""

from hypothesis import given
from hypothesis import strategies as st

from bot import markup
from bot.calls import Answer

PIECES = [*"\\*_~`|[]<>#-@ \n", "1. ", "-# ", "http://a_b", "<a:W_x:1>", "@here", "word"]
marked_up = st.lists(st.sampled_from(PIECES), min_size=1).map("".join)


@given(marked_up)
def test_a_reply_s_text_can_be_read_back_from_its_message(text):
    assert markup.text_of(markup.content(Answer(text, small_print="x"), 1)) == text


@given(marked_up, st.integers(0, 3000))
def test_content_is_never_empty_or_too_long(text, times):
    assert (
        0
        < len(markup.content(Answer(text * times, table=text * times, small_print=text * times), 1))
        <= 2000
    )


def test_block_markup_is_escaped_at_the_start_of_a_line():
    assert markup.escape("# a\n > b\n1. c\n-# d - e") == "\\# a\n \\> b\n1\\. c\n\\-# d - e"


def test_a_link_keeps_its_underscores():
    for link in ("https://example.org/a_b_c", "HTTPS://example.org/@a_b/c_d~e"):
        assert markup.escape(f"_ {link}") == f"\\_ {link}"
    assert "\\@everyone" in markup.escape("https://example.org/@everyone")


@given(marked_up)
def test_facts_are_read_from_the_small_print_alone(text):
    small_print = markup.small_print("scene", ["a", "my_play/b:2+c"], "temperature 1")
    content = markup.content(Answer(text, small_print=small_print), 1)
    assert markup.facts_of(content)[:2] == ["scene", "a, my_play/b:2+c"]
