"""A made-up corpus with a known vocabulary and a few topics."""

from random import Random

_PEOPLE = ["The keeper", "A sailor", "Old Marta", "The baker", "My cousin", "Her neighbour"]
_DEEDS = ["carried", "painted", "mended", "found", "sold", "borrowed", "dropped", "admired"]
_KINDS = ["a small", "the heavy", "a green", "the broken", "an old", "the borrowed"]
THINGS = ["lantern", "kettle", "violin", "ladder", "basket", "compass", "barrel", "anchor"]
_PLACES = ["near the harbour", "behind the mill", "on the bridge", "in the rain", "at the fair"]
_TIMES = ["before dawn", "last winter", "after supper", "once again", "without a word"]
_SLOTS = (_PEOPLE, _DEEDS, _KINDS, THINGS, _PLACES, _TIMES)
VOCABULARY = {word.lower() for slot in _SLOTS for phrase in slot for word in phrase.split()}


def village(count=600, seed=0):
    random = Random(seed)
    return [" ".join(map(random.choice, _SLOTS)) + "." for _ in range(count)]


OWN_THINGS = {"ROMEO": THINGS[:4], "Friar Laurence": THINGS[4:]}


def play(count=300):
    """Two speakers who each talk of their own things, and one who says too little for a voice."""
    lines = [
        (who, text)
        for text in village(count)
        for who, things in OWN_THINGS.items()
        if any(thing in text for thing in things)
    ]
    return [*lines, *[("Page", "Anon, anon.")] * 9]
