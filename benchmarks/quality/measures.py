"""Fluency, variety, copying and repetition. `docs/quality.md` defines the first two."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from statistics import mean, median

import torch

from benchmarks.quality.corpora import Split
from engine.text.words import words_in

JUDGE = "HuggingFaceTB/SmolLM2-135M"
JUDGED, PAIRS, COUNTED = 300, 1500, 500  # replies, word pairs, replies
_SHORTEST, _LONGEST = 10, 22  # words in a reply that is judged


@dataclass(frozen=True)
class Scores:
    fluency: float
    variety: float
    copied: float
    length: float  # the median, in words
    distinct: float
    opening: float  # the share of the commonest three-word opening
    stutters: int  # replies that say a phrase twice in a row


def is_judged(text: str) -> bool:
    return _SHORTEST <= len(text.split()) <= _LONGEST


class Measures:
    def __init__(self, corpus: Split) -> None:
        self._counts = Counter(" ".join(corpus.training + corpus.held_out).split())
        self._words = " \0 ".join(corpus.training).split(" ")
        self._places = defaultdict(list)
        for at, pair in enumerate(pairwise(self._words)):
            self._places[pair].append(at)

    def of(self, texts: Sequence[str]) -> Scores:
        judged, counted = list(filter(is_judged, texts))[:JUDGED], texts[:COUNTED]
        pairs = list(islice((pair for text in judged for pair in pairwise(text.split())), PAIRS))
        openings = Counter(tuple(words_in(text)[:3]) for text in counted)
        return Scores(
            self._fluency(judged),
            len(set(pairs)) / len(pairs),
            self.copied(judged),
            median(len(text.split()) for text in counted),
            len(set(counted)) / len(counted),
            max(openings.values()) / len(counted),
            sum(_stutters(words_in(text)) for text in counted),
        )

    def copied(self, texts: Sequence[str]) -> float:
        return mean(self._longest_run(text.split()) / len(text.split()) for text in texts)

    def _fluency(self, texts: Sequence[str]) -> float:
        words, total = " ".join(texts).split(), self._counts.total()
        by_frequency = sum(math.log(max(self._counts[word], 1) / total) for word in words)
        return (_log_probability(texts) - by_frequency) / len(words)

    def _longest_run(self, words: Sequence[str]) -> int:
        longest = 1
        for start, pair in enumerate(pairwise(words)):
            for at in self._places.get(pair, ()):
                while start + longest < len(words) and (
                    self._words[at : at + longest + 1] == words[start : start + longest + 1]
                ):
                    longest += 1
        return longest


def _stutters(words: Sequence[str]) -> bool:
    spans = ((at, size) for size in range(2, len(words) // 2 + 1) for at in range(len(words)))
    return any(words[at : at + size] == words[at + size : at + 2 * size] for at, size in spans)


@cache
def _judge():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    return AutoTokenizer.from_pretrained(JUDGE), AutoModelForCausalLM.from_pretrained(JUDGE)


@torch.inference_mode()
def _log_probability(texts: Sequence[str]) -> float:
    tokenizer, model = _judge()
    by_length = defaultdict(list)  # so that a batch needs no padding
    for ids in tokenizer(list(texts))["input_ids"]:
        by_length[len(ids)].append([tokenizer.bos_token_id, *ids])
    total = 0.0
    for batch in map(torch.tensor, by_length.values()):
        logits = model(batch[:, :-1]).logits.float()
        total += float(logits.log_softmax(2).gather(2, batch[:, 1:, None]).sum())
    return total
