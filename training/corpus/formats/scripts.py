"""Plays, screenplays and transcripts: speeches, each after its speaker's label."""

import re
from collections.abc import Iterator, Sequence

from engine.models.records import Layout
from training.corpus.errors import Unreadable
from training.corpus.formats import directions
from training.corpus.formats.directions import ENTRANCE, HEADING
from training.corpus.formats.labels import NAME
from training.corpus.formats.reading import SKIPPED, File, Genre, Message, Reading
from training.corpus.formats.typescripts import Paragraph, Typescript
from training.corpus.prose import sentences, unwrap

_SET_OFF = 4  # columns, by which action is indented more than a label
_LONGEST_DIRECTION = 40  # characters, of one that has neither brackets nor a stop
_MISLABELLED = re.compile(rf"{NAME}:|(?:[A-Z]\w* )?[A-Z]{{3,}}\b")  # in another style than the rest


def is_own(file: File) -> bool:
    return bool(Typescript(file).fitting)


def read(file: File) -> Reading:
    if not (script := Typescript(file)).has_labels:
        raise Unreadable("has no speakers' labels, such as ADA: at the start of a line.")
    if script.is_published:
        return Reading("script", Layout.SENTENCES, _sentences(script), Genre.SCRIPT)
    return Reading("chat or transcript", Layout.LINES, _messages(script), Genre.CHAT)


def _messages(script: Typescript) -> Iterator[Message]:
    """Each paragraph, as the last speaker's."""
    speaker = ""
    for label, text, _ in script.paragraphs():
        speaker = label or speaker
        if text:
            yield (speaker, directions.without_asides(text)) if speaker else SKIPPED


def _sentences(script: Typescript) -> Iterator[Message]:
    speech, said, after_action = Paragraph("", "", 0), list[str](), False
    for paragraph in script.paragraphs():
        is_heading = not paragraph.speaker and HEADING.fullmatch(paragraph.text)
        words = "" if is_heading else directions.spoken(paragraph.text)
        is_action = bool(words) and not (
            paragraph.speaker or _goes_on(script, speech, said, paragraph._replace(text=words))
        )
        if paragraph.speaker or is_heading or (is_action and after_action):
            yield from _signed(speech.speaker, said)
            speech, said = paragraph, []
        if words and not is_action:
            said.append(words)
        elif paragraph.text:
            yield SKIPPED
        after_action = is_action
    yield from _signed(speech.speaker, said)


def _signed(speaker: str, said: Sequence[str]) -> list[Message]:
    return [(speaker, sentence) for sentence in sentences([unwrap(said)])]


def _goes_on(script: Typescript, speech: Paragraph, said: Sequence[str], more: Paragraph) -> bool:
    """Whether a paragraph with no label is more of the speech, and not action."""
    words = more.text
    if not speech.speaker or ENTRANCE.fullmatch(words):
        return False
    if not said:
        is_terse = words[-1].isalpha() and len(words) <= _LONGEST_DIRECTION
        return not is_terse or directions.sounds_spoken(words)
    if words[0].islower() and said[-1][-1] not in ".!?":  # a page ended inside the sentence
        return True
    is_set_off = bool(speech.text) and more.indent >= speech.indent + _SET_OFF
    if script.speech_width or is_set_off or speech.speaker not in script.cast:
        return False
    names_someone = any(name.isupper() and name in words for name in script.cast)
    return directions.sounds_spoken(words) and not (names_someone or _MISLABELLED.match(words))
