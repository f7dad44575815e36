"""Where to train, and in what precision."""

from dataclasses import dataclass

import torch

_GPU_WORTH = 30  # CPU cores, roughly
_USEFUL_CORES = 8  # one LSTM step is too small to keep more of them busy


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    cores: int


def choose() -> Hardware:
    torch.set_flush_denormal(True)  # tiny gradients are otherwise very slow to multiply
    if torch.cuda.is_available():
        return Hardware(torch.device("cuda"), torch.float32, _GPU_WORTH)
    torch.set_num_threads(cores := min(torch.get_num_threads(), _USEFUL_CORES))
    if torch.backends.mps.is_available():
        return Hardware(torch.device("mps"), torch.float32, cores)
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")  # emulated, it is slower
    return Hardware(torch.device("cpu"), torch.bfloat16 if native else torch.float32, cores)
