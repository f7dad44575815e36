"""The built-in corpus: the prose of Python's reference manual, which comes with Python."""

import re
from collections.abc import Iterator

from engine.models.records import Layout, Origin
from engine.text.stream import BOUNDARY
from training.corpus import Corpus, digest
from training.corpus.prose import paragraphs, sentences

NAME = "demo"
_NOT_PROSE = re.compile(r"::=|>>>|[=*+-]{3}|[|{}\[\]=#]")
_EMPHASIS = re.compile(r"\*+(\w[\w -]*)\*+")


def corpus() -> Corpus:
    data = b"".join(sentence.encode() + BOUNDARY for sentence in dict.fromkeys(_sentences()))
    origin = Origin(
        names=("Python's reference manual",), places=NAME, text=digest(data), built_in=True
    )
    return Corpus(data, Layout.SENTENCES, origin)


def _sentences() -> Iterator[str]:
    from pydoc_data.topics import topics

    blocks = paragraphs(map(str.strip, "\n\n".join(topics.values()).splitlines()))
    for sentence in sentences(_EMPHASIS.sub(r"\1", block) for block in blocks):
        if re.fullmatch(r"[A-Z].* .* .* .*\.", sentence) and not _NOT_PROSE.search(sentence):
            yield sentence
