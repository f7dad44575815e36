"""Ren'Py's visual novels: what is said, and none of the code."""

import re
from collections.abc import Iterator

from engine.models.records import Layout
from training.corpus.formats.reading import File, Genre, Message, Reading

_CHARACTER = re.compile(r"""(\w+) *= *Character\( *(?:_\()?u?(["'])(.+?)\2""")
_LABEL = re.compile(r"label [\w.]+(?:\(.*\))?:")
_SAID = re.compile(
    r'\s+(?!(?:play|queue|voice|sound|show|scene|image|old|new)\b)(?:(\w+)[\w @-]*|"([^"]+)" +)?'
    r'"((?:[^"\\]|\\.)+)"(?: with \w+)?\s*'
)
_TAG = re.compile(r"\{[^{}]*\}|\\(?=\W)")


def is_own(file: File) -> bool:
    return file.suffix == ".rpy" or ("Character(" in file.head and bool(_LABEL.search(file.head)))


def read(file: File) -> Reading:
    return Reading("Ren'Py script", Layout.LINES, _messages(file), Genre.SCRIPT)


def _messages(file: File) -> Iterator[Message]:
    cast = {short: name for short, _, name in _CHARACTER.findall(file.open().read())}
    in_story = False
    for line in file.open():
        if line[0].isalpha():
            in_story = bool(_LABEL.match(line))
        elif in_story and (said := _SAID.fullmatch(line)):
            short, name, text = said.groups("")
            text = _TAG.sub("", text.replace("\\n", " "))
            yield name or cast.get(short, short), "" if "[" in text else text  # a variable's place
