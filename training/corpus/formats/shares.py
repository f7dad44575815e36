"""What became of a script's words, said aloud when it is unlike a script that was read right."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from training.corpus.errors import Unreadable
from training.corpus.formats.reading import Message

_FEW = 300  # words, below which a title page would tip any share
# Each is a little past what real scripts have. The pairs are for a play, and for a screenplay.
_LOST, _NEARLY_ALL = (0.4, 0.7), 0.9
_LOST_SPEECH = (0.03, 0.15)
_GUESSED, _DEEDS = 0.15, 0.01
_ADVICE = "See what is kept with `prattle preview --all`; --format text keeps all, with no voices."


@dataclass
class Shares:
    """Counts of words, without the directions in brackets. They grow as the script is read."""

    is_screenplay: bool
    may_stop: bool
    kept: int = 0
    guessed: int = 0  # of those kept: with no label, or one that is seen only once
    lost: int = 0
    lost_speech: int = 0  # of those lost: like speech, and neither a preface nor an appendix
    sentences: int = 0
    deeds: int = 0  # sentences that were kept, but read like action
    _since_label: int = 0  # words like speech, lost since the last that were surely someone's

    def keep(self, text: str, *, is_guess: bool = False) -> None:
        words = len(text.split())
        if is_guess:
            self.guessed += words
        else:
            self.lost_speech += self._since_label if self.kept > self.guessed else 0
            self._since_label = 0
        self.kept += words

    def lose(self, text: str, *, is_like_speech: bool = False) -> None:
        self.lost += (words := len(text.split()))
        self._since_label += words if is_like_speech else 0

    def watched(self, said: Iterable[Message], is_deed: Callable[[str], bool]) -> Iterator[Message]:
        for speaker, text in said:
            self.sentences += bool(text)
            self.deeds += is_deed(text)
            yield speaker, text

    def remark(self) -> str:
        if (words := self.kept + self.lost) < _FEW:
            return ""
        lost, speech = self.lost / words, self.lost_speech / words
        if lost > _NEARLY_ALL and self.may_stop:
            raise Unreadable(
                f"looks like a script, but {lost:.0%} of its words have no speaker. Add "
                "--format text to learn all of it, or --format script for the speeches alone."
            )
        doubts = []
        if speech > _LOST_SPEECH[self.is_screenplay]:
            doubts.append(f"{lost:.0%} of its words were left out, and {speech:.0%} may be speech.")
        elif lost > _LOST[self.is_screenplay]:
            doubts.append(f"{lost:.0%} of its words were left out, for want of a speaker.")
        if self.guessed > _GUESSED * self.kept:
            doubts.append(
                f"The speaker is a guess for {self.guessed / self.kept:.0%} of the words kept."
            )
        if self.deeds > max(4, _DEEDS * self.sentences):
            doubts.append(
                f"At least {self.deeds / self.sentences:.0%} of what is kept may be action."
            )
        return " ".join([*doubts, _ADVICE]) if doubts else ""
