"""Plays, screenplays and transcripts: speeches, each after its speaker's label."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.models.records import Layout
from training.corpus.errors import Unreadable
from training.corpus.formats import directions
from training.corpus.formats.directions import ENTRANCE, HEADING
from training.corpus.formats.labels import NAME
from training.corpus.formats.reading import SKIPPED, File, Genre, Message, Reading
from training.corpus.formats.shares import Shares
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
    shares = Shares(bool(script.speech_width), may_stop=file.options.format != "script")
    if script.is_published:
        said = shares.watched(_sentences(script, shares), script.is_deed)
        reading = Reading("script", Layout.SENTENCES, said, Genre.SCRIPT)
    else:
        reading = Reading("chat or transcript", Layout.LINES, _messages(script, shares), Genre.CHAT)
    return replace(reading, afterword=shares.remark)


def _messages(script: Typescript, shares: Shares) -> Iterator[Message]:
    """Each paragraph, as the last speaker's."""
    speaker = ""
    for label, text, *_ in script.paragraphs():
        if speaker := label or speaker:
            shares.keep(text)
        else:
            shares.lose(text)
        if text:
            yield (speaker, directions.without_asides(text)) if speaker else SKIPPED


def _sentences(script: Typescript, shares: Shares) -> Iterator[Message]:
    speech, said, after_action = Paragraph("", "", 0), list[str](), False
    singer = ""  # whose a verse with no label would be
    for paragraph in script.paragraphs():
        is_heading = not paragraph.speaker and HEADING.fullmatch(paragraph.text)
        words = "" if is_heading else directions.spoken(paragraph.text)
        is_action = bool(words) and not (
            paragraph.speaker or _goes_on(script, speech, said, paragraph._replace(text=words))
        )
        is_verse = is_action and not script.speech_width and directions.is_verse(paragraph.lines)
        if is_verse and singer and singer == speech.speaker:
            is_action = False
        is_song = is_action and is_verse and bool(singer)
        if paragraph.speaker or is_heading or is_song or (is_action and after_action):
            yield from _signed(speech.speaker, said)
            speech, said = paragraph, []
        if is_song:
            shares.keep(words, is_guess=True)
            yield from _signed(singer, [words])
        elif is_action:
            shares.lose(words, is_like_speech=is_verse or directions.sounds_spoken(words))
            singer = _subject(script, words) or singer
        elif words:
            shares.keep(words, is_guess=bool(said) or speech.speaker not in script.cast)
            said.append(words)
        if paragraph.text and not is_song and (is_action or not words):
            yield SKIPPED
        if is_heading or paragraph.speaker:
            singer = paragraph.speaker if paragraph.speaker in script.cast else ""
        after_action = is_action
    yield from _signed(speech.speaker, said)


def _subject(script: Typescript, action: str) -> str:
    """The one of the cast with whom it begins, as in "Ada sings"."""
    opening = action[:_LONGEST_DIRECTION].upper()
    named = (name for name in script.cast if opening.startswith(name.upper()))
    whole = (name for name in named if not opening[len(name) : len(name) + 1].isalpha())
    return max(sorted(whole), key=len, default="")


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
