"""SRT, WebVTT and ASS: what is said, without timings, styles and sounds."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.models.records import Layout
from training.corpus.errors import Unreadable
from training.corpus.formats.directions import spoken
from training.corpus.formats.labels import LABEL
from training.corpus.formats.markup import without_direction_marks, without_entities
from training.corpus.formats.reading import File, Genre, Message, Reading
from training.corpus.prose import sentences, unwrap

_STARTS = {
    "vtt": re.compile(r"\s*WEBVTT\b"),
    "ass": re.compile(r"\s*\[Script Info\]"),
    "srt": re.compile(r"\s*(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *--> *\d"),
}
_NAMES = {"vtt": "WebVTT", "ass": "ASS", "srt": "SRT"}
_WORD_TIMING = re.compile(r"<[\d:]+\.\d+>")  # which the library would take for a cue's
_BLANK_LINES = re.compile(r"\n\s*\n")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)? +([^<>]+)>")
_TAG = re.compile(r"<rt>.*?</rt>|</?[A-Za-z][^<>]*>|[♪♫]")
_NEW_TURN = re.compile(r"(?:[-–—](?!-)|>>+) *")

Cue = tuple[str, list[str]]
"""Who speaks, if the format says, and the lines on the screen."""


def is_own(file: File) -> bool:
    return any(start.match(file.head) for start in _STARTS.values())


def read(file: File) -> Reading:
    kind = next((kind for kind, start in _STARTS.items() if start.match(file.head)), "srt")
    turns = _turns(_without_repeats(_cues(_BLANK_LINES.sub("\n\n", file.open().read()), kind)))
    messages = ((speaker, said) for speaker, text in turns for said in sentences([text]))
    return Reading(f"{_NAMES[kind]} subtitles", Layout.SENTENCES, messages, Genre.SCRIPT)


def _cues(text: str, kind: str) -> list[Cue]:
    import pysubs2

    if kind == "ass" and "[V4 Styles]" in text:
        kind = "ssa"
    try:
        events = pysubs2.SSAFile.from_string(_WORD_TIMING.sub("", text), kind, keep_html_tags=True)
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise Unreadable(f"has damaged subtitles ({error}).") from None
    shown = [(event.name, event.plaintext) for event in events if event.is_text]
    if kind == "vtt":  # the library leaves notes and the next cue's name after a blank line
        shown = [(name, text.partition("\n\n")[0]) for name, text in shown]
    return [(name, list(filter(None, map(str.strip, text.split("\n"))))) for name, text in shown]


def _without_repeats(cues: Sequence[Cue]) -> list[Cue]:
    """Live captions roll upwards, so that each cue begins with the end of the one before."""
    filled = [cue for cue in cues if cue[1]]
    shown = [[_TAG.sub("", line) for line in lines] for _, lines in filled]
    repeated = [0] + [
        max(n for n in range(min(len(now), 4) + 1) if now[:n] == before[len(before) - n :])
        for before, now in pairwise(shown)
    ]
    if sum(map(bool, repeated)) < max(2, 0.3 * len(filled)):
        return filled
    return [(name, lines[count:]) for (name, lines), count in zip(filled, repeated, strict=True)]


def _turns(cues: Sequence[Cue]) -> Iterator[Message]:
    """What one speaker says at a stretch, with a sentence that spans cues joined up."""
    firsts = [_shown(lines[0]) for _, lines in cues if lines]
    labelled = 2 * sum(map(bool, map(LABEL.match, firsts))) > len(firsts)
    # Automatic captions have no stops, and would join into one endless sentence.
    punctuated = 5 * sum(_ends(lines[-1]) for _, lines in cues if lines) > len(firsts)
    speaker, parts, ended = "", list[str](), True
    for name, lines in cues:
        for at, line in enumerate(lines):
            voice, line = _VOICE.search(line), _shown(line)
            if dash := _NEW_TURN.match(line):
                line = line[dash.end() :]
            label = LABEL.match(line)
            if label and not voice and (label["speaker"].isupper() or (labelled and not at)):
                name, line = label["speaker"], line[label.end() :]
            elif voice or dash:
                name = without_entities(voice[1]) if voice else ""
            runs_on = punctuated and not ended and name in ("", speaker)
            if dash or (name != speaker if at else not runs_on):
                yield speaker, spoken(unwrap(parts))
                speaker, parts = name, []
            name, ended = speaker, _ends(lines[at])
            parts.append(line)
    yield speaker, spoken(unwrap(parts))


def _shown(line: str) -> str:
    return without_direction_marks(without_entities(_TAG.sub("", line))).strip()


def _ends(line: str) -> bool:
    return "♪" in line or bool(re.search(r"""[.!?…。！？)\]]["'”’]?$|^$""", _shown(line)))
