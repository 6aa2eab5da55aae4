"""The Trainer, for models that answer several queries in a row."""

import json
import shutil
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from torch import nn
from torch.utils.data import SequentialSampler
from transformers import EvalPrediction, Trainer, TrainerCallback
from transformers.trainer_pt_utils import LengthGroupedSampler

from deepmet.corpora.passages import targets
from deepmet.errors import DeepMetError
from deepmet.evaluation.metrics import choose_alpha, score_at
from deepmet.training.examples import Examples, collate
from deepmet.training.shortcuts import CheapDropout, quick_layers


class DeepMetTrainer(Trainer):
    """Trains on some examples, and keeps the epoch with the best F1 on the validation triples."""

    def __init__(self, model: Any, args: Any, training: Examples, validation: pd.DataFrame) -> None:
        self.validation = validation
        self.held_out = Examples(validation, training.processor)
        # Batches of like lengths need little padding.
        self.held_out.rows.sort(key=training.processor.length)
        super().__init__(
            model,
            args,
            data_collator=collate,
            train_dataset=training,
            eval_dataset=self.held_out,
            compute_metrics=self._validate,
            preprocess_logits_for_metrics=_metaphor_probability,
            callbacks=[training] if isinstance(training, TrainerCallback) else None,
        )
        self.on_cpu = args.device.type == "cpu"
        if not args.use_dropout:
            for module in model.modules():
                if isinstance(module, nn.Dropout):
                    module.p = 0.0

    def compute_loss(self, model: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        inputs = {key: value for key, value in inputs.items() if key != "query_numbers"}
        with CheapDropout() if self.on_cpu else nullcontext():
            return super().compute_loss(model, inputs, *args, **kwargs)

    def fit(self) -> pd.DataFrame:
        """Train from the last whole checkpoint. Return the validation triples with a `score`."""
        with self.args.main_process_first(local=False):
            checkpoint = last_checkpoint(Path(str(self.args.output_dir)))
        with ExitStack() as stack:
            # In fp16, or a GPU's fp32, peft's own layers stay.
            if self.on_cpu or self.args.bf16:
                stack.enter_context(quick_layers(self.model, self.args.bf16))  # type: ignore[arg-type]
            self.train(resume_from_checkpoint=checkpoint)
            prediction = self.predict(self.held_out)
        return self._scored(prediction.predictions, prediction.label_ids)

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(train_dataset)
        # The Trainer cannot tell the length of a row that is not tensors yet.
        examples: Any = self.train_dataset
        lengths = [examples.processor.length(examples[at][1]) for at in range(len(examples))]
        size = self.args.train_batch_size * self.args.gradient_accumulation_steps
        return LengthGroupedSampler(size, lengths=lengths)

    def _get_eval_sampler(self, eval_dataset: Any) -> Any:
        # The rows are sorted already, and the Trainer would group them by a length it cannot tell.
        return SequentialSampler(eval_dataset)

    def _save_checkpoint(self, *args: Any, **kwargs: Any) -> None:
        try:
            super()._save_checkpoint(*args, **kwargs)
        except RuntimeError as error:  # How torch reports a full disk.
            raise DeepMetError(
                f"cannot write a checkpoint into {self.args.output_dir}: is the disk full?"
            ) from error

    def _scored(self, probabilities: Any, numbers: Any) -> pd.DataFrame:
        scores: NDArray[np.float64] = np.full(len(self.validation), np.nan)
        answered = numbers[numbers >= 0]
        scores[answered] = probabilities[numbers >= 0]
        scored = self.validation.assign(score=scores)
        if len(set(answered)) != len(answered) or targets(scored)["score"].isna().any():
            raise RuntimeError("validation did not give each word exactly one score")
        return scored

    def _validate(self, prediction: EvalPrediction) -> dict[str, float]:
        scored = targets(self._scored(prediction.predictions, prediction.label_ids))
        alpha = choose_alpha(scored["score"], scored["label"])
        return {**score_at(alpha, scored["score"], scored["label"]), "alpha": alpha}


def _metaphor_probability(logits: Any, labels: Any) -> Any:
    return (logits[0] if isinstance(logits, tuple) else logits).softmax(-1)[..., 1]


def last_checkpoint(folder: Path) -> str | None:
    """The newest checkpoint that is whole. The Trainer writes its state file last."""
    steps = sorted(folder.glob("checkpoint-*"), key=lambda path: int(path.name.split("-")[-1]))
    for checkpoint in reversed(steps):
        try:
            json.loads((checkpoint / "trainer_state.json").read_bytes())
        except FileNotFoundError, ValueError:
            shutil.rmtree(checkpoint)
        else:
            return str(checkpoint)
    return None
