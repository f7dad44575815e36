"""What each shipped critic reads. `docs/steering.md` credits the sources."""

import bz2
import json
import lzma
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

from training.corpus.loading import load
from training.corpus.options import ReadOptions
from training.corpus.prose import sentences

_TEI = "{http://www.tei-c.org/ns/1.0}"
_ASIDES = {f"{_TEI}stage", f"{_TEI}note"}
HELD_OUT = re.compile(r"(?i)schnitzler|wedekind|kafka|DEU09[14]|pushkin|Maupassant|Galdos|EcaQue")
"""Authors whom no critic reads, so that it can be tried on them."""
_IN_COPYRIGHT = re.compile(r"Bulgakov|Nabokov|Sholokhov")
# The novels predate the spelling reforms.
_SPANISH = {r"\bá\b": "a", r"\bó\b": "o", r"\b([Ff])ué\b": r"\1ue", r"\b([dvDV])ió\b": r"\1io"}
_PORTUGUESE = {
    r"([bcdfglmnpt])\1": r"\1",
    r"ph": "f",
    r"th": "t",
    r"y": "i",
    r"\bá(s?)\b": r"à\1",
    r"\b([dnDN])['’](?=el|es[st]|aqu|is[st]|um|a[hlí])": r"\1",
    r"\bahi\b": "aí",
    r"(?<=a)h(?=i)": "",
    r"(?<=\w)ae(s?)\b": r"ai\1",
    r"\bha\b": "há",
    r"\bpóde": "pode",
    r"(?<=\w)([aei])l-([oa]s?)\b": r"\1-l\2",
}


def _files(folder: Path, pattern: str = "*.xml") -> list[Path]:
    return [file for file in sorted(folder.glob(pattern)) if not HELD_OUT.search(file.name)]


def _read(file: Path) -> Iterator[str]:
    return (text for _, text in load([str(file)], ReadOptions(), lambda _: None).messages())


def _spoken(element: ElementTree.Element) -> str:
    inner = (("" if e.tag in _ASIDES else _spoken(e)) + (e.tail or "") for e in element)
    return (element.text or "") + "".join(inner)


def tei(files: Iterable[Path], path: str) -> Iterator[str]:
    for file in files:
        for paragraph in ElementTree.parse(file).iterfind(path, {"": _TEI.strip("{}")}):
            yield from sentences([" ".join(_spoken(paragraph).split()).lstrip("-–— ")])


def _novels(folder: Path) -> Iterator[str]:
    return tei(_files(folder / "level1"), ".//body//p")


def _plays(folder: Path, since: int) -> Iterator[str]:
    """Speeches in prose, from the plays that are wholly CC0."""

    def is_wanted(file: Path) -> bool:
        head = file.read_text("utf-8")[:20_000]
        years = re.findall(r'<event type="\w+" \w+="(\d{4})', head)
        return "by-sa" not in head and min(map(int, years), default=0) >= since

    return tei(filter(is_wanted, _files(folder / "tei")), ".//sp/p")


def _respelled(texts: Iterable[str], rules: dict[str, str]) -> list[str]:
    whole = "\n".join(texts)
    for old, new in rules.items():
        whole = re.sub(old, new, whole)
    return whole.split("\n")


def _english(corpora: Path) -> Iterator[str]:
    yield from _read(corpora / "novels.zip")
    with lzma.open(corpora / "dialogues.jsonl.xz") as lines:
        turns = [turn for line in lines for turn in json.loads(line)["turns"]]
    yield from sentences(turns)
    yield from turns
    with tempfile.TemporaryDirectory() as folder, bz2.open(corpora / "enwik8.bz2") as dump:
        (wiki := Path(folder, "wiki.xml")).write_bytes(dump.read().rpartition(b"\n")[0])
        yield from _read(wiki)


def _russian(corpora: Path) -> Iterator[str]:
    yield from _plays(corpora / "rusdracor", 1800)
    for file in _files(corpora / "RussianNovels" / "corpus", "*.txt"):
        if not _IN_COPYRIGHT.search(file.name):
            lines = file.read_text("utf-8", "ignore").splitlines()
            yield from sentences(" ".join(line.split()).lstrip("-–— ") for line in lines)


TEXTS: dict[str, Callable[[Path], Iterable[str]]] = {
    "en": _english,
    "de": lambda at: chain(_plays(at / "gerdracor", 1800), _novels(at / "ELTeC-deu")),
    "es": lambda at: _respelled(_novels(at / "ELTeC-spa"), _SPANISH),
    "pt": lambda at: _respelled(_novels(at / "ELTeC-por"), _PORTUGUESE),
    "fr": lambda at: _novels(at / "ELTeC-fra"),
    "ru": _russian,
}
