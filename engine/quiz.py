"""Who said it? Choosing the speakers of a round, and a line that points to one of them."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import islice
from random import Random

from engine.models.voices import Share, Voice
from engine.replies import Reply
from engine.requests import Clue, Generator, Request
from engine.text.words import words_in
from engine.writing.habits import Habits

CHOICES = 4
_KNOWN = 16  # the most speakers whom an audience can be expected to know
_MINOR = 20  # it does not know one who says so many times less than the lead
_DRAWS, _LENGTH, _FEWEST_WORDS = 8, 140, 5  # of a clue's lines
_MARKED = 60  # of a speaker's habitual words, commonest first; the rest mean nothing to a reader
_NO_NAMES = {"the", "and", "of", "mr", "mrs", "ms", "dr"}


def best_known(speakers: Sequence[Share]) -> list[Share]:
    """Of one model's speakers, among whom those who said most come first."""
    major = sum(_said(it) * _MINOR >= _said(speakers[0]) for it in speakers[:_KNOWN])
    return list(speakers[: max(CHOICES, major)])


def line_up(
    cast: Sequence[Share], earlier: Collection[str], random: Random
) -> tuple[list[Share], Clue]:
    """A round's choices, and what to ask for its line. The leads are among them most often.

    The voices that were `earlier` answers come up less, but cannot be ruled out.
    """
    choices = sorted(cast, key=lambda it: random.expovariate(_said(it)))[:CHOICES]
    random.shuffle(choices)
    voices = [share.name for share in choices]
    (voice,) = random.choices(voices, [1 if it in earlier else CHOICES for it in voices])
    rivals = tuple(it for it in voices if it != voice)
    return choices, Clue(voice=voice, rivals=rivals, random_seed=random.getrandbits(63))


def telling_line(
    clue: Clue,
    voice: Voice,
    habits_of: Callable[[Voice], list[tuple[Habits, float]]],
    write: Callable[[Request], Reply],
) -> Reply:
    """The first line whose words are more its speaker's than any rival's, or else the nearest.

    Holding out for the most telling would give a catchphrase every time.
    """
    (model,) = voice.models
    assert model.markov
    rivals = [it for s in model.markov.speakers if (it := Share(model, s)).name in clue.rivals]
    own, *others = (habits_of(Voice((it,)))[0][0] for it in (*voice.shares, *rivals))

    def lead(line: Reply) -> float:
        if len(words := words_in(line.text)) < _FEWEST_WORDS:
            return -math.inf
        return _likeness(words, own) - max((_likeness(words, it) for it in others), default=0)

    request = Request(
        generator=Generator.MARKOV,
        length=_LENGTH,
        server=clue.server,
        blocked=(*clue.blocked, *_giveaways(clue, [*voice.shares, *rivals])),
    )
    seeds, lines = Random(clue.random_seed), list[Reply]()
    while len(lines) < _DRAWS and not (lines and lead(lines[-1]) > 0):
        lines.append(write(request.but(random_seed=seeds.getrandbits(63))))
    return max(lines, key=lambda line: (not line.error, lead(line)))


def _said(share: Share) -> int:
    return share.speaker.messages if share.speaker else 0


def _giveaways(clue: Clue, choices: Sequence[Share]) -> set[str]:
    names = [*clue.names, *(share.speaker.name for share in choices if share.speaker)]
    return {word for name in names for word in words_in(name) if len(word) > 1} - _NO_NAMES


def _likeness(words: Sequence[str], habits: Habits) -> float:
    marked = dict(islice(habits.log_odds.items(), _MARKED)) | dict(habits.catchwords)
    return sum(marked.get(word, 0) for word in set(words)) / math.sqrt(len(words))
