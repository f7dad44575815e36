"""An LSTM part in the store: plain weights, and the archive that is made from them."""

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from engine.errors import DamageError
from engine.lstm import archive
from engine.lstm.network import Network
from engine.lstm.ngrams import Ngrams
from engine.models import keys
from engine.models.records import Version
from engine.stores import Store


def save(store: Store, version: Version, network: Network, ngrams: Ngrams) -> None:
    store.put_blob(version.key(keys.WEIGHTS), safetensors.torch.save(network.weights()))
    store.put_blob(version.key(keys.NGRAMS), safetensors.torch.save(ngrams.state_dict()))


def load(store: Store, version: Version) -> tuple[Network, Ngrams]:
    """Runs no stored code."""
    network, ngrams = (_tensors(store, version, table) for table in (keys.WEIGHTS, keys.NGRAMS))
    try:
        return Network.from_weights(network), Ngrams(ngrams)
    except (KeyError, RuntimeError, ValueError) as error:  # a tensor is missing, or misshapen
        raise DamageError("its weights do not fit together") from error


def _tensors(store: Store, version: Version, table: str) -> dict[str, Tensor]:
    try:
        tensors = safetensors.torch.load(store.get_blob(version.key(table)))
    except SafetensorError as error:
        raise DamageError(f"its {table} cannot be read") from error
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise DamageError(f"its {table} are not all numbers")
    return tensors


def make_archive(store: Store, version: Version) -> None:
    store.put_blob(version.key(keys.ARCHIVE), archive.script(*load(store, version)))
