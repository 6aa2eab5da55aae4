"""LoRA on every linear layer of the encoder, through peft."""

from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from peft.tuners.lora import LoraLayer

from modeling_deepmet import DeepMetModel

SCALE = 2
HEADS = ["classifier", "pos_head", "fgpos_head"]


def add_lora(model: DeepMetModel, rank: int) -> Any:
    """Freeze the encoder, and train low-rank changes to it along with the heads."""
    config = LoraConfig(
        r=rank,
        lora_alpha=SCALE * rank,
        target_modules=r"encoder\.encoder\.layer\..*\.(query|key|value|dense)",
        modules_to_save=[head for head in HEADS if getattr(model, head) is not None],
    )
    wrapped = get_peft_model(model, config)
    for module in wrapped.modules():
        if isinstance(module, LoraLayer):
            # Under autocast, peft would copy each input to fp32 only for it to be cast back.
            module.cast_input_dtype_enabled = False
    return wrapped


def lora_weights(model: Any) -> dict[str, torch.Tensor]:
    """The trained matrices and heads, under the names that `DeepMetModel` gives its layers."""
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    return {name.removeprefix("base_model.model."): tensor for name, tensor in weights.items()}
