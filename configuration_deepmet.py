"""Settings of a DeepMet model, or of an ensemble of its folds."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from transformers import AutoConfig, PreTrainedConfig

FORMAT_VERSION = 1
ENCODER_TYPES = ("roberta", "xlm-roberta", "bert")
READINGS = ("passage", "query")
LABELS = ("literal", "metaphor")
UNIVERSAL_POS = tuple(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)


def check_alpha(alpha: Any) -> float:
    """Return the preference α as a float, if it is a number from 0 to 1."""
    if isinstance(alpha, bool) or not isinstance(alpha, Real) or not 0 <= float(alpha) <= 1:
        raise ValueError(f"alpha must be a number from 0 to 1, not {alpha!r}")
    return float(alpha)


class DeepMetConfig(PreTrainedConfig):
    """Configuration of `DeepMetModel` and `DeepMetEnsemble`.

    Args:
        encoder_config: The RoBERTa, XLM-R or BERT encoder that both views share.
        reading: `"passage"` reads all words of a window in one pass. `"query"` is the paper's
            design, with two passes for each word.
        max_tokens: Tokens in one encoder input, special tokens included.
        local_layers: Top layers that the passage reading runs again for the local view.
        classifier_dropout: Dropout on the pooled views.
        use_global_view: Read the whole context (the paper's encoder A).
        use_local_view: Read the query's clause (the paper's encoder B).
        use_pos: Use POS, as an input of the query reading or an output of the passage reading.
        use_fgpos: The same for fine-grained POS.
        use_neighbours: Let the passage reading see neighbouring sentences.
        auxiliary_weight: Weight of each POS loss in the passage reading.
        fgpos_labels: The fine-grained tags that the passage reading predicts.
        alpha: The preference α: a word is a metaphor when its score is at least this.
        language: spaCy's code for the language whose rules split words and sentences.
        scripts: Unicode scripts that were trained on. Words in others get no score.
        spacy_model: The spaCy model that gives the query reading its tags.
        run_id: Digest of the settings and data of the run. The folds of an ensemble share it.
        folds: Set only for an ensemble. Each fold is `{"repo", "revision"}` or `{"subfolder"}`.
    """

    model_type = "deepmet"
    sub_configs = {"encoder_config": AutoConfig}  # noqa: RUF012

    def __init__(
        self,
        encoder_config: PreTrainedConfig | dict[str, Any] | None = None,
        reading: str = "passage",
        max_tokens: int = 128,
        local_layers: int = 1,
        classifier_dropout: float = 0.2,
        use_global_view: bool = True,
        use_local_view: bool = True,
        use_pos: bool = True,
        use_fgpos: bool = True,
        use_neighbours: bool = True,
        auxiliary_weight: float = 0.03,
        fgpos_labels: Sequence[str] = (),
        alpha: float = 0.5,
        language: str = "en",
        scripts: Sequence[str] = ("LATIN",),
        spacy_model: str = "en_core_web_sm",
        run_id: str = "",
        folds: Sequence[dict[str, str]] = (),
        format_version: int = FORMAT_VERSION,
        **kwargs: Any,
    ) -> None:
        if format_version > FORMAT_VERSION:
            raise ValueError(f"model format {format_version} needs a newer release of DeepMet")
        if not isinstance(encoder_config, PreTrainedConfig):
            settings: dict[str, Any] = {"model_type": "roberta", **(encoder_config or {})}
            encoder_config = AutoConfig.for_model(**settings)
        self.encoder_config = encoder_config
        self.reading = reading
        self.max_tokens = max_tokens
        self.local_layers = local_layers
        self.classifier_dropout = classifier_dropout
        self.use_global_view = use_global_view
        self.use_local_view = use_local_view
        self.use_pos = use_pos
        self.use_fgpos = use_fgpos
        self.use_neighbours = use_neighbours
        self.auxiliary_weight = auxiliary_weight
        self.fgpos_labels = list(fgpos_labels)
        self.alpha = check_alpha(alpha)
        self.language = language
        self.scripts = list(scripts)
        self.spacy_model = spacy_model
        self.run_id = run_id
        self.folds = list(folds)
        self.format_version = format_version
        self._check()
        kwargs["id2label"] = dict(enumerate(LABELS))
        kwargs["label2id"] = {label: number for number, label in enumerate(LABELS)}
        super().__init__(**kwargs)

    @classmethod
    def get_config_dict(cls, pretrained_model_name_or_path: Any, **kwargs: Any) -> Any:
        """Read a config, but never let a missing one pass for the defaults."""
        name = pretrained_model_name_or_path
        settings, unused = super().get_config_dict(name, **kwargs)
        if settings.get("model_type") != cls.model_type:
            raise OSError(f"{name} has no config.json of a DeepMet model")
        return settings, unused

    @property
    def first_position(self) -> int:
        """The encoder's number for the first token: RoBERTa counts on from its padding id."""
        encoder = self.encoder_config
        return 0 if encoder.model_type == "bert" else int(encoder.pad_token_id) + 1

    def _check(self) -> None:
        encoder = self.encoder_config
        if encoder.model_type not in ENCODER_TYPES:
            raise ValueError(f"the encoder is {encoder.model_type}, not one of {ENCODER_TYPES}")
        if self.reading not in READINGS:
            raise ValueError(f"reading must be one of {READINGS}, not {self.reading!r}")
        if not (self.use_global_view or self.use_local_view):
            raise ValueError("at least one of use_global_view and use_local_view must be on")
        if not 1 <= self.local_layers <= encoder.num_hidden_layers:
            raise ValueError(f"local_layers must be from 1 to {encoder.num_hidden_layers}")
        longest = encoder.max_position_embeddings - self.first_position
        if not 32 <= self.max_tokens <= longest:
            raise ValueError(f"max_tokens must be from 32 to {longest}, not {self.max_tokens}")
