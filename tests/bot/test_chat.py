"""The terminal chat."""

import io
import sys

from tests.conftest import teach
from tests.support.texts import play, village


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


def test_a_quiz_takes_a_number_or_a_name(cli, embedded, monkeypatch):
    teach(embedded, play())
    typed = "!quiz --rounds 2\n1\n!models\nfriar laurence\n!quiz\nstop\n!config voice romeo\n1\n"
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    first, told, _, _, final, _, stopped, _, plain = cli("chat", "--json").json
    right = f"It was {first['choices'][0]}." in told["text"]
    assert told["text"].endswith(f"Scores: you {right:d}")
    assert ("Final scores" in final["text"], "stopped" in stopped["text"]) == (True, True)
    assert "m/ROMEO" in plain["small_print"]
