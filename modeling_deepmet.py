"""The DeepMet model, with two views of each query through one encoder, and its fold ensemble."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, PreTrainedConfig, PreTrainedModel
from transformers.dynamic_module_utils import custom_object_save
from transformers.utils import ModelOutput

try:
    from .configuration_deepmet import LABELS, UNIVERSAL_POS, DeepMetConfig
except ImportError:
    from configuration_deepmet import LABELS, UNIVERSAL_POS, DeepMetConfig

IGNORE = -100
HUB_OPTIONS = ("revision", "subfolder", "token", "cache_dir", "local_files_only", "force_download")


@dataclass
class DeepMetOutput(ModelOutput):
    """What a model says of each query.

    Args:
        loss: Present when labels were given.
        logits: `(rows, queries, 2)`. Their softmax is the probability of literal and of metaphor.
        pos_logits: `(rows, queries, 17)`, over the Universal POS tags. Passage reading only.
        fgpos_logits: `(rows, queries, tags)`, over `config.fgpos_labels`. Passage reading only.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    pos_logits: Tensor | None = None
    fgpos_logits: Tensor | None = None


def _same(groups: Tensor) -> Tensor:
    """`(rows, tokens)` group numbers to `(rows, tokens, tokens)`: are two tokens in one group?"""
    return groups[:, :, None] == groups[:, None, :]


def _mean(hidden: Tensor, members: Tensor) -> Tensor:
    """Mean of `(rows, tokens, size)` over each set of tokens in `(rows, sets, tokens)`."""
    weights = members.to(hidden.dtype)
    return weights @ hidden / weights.sum(-1, keepdim=True).clamp(min=1)


def _mask(visible: Tensor, hidden: Tensor) -> Tensor:
    # Additive, because eager attention misreads a boolean mask.
    return (~visible[:, None]).to(hidden.dtype) * -1e4


def _run(layers: Sequence[nn.Module], hidden: Tensor, visible: Tensor) -> Tensor:
    mask = _mask(visible, hidden)
    for layer in layers:
        hidden = layer(hidden, mask)
    return hidden


def _run_views(layers: Sequence[Any], hidden: Tensor, views: list[Tensor]) -> list[Tensor]:
    """`_run` for each view of the same states. They share the first queries, keys and values."""
    first, heads, count = layers[0], layers[0].attention.self, len(views)
    # Each token asks once for each view.
    parts = torch.cat([heads.query(hidden)] * count, 1), heads.key(hidden), heads.value(hidden)
    query, key, value = (
        part.unflatten(-1, (heads.num_attention_heads, -1)).transpose(1, 2) for part in parts
    )
    visible, dropout = torch.cat(views, 1), heads.dropout.p if heads.training else 0.0
    attended = functional.scaled_dot_product_attention(
        query, key, value, _mask(visible, hidden), dropout
    )
    attended = attended.transpose(1, 2).flatten(2)
    hidden = first.attention.output(attended, torch.cat([hidden] * count, 1))
    # From here on, the views are further rows of one batch.
    rows = first.feed_forward_chunk(hidden).unflatten(1, (count, -1)).flatten(0, 1)
    rows = _run(layers[1:], rows, torch.stack(views, 1).flatten(0, 1))
    return list(rows.unflatten(0, (-1, count)).unbind(1))


class DeepMetPreTrainedModel(PreTrainedModel):
    """What a single model and an ensemble share."""

    config_class = DeepMetConfig
    base_model_prefix = "deepmet"
    accepts_loss_kwargs = False
    _supports_sdpa = True

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Load the single model or the ensemble that a config describes, whole or not at all."""
        name = pretrained_model_name_or_path
        config: Any = kwargs.pop("config", None)
        # Not DeepMetConfig: remote code can load that class twice, as two classes.
        if not isinstance(config, PreTrainedConfig):
            where = {key: kwargs[key] for key in HUB_OPTIONS if key in kwargs}
            config = DeepMetConfig.from_pretrained(config or name, **where)
        if config.folds:
            return DeepMetEnsemble(config, _load_folds(name, config, kwargs)).eval()
        wants_report = kwargs.pop("output_loading_info", False)
        model, report = super(DeepMetPreTrainedModel, DeepMetModel).from_pretrained(
            name, *args, config=config, output_loading_info=True, **kwargs
        )
        # transformers would fill the gaps with random numbers.
        if missing := sorted(report["missing_keys"]):
            raise OSError(f"{name} lacks {len(missing)} weights, such as {missing[0]}")
        return (model, report) if wants_report else model


class DeepMetModel(DeepMetPreTrainedModel):
    """Classifies queries as literal or metaphor, from a global and a local view of each."""

    def __init__(self, config: DeepMetConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config, add_pooling_layer=False)
        size = config.encoder_config.hidden_size * (config.use_global_view + config.use_local_view)
        self.dropout = nn.Dropout(config.classifier_dropout)
        self.classifier = nn.Linear(size, len(LABELS))
        passage = config.reading == "passage"
        fine_tags = len(config.fgpos_labels) if passage and config.use_fgpos else 0
        self.pos_head = nn.Linear(size, len(UNIVERSAL_POS)) if passage and config.use_pos else None
        self.fgpos_head = nn.Linear(size, fine_tags) if fine_tags else None
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        window_ids: Tensor | None = None,
        clause_ids: Tensor | None = None,
        query_spans: Tensor | None = None,
        local_input_ids: Tensor | None = None,
        local_attention_mask: Tensor | None = None,
        local_token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        weights: Tensor | None = None,
        pos_labels: Tensor | None = None,
        fgpos_labels: Tensor | None = None,
        biases: Tensor | None = None,
    ) -> DeepMetOutput:
        """Score the queries of a batch.

        Args:
            input_ids: `(rows, tokens)`. In the query reading, the global view's input.
            attention_mask: `(rows, tokens)`, 0 on padding.
            token_type_ids: `(rows, tokens)`, the encoder's segment numbers.
            window_ids: `(rows, tokens)`. Numbers from 1 for windows that share a row without
                seeing one another, and 0 on padding. By default a row is one window.
            clause_ids: `(rows, tokens)`, a number for each clause. By default a window is one.
            query_spans: `(rows, queries, 2)`, each query's first token and the one past its last.
                By default every token is a query.
            local_input_ids: `(rows, tokens)`, the local view's input in the query reading, with
                `local_attention_mask` and `local_token_type_ids`. By default the global view's.
            labels: `(rows, queries)`: 0, 1 or a probability between. Negative where unlabelled.
            weights: `(rows, queries)`, each query's weight in the loss.
            pos_labels: `(rows, queries)`, indices into the Universal POS tags, or -100.
            fgpos_labels: `(rows, queries)`, indices into `config.fgpos_labels`, or -100.
            biases: `(rows, queries)`, added to the log-odds of metaphor in the loss alone.
        """
        if window_ids is None:
            window_ids = attention_mask
        whole = (input_ids, window_ids, token_type_ids)
        if self.config.reading == "passage":
            views = self._read_passage(*whole, clause_ids, query_spans)
        elif local_input_ids is None:
            views = self._read_query(whole, whole)
        else:
            local = (local_input_ids, local_attention_mask, local_token_type_ids)
            views = self._read_query(whole, local)

        features = self.dropout(torch.cat(views, dim=-1))
        logits = self.classifier(features).float()
        pos_logits = None if self.pos_head is None else self.pos_head(features).float()
        fgpos_logits = None if self.fgpos_head is None else self.fgpos_head(features).float()

        loss = None
        if labels is not None:
            biased = (
                logits if biases is None else logits + functional.pad(biases[..., None], (1, 0))
            )
            loss = self._metaphor_loss(biased, labels, weights)
            for tag_logits, tags in ((pos_logits, pos_labels), (fgpos_logits, fgpos_labels)):
                if tag_logits is not None and tags is not None:
                    total = functional.cross_entropy(tag_logits.mT, tags, reduction="sum")
                    count = (tags != IGNORE).sum().clamp(min=1)
                    loss = loss + self.config.auxiliary_weight * total / count
        return DeepMetOutput(loss, logits, pos_logits, fgpos_logits)

    def _embed(self, ids: Tensor, windows: Tensor | None, types: Tensor | None) -> list[Tensor]:
        """Return the embeddings, and which tokens see which. Positions restart in each window."""
        visible = _same(torch.ones_like(ids) if windows is None else windows)
        positions = visible.long().tril(-1).sum(-1) + self.config.first_position
        types = torch.zeros_like(ids) if types is None else types
        hidden = self.encoder.embeddings(
            input_ids=ids, token_type_ids=types, position_ids=positions
        )
        return [hidden, visible]

    def _read_passage(
        self,
        ids: Tensor,
        windows: Tensor | None,
        types: Tensor | None,
        clauses: Tensor | None,
        spans: Tensor | None,
    ) -> list[Tensor]:
        hidden, visible = self._embed(ids, windows, types)
        layers = list(self.encoder.encoder.layer)
        split = len(layers) - self.config.local_layers
        in_clause = visible if clauses is None else visible & _same(clauses)
        seen = [visible] * self.config.use_global_view + [in_clause] * self.config.use_local_view
        views = _run_views(layers[split:], _run(layers[:split], hidden, visible), seen)
        if spans is None:
            return views
        token = torch.arange(ids.shape[1], device=ids.device)
        members = (spans[..., :1] <= token) & (token < spans[..., 1:])
        return [_mean(view, members) for view in views]

    def _read_query(self, whole: tuple[Any, ...], local: tuple[Any, ...]) -> list[Tensor]:
        inputs = [whole] * self.config.use_global_view + [local] * self.config.use_local_view
        views = []
        for ids, mask, types in inputs:
            hidden = _run(self.encoder.encoder.layer, *self._embed(ids, mask, types))
            views.append(_mean(hidden, (torch.ones_like(ids) if mask is None else mask)[:, None]))
        return views

    @staticmethod
    def _metaphor_loss(logits: Tensor, labels: Tensor, weights: Tensor | None) -> Tensor:
        """One cross-entropy over both tracks, as in the paper's formulas 7 to 9."""
        weights = (labels >= 0) * (1.0 if weights is None else weights)
        metaphor = labels.float().clamp(min=0)
        losses = -(torch.stack([1 - metaphor, metaphor], -1) * logits.log_softmax(-1)).sum(-1)
        return (losses * weights).sum() / weights.sum().clamp(min=1e-6)


class DeepMetEnsemble(DeepMetPreTrainedModel):
    """The folds that a config names. Its probabilities are the mean of theirs."""

    def __init__(self, config: DeepMetConfig, folds: Sequence[DeepMetModel] = ()) -> None:
        super().__init__(config)
        if not folds or len(folds) != len(config.folds):
            raise ValueError("an ensemble needs all its folds: load it with from_pretrained")
        self.post_init()
        # Attached afterwards, so that nothing initialises their trained weights again.
        self.folds = nn.ModuleList(folds)

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        """Save the folds in subfolders, beside a config that names them."""
        config = DeepMetConfig.from_dict(self.config.to_dict())
        config.folds = [{"subfolder": f"fold-{number}"} for number in range(len(self.folds))]
        for entry, fold in zip(config.folds, list[Any](self.folds), strict=True):
            fold.save_pretrained(os.path.join(save_directory, entry["subfolder"]), *args, **kwargs)
        config.save_pretrained(save_directory)
        if self._auto_class is not None:
            custom_object_save(self, save_directory)

    def forward(self, *args: Any, **kwargs: Any) -> DeepMetOutput:
        """Take `DeepMetModel`'s arguments. The logits are the log of the mean probabilities."""
        outputs = [fold(*args, **kwargs) for fold in self.folds]
        return DeepMetOutput(
            **{
                key: torch.stack([output[key].softmax(-1) for output in outputs]).mean(0).log()
                for key in outputs[0]
                if key != "loss"
            }
        )


def fold_place(name: Any, entry: dict[str, str], within: str | None = None) -> tuple[Any, Any]:
    """The repo that holds a fold of the ensemble `name`, and the options that find it there."""
    if "repo" in entry:
        return entry["repo"], {"revision": entry["revision"], "subfolder": ""}
    return name, {"subfolder": "/".join(filter(None, [within, entry["subfolder"]]))}


def _load_folds(name: Any, config: DeepMetConfig, options: dict[str, Any]) -> list[DeepMetModel]:
    """Load every fold. One that is missing, or that differs from the rest, is an error."""
    options = {key: value for key, value in options.items() if key != "adapter_kwargs"}
    folds = []
    for entry in config.folds:
        label = entry.get("repo") or entry["subfolder"]
        if config.folds.count(entry) > 1:
            raise ValueError(f"{name} names the fold {label} twice")
        source, place = fold_place(name, entry, options.get("subfolder"))
        try:
            where = {key: value for key, value in (options | place).items() if key in HUB_OPTIONS}
            own = DeepMetConfig.from_pretrained(source, **where)
            if different := "being an ensemble" if own.folds else _differences(config, own):
                raise ValueError(f"it differs from the others in {different}")
            folds.append(DeepMetModel.from_pretrained(source, config=own, **options | place))
        except (OSError, ValueError, SafetensorError) as error:
            raise OSError(f"cannot load the fold {label} of {name}: {error}") from error
    return folds


def _differences(ensemble: DeepMetConfig, fold: DeepMetConfig) -> str:
    """Name the settings that a fold must share with its ensemble, and does not."""
    shared = "run_id reading max_tokens language use_pos use_fgpos use_neighbours fgpos_labels"
    shape = "model_type vocab_size hidden_size num_hidden_layers"
    pairs = ((ensemble, fold, shared), (ensemble.encoder_config, fold.encoder_config, shape))
    return ", ".join(
        key
        for ours, theirs, keys in pairs
        for key in keys.split()
        if getattr(ours, key) != getattr(theirs, key)
    )
