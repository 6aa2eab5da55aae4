"""Torch with the encoder's matrix products in bf16."""

from threading import BoundedSemaphore
from typing import Any

import torch
from threadpoolctl import ThreadpoolController
from torch import nn


def bf16_helps(on_cpu: bool) -> bool:
    """Whether the device computes in bf16 itself. Emulated, bf16 is slower than fp32."""
    if not on_cpu:
        return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


class Bf16Model(nn.Module):
    """The sums between layers stay in fp32, which keeps scores near their fp32 values."""

    def __init__(self, model: Any, on_cpu: bool) -> None:
        super().__init__()
        self.model, self.config = model, model.config
        for module in model.modules():
            if isinstance(module, nn.Linear):
                module.bfloat16()
        # Two batches on half the cores each are quicker than one after the other on all.
        self.streams = 2 if on_cpu and torch.get_num_threads() > 1 else 1
        self.turns = BoundedSemaphore(self.streams)
        self.openmp = ThreadpoolController().select(user_api="openmp")

    @property
    def device(self) -> Any:
        """Where the weights are."""
        return self.model.device

    def forward(self, **batch: torch.Tensor) -> Any:
        """Take and give what the model does."""
        # This also makes torch set up the calling thread, which would otherwise undo the limit.
        threads = torch.get_num_threads()
        if len(batch["input_ids"]) > 1:
            threads = max(1, threads // self.streams)
        # OpenMP's limit holds for this thread alone, unlike torch's.
        limit = self.openmp.limit(limits=threads)
        with self.turns, limit, torch.autocast(self.device.type, torch.bfloat16):
            return self.model(**batch)
