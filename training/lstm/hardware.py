"""Where to train, and in what precision."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import loky
import torch

from engine.errors import PrattleError

_GPU_WORTH = 30  # CPU cores, roughly
_USEFUL_CORES = 8  # one LSTM step is too small to keep more of them busy
CORES: int = min(torch.get_num_threads(), loky.cpu_count(), _USEFUL_CORES)
"""Torch counts the machine's cores. loky also knows of a container's quota."""
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    worth: int  # in CPU cores
    threads: int  # the most that may help


def choose(name: str = "auto") -> Hardware:
    torch.set_flush_denormal(True)  # tiny gradients are otherwise very slow to multiply
    device = torch.device(_best_device() if name == "auto" else name)
    if device.type != "cpu":
        return Hardware(device, torch.float32, _GPU_WORTH if device.type == "cuda" else CORES, 1)
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")  # emulated, it is slower
    return Hardware(device, torch.bfloat16 if native else torch.float32, CORES, CORES)


def start_on(
    name: str, start: Callable[[Hardware], _Result], tell: Callable[[str], None]
) -> _Result:
    """What `start` makes on the device. If that is a GPU that no one asked for, and it fails, the
    CPU takes over: torch also offers GPUs that are full, or too old for its build."""
    machine = choose(name)
    try:
        return start(machine)
    except (RuntimeError, AssertionError) as error:  # the latter from a build without CUDA
        if machine.device.type == "cpu":
            raise
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        failure = f"Training on {machine.device} failed ({cause})."
    if name != "auto":
        raise PrattleError(failure, "Set PRATTLE_DEVICE to cpu or auto.")
    tell(f"{failure} Using the CPU.")
    return start(choose("cpu"))


def _best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"
