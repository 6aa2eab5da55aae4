"""Convert a model to OpenVINO int8: `python -m deepmet.backends.quantize MODEL FOLDER`."""

import sys
from pathlib import Path
from typing import Any

import torch

from deepmet.backends.int8 import CHECK_FILE, MODEL_FILE, calibration_file, compile_model
from deepmet.backends.runtime import INPUTS, openvino
from deepmet.files import write_json
from deepmet.models.loading import ModelSource
from modeling_deepmet import DeepMetModel
from processing_deepmet import DeepMetProcessor, split_sentences


class Positional(torch.nn.Module):
    """The model with a fixed list of inputs and outputs, as exporting needs."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def named(self, *inputs: torch.Tensor) -> Any:
        """The outputs by name."""
        return self.model(**dict(zip(INPUTS, inputs, strict=True)))

    def forward(self, ids: Any, windows: Any, clauses: Any, spans: Any) -> Any:
        """The outputs in order."""
        return self.named(ids, windows, clauses, spans).to_tuple()


class Int8Embedding(torch.nn.Module):
    """Scales a row once it is looked up. OpenVINO would unpack NNCF's whole table into fp32."""

    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__()
        self.scales = weight.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
        self.table = (weight / self.scales).round_().to(torch.int8)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """Take and give what `torch.nn.Embedding` does."""
        rows, scales = (torch.embedding(x, ids) for x in (self.table, self.scales))
        return rows.float() * scales


def calibration_batches(source: ModelSource) -> list[list[torch.Tensor]]:
    """The project's own sample, as running text, in lower case, and a sentence at a time."""
    text, language = calibration_file(source).read_text(encoding="utf-8"), source.config.language
    sentences = list(split_sentences(text, language))
    passages = [sentences, list(split_sentences(text.lower(), language))]
    passages += [[sentence] for sentence in sentences[::2]]
    reader = DeepMetProcessor.for_reading(source.config, source.tokenizer)
    batches = (reader.collate([row]) for row in reader.rows(passages))
    return [[batch[name].contiguous() for name in INPUTS] for batch in batches]


def quantize(source: ModelSource, folder: Path) -> None:
    """Write the int8 model, and how far its scores lie from the fp32 ones."""
    import nncf  # Only once `runtime` has shut off the telemetry.

    model, batches = Positional(source.load()).eval(), calibration_batches(source)
    with torch.no_grad():
        expected = [model.named(*batch) for batch in batches]
        for encoder in [fold.encoder for fold in model.modules() if isinstance(fold, DeepMetModel)]:
            encoder.set_input_embeddings(Int8Embedding(encoder.get_input_embeddings().weight))
        # Two rows, as torch would take a size of 1 for a fixed one.
        example = tuple(torch.cat([tensor, tensor]) for tensor in batches[0])
        free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
        program = torch.export.export(model, example, dynamic_shapes=[free] * len(INPUTS))
        converted = openvino.convert_model(program)
    for port, name in zip(converted.outputs, expected[0], strict=True):
        port.get_tensor().set_names({name})
    arrays = [[tensor.numpy() for tensor in batch] for batch in batches]
    # Only the layers are quantized. The embeddings, the pooling and the heads cost little time.
    layers = {
        n.name for n in program.graph.nodes if ".layer." in str(n.meta.get("nn_module_stack"))
    }
    others = [
        op.get_friendly_name()
        for op in converted.get_ops()
        if op.get_type_name() in ("MatMul", "Gather")
        and op.get_friendly_name().partition("/")[0] not in layers
    ]
    quantized = nncf.quantize(
        converted,
        nncf.Dataset(arrays),
        model_type=nncf.ModelType.TRANSFORMER,
        subset_size=len(arrays),
        ignored_scope=nncf.IgnoredScope(names=others, validate=False),
        # NNCF's default smoothing, 0.95, leaves twice the error in this model's scores.
        advanced_parameters=nncf.AdvancedQuantizationParameters(
            smooth_quant_alphas=nncf.AdvancedSmoothQuantParameters(matmul=0.7),
            disable_bias_correction=True,
        ),
    )
    openvino.save_model(quantized, folder / MODEL_FILE, compress_to_fp16=False)
    compiled = compile_model(folder / MODEL_FILE)
    gaps = [
        (torch.from_numpy(compiled(batch)["logits"]).softmax(-1) - output.logits.softmax(-1))[
            0, :, 1
        ]
        for batch, output in zip(arrays, expected, strict=True)
    ]
    write_json(folder / CHECK_FILE, {"drift": torch.cat(gaps).abs().mean().item()})


if __name__ == "__main__":
    quantize(ModelSource.find(sys.argv[1]), Path(sys.argv[2]))
