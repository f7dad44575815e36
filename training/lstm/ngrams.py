"""Building the blend's n-gram table, by modified Kneser-Ney, and fitting its gate."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from engine.lstm.ngrams import MAX_SUCCESSORS, ORDERS, Ngrams

MAX_TEXT = 8_000_000  # bytes counted, spread over the corpus
MAX_CONTEXTS = 1_200_000  # the rarest go first; the table stays under about 30 MB
_PAGE = 4096
_GATE_STEPS = 40


def build(data: Tensor) -> Ngrams:
    text = data.numpy()
    if len(text) > MAX_TEXT:
        pages = text[: len(text) // _PAGE * _PAGE].reshape(-1, _PAGE)
        text = pages[np.linspace(0, len(pages) - 1, MAX_TEXT // _PAGE).astype(int)].ravel()
    windows = np.ndarray(len(text) - ORDERS + 1, ">u8", text, strides=1)
    grams, counts = np.unique(windows.astype(np.uint64), return_counts=True)
    tables = []
    for order in reversed(range(ORDERS)):
        tables.append(_table(order, grams, counts))
        # A shorter gram counts the different bytes that come before it, not its occurrences.
        grams, counts = np.unique(grams & np.uint64((1 << 8 * order) - 1), return_counts=True)
    keys, totals, backoffs, sizes, successors, shares = map(
        np.concatenate, zip(*reversed(tables), strict=True)
    )
    keep = np.ones(len(keys), bool)
    if len(keys) > MAX_CONTEXTS:
        keep[np.argsort(-totals, kind="stable")[MAX_CONTEXTS:]] = False
    entries = keep.repeat(sizes)
    arrays = {
        "keys": keys[keep].astype(np.int64),
        "backoffs": backoffs[keep].astype(np.float32),
        "starts": np.r_[0, sizes[keep].cumsum()].astype(np.int32),
        "successors": successors[entries].astype(np.uint8),
        "shares": shares[entries].astype(np.float32),
        "gate": np.zeros(ORDERS + 1, np.float32),
    }
    return Ngrams({name: torch.from_numpy(array) for name, array in arrays.items()})


def _table(
    order: int, grams: NDArray[np.uint64], counts: NDArray[np.intp]
) -> tuple[np.ndarray, ...]:
    contexts = grams >> np.uint64(8)
    starts = np.flatnonzero(np.r_[True, contexts[1:] != contexts[:-1]])
    sizes = np.diff(starts, append=len(grams))
    totals = np.add.reduceat(counts, starts)
    shares = (counts - _discounts(counts)[np.minimum(counts, 3) - 1]) / totals.repeat(sizes)
    keep = np.ones(len(grams), bool)
    crowded = sizes > MAX_SUCCESSORS
    for start, size in zip(starts[crowded], sizes[crowded], strict=True):
        keep[start + np.argsort(-counts[start : start + size])[MAX_SUCCESSORS:]] = False
    backoffs = 1 - np.add.reduceat(shares * keep, starts)
    keys = contexts[starts] | np.uint64(1 << 8 * order)
    kept = np.minimum(sizes, MAX_SUCCESSORS)
    return keys, totals, backoffs, kept, grams[keep] & np.uint64(255), shares[keep]


def _discounts(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    """Chen and Goodman's discounts for counts of 1, 2, and 3 or more."""
    seen = np.bincount(np.minimum(counts, 5), minlength=5)[1:5] + 1.0
    ranks = np.arange(1, 4)
    estimate = ranks - (ranks + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
    return np.asarray(estimate.clip(0.1, ranks - 0.02))


def fit_gate(ngrams: Ngrams, by_lstm: Tensor, by_ngrams: Tensor, backoffs: Tensor) -> None:
    """Choose the gate under which validation text is likeliest, given each byte's two chances.

    It is Fisher scoring in short steps, with a slight pull on all but the bias towards zero.
    """
    inputs = functional.pad(backoffs, (0, 1), value=1).double()  # [bytes, gate]
    for _ in range(_GATE_STEPS):
        trust = ngrams.trust(backoffs)[:, 0]
        credit = trust * by_ngrams / (by_lstm.lerp(by_ngrams, trust) + 1e-30)
        slopes = inputs * (credit - trust)[:, None]  # of each byte's log chance
        curvature = slopes.T @ slopes + 2 * torch.eye(len(ngrams.gate))
        pull = functional.pad(2 * ngrams.gate[:-1], (0, 1))
        ngrams.gate += torch.linalg.solve(curvature, slopes.sum(0) - pull) / 2
