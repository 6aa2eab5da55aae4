"""One run of `train.py`: its data, its settings, and the training and saving of a model."""

import copy
import math
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from accelerate.utils import broadcast_object_list
from transformers import set_seed

from deepmet.corpora.passages import assign_folds
from deepmet.errors import DeepMetError, notify
from deepmet.evaluation.metrics import choose_alpha
from deepmet.files import digest, staged
from deepmet.inputs.documents import read_documents
from deepmet.models.adapters import Adapter
from deepmet.models.encoders import quietly
from deepmet.models.record import Record
from deepmet.training import lora
from deepmet.training.arguments import DataArguments, ModelArguments, ReadingArguments, RunArguments
from deepmet.training.examples import Examples, RedrawnExamples
from deepmet.training.mixture import Mixture
from deepmet.training.run_folder import RunFolder
from deepmet.training.start import Start
from deepmet.training.teacher import Teacher
from deepmet.training.trainer import DeepMetTrainer
from processing_deepmet import DeepMetProcessor, PassageProcessor

# What shapes the weights, and so must stay the same when a run resumes.
DATA_SETTINGS = "num_folds target_weight targets_only lone_share recased_share".split()
TRAINER_SETTINGS = """learning_rate num_train_epochs max_steps per_device_train_batch_size
    gradient_accumulation_steps warmup_steps weight_decay max_grad_norm lr_scheduler_type
    adam_beta1 adam_beta2 adam_epsilon seed""".split()


class Run:
    """Everything that the models of a run share."""

    def __init__(
        self,
        model: ModelArguments,
        reading: ReadingArguments,
        data: DataArguments,
        args: RunArguments,
    ) -> None:
        self.lora_rank, self.data, self.args = model.lora_rank, data, args
        self.folder = RunFolder(Path(args.output_dir))
        mixture = self.mixture = Mixture(data)
        self.corpus, self.triples = mixture.corpora[0], mixture.triples
        self.balance = mixture.balance
        self.unlabelled = list(read_documents(*data.unlabelled or ()))
        self.teacher = None
        if data.teacher is None:
            self.fold_of = assign_folds(self.triples, data.num_folds, args.seed, data.fold_by)
        else:
            cache = data.teacher_cache or self.folder.path / "teacher"
            self.teacher = Teacher(data, cache, args)
        infos = [corpus.info for corpus in mixture.corpora]
        self.start = Start.choose(model, reading, mixture.everything, infos)
        self.processor = DeepMetProcessor.for_reading(self.start.config, self.start.tokenizer)
        if data.last_epoch_weight != 1 and not isinstance(self.processor, PassageProcessor):
            raise DeepMetError("--last_epoch_weight is for the passage reading")

        texts = ascii([document.text for document in self.unlabelled])
        order = args.train_sampling_strategy
        self.settings = {
            **self.start.record.settings,
            "lora_rank": model.lora_rank,
            **mixture.settings,
            "fold_by": None if data.fold_by == "block" else data.fold_by,
            **{key: getattr(data, key) for key in DATA_SETTINGS},
            "cross_test": data.cross_test or None,
            "teacher": self.teacher and self.teacher.source.version,
            "teacher_merge": data.teacher_merge,
            "teacher_precision": data.teacher_precision,
            "teacher_temperature": data.teacher_temperature,
            "unlabelled": self.teacher and f"{len(self.unlabelled)} texts ({digest(texts)})",
            **{key: getattr(args, key) for key in TRAINER_SETTINGS},
            "load_best_model_at_end": None if args.load_best_model_at_end else False,
            "use_dropout": None if args.use_dropout else False,
            "train_sampling_strategy": None if order == "random" else order,
            "processes": args.world_size,
        }
        with args.main_process_first(local=False):
            self.start.config.run_id = self.folder.claim(self.settings)
            self.start = self.start.reshaped(
                model.from_rank, mixture.everything, self.folder.reshaped, args
            )

    def is_finished(self, name: str) -> bool:
        """Whether a model is trained. All processes get the main one's answer."""
        return bool(broadcast_object_list([self.folder.model(name).exists()])[0])

    def record(self, summary: str) -> Record:
        """A record of a model of this run, without results yet."""
        record = replace(self.start.record, summary=summary, settings=self.settings, results=[])
        keys = ("name", "credit", "terms")
        infos = (corpus.info for corpus in self.mixture.corpora)
        record.add_corpora([{key: getattr(info, key) for key in keys} for info in infos])
        return record

    def fit(
        self, name: str, training: pd.DataFrame, validation: pd.DataFrame
    ) -> tuple[Any, pd.DataFrame]:
        """Return the model at its best epoch, and the validation triples with their scores."""
        # Every fold starts from the same weights, so that folds can be merged afterwards.
        set_seed(self.args.seed)
        model = self.start.new_model()
        if self.lora_rank:
            model = lora.add_lora(model, self.lora_rank)
        args = copy.copy(self.args)
        args.output_dir, args.push_to_hub = str(self.folder.checkpoints(name)), False
        args.hub_token = None  # The Trainer stores its arguments in each checkpoint.
        args.seed += int(digest(name)[:4], 16)
        examples: Examples
        if isinstance(self.processor, PassageProcessor):
            epochs = math.ceil(args.num_train_epochs)
            examples = RedrawnExamples(training, self.processor, self.data, epochs, args.seed)
        else:
            examples = Examples(training, self.processor)
        if not len(examples):
            raise DeepMetError(f"{name} has no labelled word to train on")
        if args.should_save:
            precision = "bf16" if args.bf16 else "fp16" if args.fp16 else "fp32"
            notify(f"Training {name} on {len(examples):,} rows ({args.device.type}, {precision})")
        trainer = DeepMetTrainer(model, args, examples, validation)
        scored = trainer.fit()
        return trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False), scored

    def threshold(self, validation: pd.DataFrame) -> float:
        """What the corpus is judged at. That is α, unless α is set for other, running text."""
        if self.balance:
            return self.balance.threshold
        return choose_alpha(validation["score"], validation["label"])

    def merge_adapter(self, name: str, model: Any, alpha: float, record: Record) -> Any:
        """Return a plain model with its α, and keep its small form if it has one."""
        model.config.alpha = alpha
        model.config.use_neighbours &= self.mixture.shows_neighbours
        if not self.lora_rank:
            return model
        if adapter := self.start.small_form(lora.lora_weights(model), lora.SCALE):
            self.save_adapter(name, adapter, model.config, record)
        return model.merge_and_unload()

    def save_adapter(self, name: str, adapter: Adapter, config: Any, record: Record) -> None:
        """Write a model's small form."""
        folder = self.folder.adapter(name)
        adapter.save(folder)
        config.save_pretrained(folder)
        record.save(folder)

    def save(self, name: str, model: Any, record: Record) -> None:
        """Write a trained model, which marks it as finished, and drop its checkpoints."""
        with staged(self.folder.model(name)) as draft, quietly():
            model.save_pretrained(draft)
            self.start.tokenizer.save_pretrained(draft)
            record.save(draft)
        shutil.rmtree(self.folder.checkpoints(name), ignore_errors=True)
