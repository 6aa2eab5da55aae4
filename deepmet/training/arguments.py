"""The options of `train.py`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments

from deepmet.backends.bf16 import bf16_helps
from deepmet.choices import PRECISIONS
from deepmet.errors import DeepMetError


def option(default: Any, text: str, **more: Any) -> Any:
    """A dataclass field with its help text."""
    return field(default=default, metadata={"help": text, **more})


@dataclass
class ModelArguments:
    """What to start from."""

    encoder: str = option("FacebookAI/roberta-base", "A RoBERTa, XLM-R or BERT: Hub id or folder.")
    encoder_revision: str | None = option(None, "The encoder's commit on the Hub.")
    num_layers: int | None = option(None, "Use only the encoder's first layers.")
    from_model: str | None = option(
        None, "Go on from a DeepMet model: en, ru, a folder or a Hub id."
    )
    lora_rank: int = option(0, "The rank of LoRA on every linear layer. 0 trains all weights.")
    feed_forward_size: int | None = option(
        None, "With --from_model, first prune each feed-forward layer to so many neurons."
    )
    from_rank: int | None = option(
        None, "With --from_model, first cut its LoRA matrices to this rank, for a smaller adapter."
    )

    def __post_init__(self) -> None:
        for name in ("feed_forward_size", "from_rank"):
            if getattr(self, name) is not None and self.from_model is None:
                raise DeepMetError(f"--{name} reshapes a trained model: give --from_model")


@dataclass
class ReadingArguments:
    """The settings of `DeepMetConfig` that a run chooses."""

    reading: str = option("passage", "query is the paper's design.", choices=["passage", "query"])
    max_tokens: int = option(128, "Tokens in one encoder input.")
    local_layers: int = option(1, "Top layers that run again for the passage's local view.")
    classifier_dropout: float = option(0.2, "Dropout on the pooled views.")
    auxiliary_weight: float = option(0.03, "Weight of each POS loss in the passage reading.")
    use_global_view: bool = option(True, "Read the whole context (the paper's encoder A).")
    use_local_view: bool = option(True, "Read the clause (the paper's encoder B).")
    use_pos: bool = option(True, "Use POS.")
    use_fgpos: bool = option(True, "Use fine-grained POS.")
    use_neighbours: bool = option(True, "Let the passage reading see neighbouring sentences.")


@dataclass
class DataArguments:
    """What to train on."""

    corpus: Path = field(metadata={"help": "A folder that preprocess.py wrote."})
    running_text: Path | None = option(
        None, "If --corpus holds chosen examples: a corpus of running text, in any language."
    )
    running_share: float = option(1.0, "Share of --running_text's blocks that each fold reads.")
    corpus_weight: float = option(1.0, "Weight of --corpus's labels against --running_text's.")
    last_epoch_weight: float = option(1.0, "A further such weight, in the last epoch.")
    more_examples: Path | None = option(None, "A corpus that every fold trains on, beside its own.")
    more_repeats: int = option(1, "How often --more_examples is read in an epoch.")
    num_folds: int = option(10, "Folds of the cross-validation.")
    folds: list[int] | None = option(None, "The folds to train, from 0. By default, all.")
    fold_by: str = option(
        "block", "What a fold takes whole.", choices=["block", "document", "genre"]
    )
    target_weight: float = option(1.0, "Weight of the tracks' targets against other words.")
    targets_only: str = option("no", "Train on one track alone.", choices=["no", "All-POS", "Verb"])
    lone_share: float = option(0.2, "Share of the windows whose sentences are read apart.")
    recased_share: float = option(0.0, "Share of the text read in lower, upper or title case.")

    cross_test: bool = option(False, "Hold out a second fold, as a test that chooses nothing.")
    merge_folds: bool = option(False, "Also write one model with the mean of the folds' weights.")
    teacher: str | None = option(None, "Train one student of this model or ensemble, not folds.")
    unlabelled: list[str] | None = option(
        None, "Text or JSON Lines files for the teacher to label."
    )
    unlabelled_credit: str = option("not stated", "Who compiled that text, for the model card.")
    unlabelled_terms: str = option("not stated", "Its terms of use, for the model card.")
    teacher_merge: int | None = option(None, "Merge the teacher's folds, so many into each model.")
    teacher_precision: str | None = option(
        None,
        "The teacher's back end. By default, as in training.",
        choices=PRECISIONS[1:],
    )
    teacher_temperature: float | None = option(
        None, "Divide the log-odds of the teacher's scores, and of its α, by this."
    )
    teacher_cache: Path | None = option(None, "Where to keep the teacher's scores, to share them.")

    def __post_init__(self) -> None:
        if self.num_folds < (fewest := 2 + self.cross_test):
            raise DeepMetError(f"--num_folds must be at least {fewest}, as folds are held out")
        if (self.teacher is None) != (self.unlabelled is None):
            raise DeepMetError("--teacher and --unlabelled go together")
        if self.teacher and (self.folds or self.cross_test or self.merge_folds):
            raise DeepMetError("a student has no folds: leave their options out with --teacher")
        for name, value in vars(self).items():
            if name.startswith("teacher_") and value is not None and not self.teacher:
                raise DeepMetError(f"--{name} needs --teacher")
        if self.teacher_temperature is not None and not self.teacher_temperature >= 1:
            raise DeepMetError("--teacher_temperature must be at least 1")
        if self.teacher and self.running_text:
            raise DeepMetError("a student takes its teacher's balance: leave out --running_text")
        if self.teacher and self.more_examples:
            raise DeepMetError("--more_examples is for folds: leave it out with --teacher")
        if self.more_repeats < 1 or (self.more_repeats > 1 and not self.more_examples):
            raise DeepMetError("--more_repeats must be at least 1, and needs --more_examples")
        for name, value in self.mixture.items():
            if not (self.running_text and value > 0):
                raise DeepMetError(f"--{name} must be above 0, and needs --running_text")
        if not set(self.folds or ()) <= set(range(self.num_folds)):
            raise DeepMetError(f"--folds must be from 0 to {self.num_folds - 1}")
        for name in ("lone_share", "recased_share", "running_share"):
            if not 0 <= getattr(self, name) <= 1:
                raise DeepMetError(f"--{name} must be from 0 to 1")

    @property
    def mixture(self) -> dict[str, float]:
        """The options that tilt the mix of the two corpora, where they are given."""
        names = ("running_share", "corpus_weight", "last_epoch_weight")
        return {name: getattr(self, name) for name in names if getattr(self, name) != 1}

    @property
    def chosen_folds(self) -> list[int]:
        """The folds to train."""
        return sorted(set(self.folds or range(self.num_folds)))


@dataclass
class RunArguments(TrainingArguments):
    """The Trainer's options, with defaults that suit this task."""

    output_dir: str = field(kw_only=True, metadata={"help": "The run's folder. A run resumes."})
    bf16: bool | None = option(None, "Compute in bf16. By default, where the device has it.")  # type: ignore[assignment]
    per_device_train_batch_size: int = option(10, "Rows in a batch, on each device.")
    warmup_steps: float = option(0.1, "Warm-up, in steps or as a share of the run.")
    weight_decay: float = option(0.01, "AdamW's weight decay.")
    logging_steps: float = option(100, "Steps between log lines.")
    eval_strategy: str = option("epoch", "When to validate.", choices=["epoch", "steps", "no"])
    save_strategy: str = option("epoch", "When to save a checkpoint.", choices=["epoch", "steps"])
    train_sampling_strategy: str = option(
        "random",
        "The order of the rows. Grouping spares the query reading much padding.",
        choices=["random", "sequential", "group_by_length"],
    )
    load_best_model_at_end: bool = option(True, "Keep the best epoch, and not the last.")
    use_dropout: bool = option(True, "Train with dropout, which one pass over a text can spare.")
    hub_private_repo: bool | None = option(True, "Keep new Hub repos private.")

    def __post_init__(self) -> None:
        self.use_cpu = self.use_cpu or not torch.accelerator.is_available()
        if self.bf16 is None:
            self.bf16 = not self.fp16 and bf16_helps(self.use_cpu)
        # What the fold logic relies on.
        self.metric_for_best_model = self.metric_for_best_model or "f1"
        # With three, the last whole checkpoint outlives one that a kill cuts short.
        self.save_total_limit = self.save_total_limit or 3
        self.label_names = ["query_numbers"]
        self.remove_unused_columns = False
        self.dataloader_pin_memory = self.dataloader_pin_memory and torch.cuda.is_available()
        super().__post_init__()
