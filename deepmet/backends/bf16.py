"""Torch with the encoder's matrix products in bf16."""

from typing import Any

import torch
from torch import nn


def bf16_helps(on_cpu: bool) -> bool:
    """Whether the device computes in bf16 itself. Emulated, bf16 is slower than fp32."""
    if not on_cpu:
        return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


class Bf16Model(nn.Module):
    """The sums between layers stay in fp32, which keeps scores near their fp32 values."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, self.config = model, model.config
        for module in model.modules():
            if isinstance(module, nn.Linear):
                module.bfloat16()

    @property
    def device(self) -> Any:
        """Where the weights are."""
        return self.model.device

    def forward(self, **batch: torch.Tensor) -> Any:
        """Take and give what the model does."""
        with torch.autocast(self.device.type, torch.bfloat16):
            return self.model(**batch)
