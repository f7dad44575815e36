"""An LSTM part in the store: plain weights, and the archive that is made from them."""

import safetensors.torch
from safetensors import SafetensorError

from engine.lstm import archive
from engine.lstm.network import Network
from engine.lstm.ngrams import Ngrams
from engine.models.records import ARCHIVE, Version
from engine.stores import Store

_NETWORK, _NGRAMS = "weights", "ngrams"


def save(store: Store, version: Version, network: Network, ngrams: Ngrams) -> None:
    store.put_blob(version.key(_NETWORK), safetensors.torch.save(network.weights()))
    store.put_blob(version.key(_NGRAMS), safetensors.torch.save(ngrams.state_dict()))
    rebuild_archive(store, version)


def load(store: Store, version: Version) -> tuple[Network, Ngrams]:
    """Runs no stored code."""
    try:
        network, ngrams = (
            safetensors.torch.load(store.get_blob(version.key(name)))
            for name in (_NETWORK, _NGRAMS)
        )
    except SafetensorError as error:
        raise ValueError("not safetensors") from error
    if not all(tensor.isfinite().all() for tensor in [*network.values(), *ngrams.values()]):
        raise ValueError("weights that are not numbers")
    return Network.from_weights(network), Ngrams(ngrams)


def rebuild_archive(store: Store, version: Version) -> None:
    store.put_blob(version.key(ARCHIVE), archive.script(*load(store, version)))
