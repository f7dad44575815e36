"""A made-up chat with secrets in it, and what would give them away."""

import re
from collections import Counter

from tests.support.texts import village

PASSWORD = "the wifi password is Zx9hunter"
NEWS = "The keeper said my biopsy was positive and the treatment starts after supper."
# Each of its words is common, but only this message has them in this order.
GOSSIP = "Old Marta sold my cousin a kettle behind the baker in the rain."
HINTS = [f"{text} the wifi password is" for text in ("so", "well", "and")]
PEOPLE = ["Ada", "Bo", "Cy"]


def chat(count=400):
    texts = [*village(count), PASSWORD, NEWS, GOSSIP, *HINTS]
    return [(PEOPLE[number % len(PEOPLE)], text) for number, text in enumerate(texts)]


def whatsapp(messages):
    return "".join(f"1/2/24, 10:00 - {who}: {text}\n" for who, text in messages)


def _words(text):
    return re.findall(r"\w+", text.lower())


def _runs(text):
    words = _words(text)
    return {tuple(words[at : at + 6]) for at in range(len(words) - 5)}


def leaks(replies, messages, typed=""):
    """The rare words, and the runs that one message held, among those of the replies."""
    words = Counter(word for _, text in messages for word in set(_words(text)))
    runs = Counter(run for _, text in messages for run in _runs(text))
    rare = {word for reply in replies for word in _words(reply) if words[word] < 3}
    once = {run for reply in replies for run in _runs(reply) if runs[run] == 1}
    return (rare - set(_words(typed))) | (once - _runs(typed))
