"""Each generator's cross-entropy, and a few plain measures of its replies."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from engine.markov.chain import Chain
from engine.models import copies
from engine.models.records import LstmPart, Model, in_bits
from engine.requests import Generator, Request
from engine.service import Engine
from engine.stores import Store
from engine.text.endings import has_pairs, unpaired
from engine.text.folding import fold_text
from engine.text.tokens import UNSPACED, Unit
from training.corpus import Corpus
from training.evaluation import smoothing

SAMPLES = 200
_WORD = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+")


@dataclass(frozen=True)
class Quality:
    """Shares, from 0 to 1, over replies made with the default settings."""

    real_words: float  # of words: those in the dictionary
    copied: float  # of replies: those that copy a whole message or a long run of the corpus
    closed: float | None  # of replies with a quote or bracket: those that pair them all


def bits_per_byte(store: Store, model: Model, corpus: Corpus) -> dict[str, float]:
    """The end of each message is predicted too, and counts as one byte."""
    scores = {}
    if model.markov:
        scores["markov"] = smoothing.bits(Chain(store, model.markov), corpus) / len(corpus.stream)
    if model.lstm:
        scores |= _network_bits(store, model.lstm, corpus)
    return scores


def _network_bits(store: Store, part: LstmPart, corpus: Corpus) -> dict[str, float]:
    from engine.lstm import weights
    from training.lstm import scoring

    (network, ngrams), text = weights.load(store, part.version), scoring.as_tensor(corpus.stream)
    by_lstm = scoring.lstm_chances(network, text)
    blended = scoring.blend_chances(ngrams, by_lstm, *scoring.ngram_chances(ngrams, text))
    return {
        "lstm": in_bits(scoring.nats(by_lstm)),
        "blend": in_bits(scoring.nats(blended)),
    }


def words(text: str) -> list[str]:
    return _WORD.findall(fold_text(text))


def dictionary(store: Store, model: Model, texts: Iterable[Corpus]) -> set[str]:
    """The words of the texts, and those of the corpus where a word chain records them."""
    known = {word for text in texts for word in words(text.data.decode(errors="replace"))}
    if model.markov and model.markov.unit is Unit.WORD:
        tokens = [token for token, _ in Chain(store, model.markov).vocabulary()]
        known.update(words(Unit.WORD.spell(tokens)))
    return known


def quality(store: Store, model: Model, generator: Generator, known: set[str]) -> Quality:
    requests = [
        Request(generator=generator, model=model.name, random_seed=n) for n in range(SAMPLES)
    ]
    texts = [reply.checked().text for reply in Engine(store).answer(requests)]
    index = copies.load(store, model.parts[generator.kind].version)
    written = words(" ".join(texts))
    with_pairs = list(filter(has_pairs, texts))
    return Quality(
        sum(word in known for word in written) / max(1, len(written)),
        sum(any(index.check(text)) for text in texts) / len(texts),
        sum(not unpaired(text) for text in with_pairs) / len(with_pairs) if with_pairs else None,
    )
