"""Options, markup, tickets and the terminal chat."""

import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import markup
from bot.calls import Answer
from bot.commands import COMMANDS
from bot.options import parse
from bot.servers import Servers, ServerSettings
from bot.tickets import Action, Ticket
from engine.requests import Generator
from tests.conftest import teach
from tests.support.texts import village

PIECES = [*"\\*_~`|[]<>#-@ \n", "1. ", "-# ", "http://a_b", "<a:W_x:1>", "@here", "word"]
marked_up = st.lists(st.sampled_from(PIECES), min_size=1).map("".join)


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("1984 was a year", {"seed": "1984 was a year"}),
        ("-t 0.5 it  was --model m", {"seed": "it  was", "temperature": "0.5", "model": "m"}),
        ("it —Temp=2 was", {"seed": "it was", "temperature": "2"}),
        ("wait —what - a t-shirt--model", {"seed": "wait —what - a t-shirt--model"}),
        ('--about "the mill"', {"about": "the mill"}),
        ("-t -1", {"temperature": "-1"}),
    ],
)
def test_options_stand_anywhere(line, values):
    assert parse(line, COMMANDS["markov"].options) == values


@given(marked_up)
def test_a_reply_s_text_can_be_read_back_from_its_message(text):
    assert markup.text_of(markup.content(Answer(text, small_print="x"), 1)) == text


@given(marked_up, st.integers(0, 3000))
def test_content_is_never_empty_or_too_long(text, times):
    assert (
        0
        < len(markup.content(Answer(text * times, table=text * times, small_print="x"), 1))
        <= 2000
    )


def test_block_markup_is_escaped_at_the_start_of_a_line():
    assert markup.escape("# a\n > b\n1. c\n-# d - e") == "\\# a\n \\> b\n1\\. c\n\\-# d - e"


def test_the_largest_ticket_fits_a_button():
    ticket = Ticket(Generator.MARKOV, "m" * 40, 2**64 - 1, 1.234e-100, 1800, 16, 2000, 2000)
    assert len(ticket.encode(Action.AGAIN)) <= 100
    assert Ticket.decode(ticket.encode(Action.AGAIN)) == (Action.AGAIN, ticket)


def test_servers_left_while_offline_are_forgotten(store):
    servers = Servers(store, ServerSettings(prefix="!"))
    for server in (1, 2, 3):
        servers.change(server, lambda _: {"prefix": "?"})
    servers.keep_only(bot=9, servers=[1, 2])  # 3 is another bot's
    servers.keep_only(bot=9, servers=[1])
    assert [servers.get(server).prefix for server in (1, 2, 3)] == ["?", "!", "?"]


def test_chat_reads_a_pipe(cli, embedded, monkeypatch):
    teach(embedded, village())
    monkeypatch.setattr(
        sys, "stdin", io.StringIO("!markov Old Marta\n\n!nope\nmy violin\n" + "!models\n" * 9)
    )
    texts = [answer["text"] for answer in cli("chat", "--json").json]
    assert texts[0].startswith("Old Marta ")
    assert "no such command" in texts[1]
    assert "violin" in texts[2]
    assert texts[-1].startswith("m (default)")
