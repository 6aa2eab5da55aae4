"""Make a trained model deeper, narrower or smaller to store, before training goes on from it."""

import copy
from collections.abc import Sequence
from pathlib import Path

from configuration_deepmet import DeepMetConfig
from deepmet.errors import DeepMetError
from deepmet.files import staged
from deepmet.models.adapters import KEPT
from deepmet.models.encoders import quietly
from deepmet.models.loading import ModelSource
from deepmet.training.arguments import ModelArguments, RunArguments
from deepmet.training.pruning import prune
from processing_deepmet import Passage


def shape(config: DeepMetConfig) -> tuple[int, int]:
    """The layers, and the feed-forward neurons in each."""
    return config.encoder_config.num_hidden_layers, config.encoder_config.intermediate_size


def ask_shape(config: DeepMetConfig, source: ModelSource, args: ModelArguments) -> None:
    """Give the config the shape that the options ask for, if the model can take it."""
    layers, size = shape(source.config)
    if args.num_layers is not None and args.num_layers != layers:
        if args.num_layers < layers:
            raise DeepMetError(f"--num_layers can only add to the {layers} of {source.name}")
        if not source.is_adapter or KEPT in source.adapter.weights:
            raise DeepMetError("--num_layers adds layers only to an adapter that is not pruned")
        deeper = source.encoder.config(args.num_layers)
        config.encoder_config.num_hidden_layers = deeper.num_hidden_layers
    if args.feed_forward_size is not None:
        if not 1 <= args.feed_forward_size <= size:
            raise DeepMetError(f"--feed_forward_size must be from 1 to {size}")
        config.encoder_config.intermediate_size = args.feed_forward_size
    if args.from_rank is not None and (args.from_rank < 1 or not source.is_adapter):
        raise DeepMetError("--from_rank must be at least 1, and --from_model an adapter")


def write_reshaped(
    source: ModelSource,
    config: DeepMetConfig,
    rank: int | None,
    passages: Sequence[Passage],
    folder: Path,
    args: RunArguments,
) -> None:
    """Write the model in the config's shape, as an adapter if it is one."""
    layers, size = shape(config)
    adapter = source.adapter if source.is_adapter else None
    if adapter and rank:
        adapter = adapter.cut_to(rank)
    deeper = copy.deepcopy(source.config)
    deeper.encoder_config.num_hidden_layers = layers
    model = adapter.merged_into(source.encoder, deeper) if adapter else source.load()
    if size < deeper.encoder_config.intermediate_size:
        kept = prune(model, source.tokenizer, size, passages, args)
        adapter = adapter and adapter.narrowed(kept, model)
    with staged(folder) as draft, quietly():
        if adapter:
            adapter.save(draft)
            model.config.save_pretrained(draft)
        else:
            model.save_pretrained(draft)
            source.tokenizer.save_pretrained(draft)
