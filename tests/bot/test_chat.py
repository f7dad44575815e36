"""The terminal chat."""

import io
import sys

from tests.conftest import teach
from tests.support.texts import village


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
