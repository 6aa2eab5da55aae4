"""Model repos that load without this project: merged weights, the model's code, and a card."""

import copy
from pathlib import Path
from typing import Any

import configuration_deepmet
import modeling_deepmet
import pipeline_deepmet
import processing_deepmet
from deepmet.backends import pipeline_for
from deepmet.files import staged, write_text
from deepmet.models.encoders import quietly
from deepmet.models.loading import ModelSource
from deepmet.models.record import Record
from deepmet.publishing import handler
from deepmet.publishing.card import make_card, write_card

MODULES = (configuration_deepmet, modeling_deepmet, processing_deepmet, pipeline_deepmet, handler)
REQUIREMENTS = "spacy>=3.8,<4\ntransformers>=5.27,<6\n"
SPACY_MODEL_URL = (
    "https://github.com/explosion/spacy-models/releases/download/"
    "{name}-3.8.0/{name}-3.8.0-py3-none-any.whl\n"
)


def describe(
    folder: Path,
    model: Any,
    tokenizer: Any,
    record: Record,
    repo: str | None = None,
    folds: Any = None,
) -> None:
    """Write all of a repo but its weights. `folds` replaces where an ensemble's folds are."""
    pipeline = pipeline_for(model, tokenizer)
    config = pipeline.config = copy.deepcopy(model.config)
    config.folds = folds or config.folds
    config.architectures = [type(model).__name__]
    config.auto_map = {
        "AutoConfig": "configuration_deepmet.DeepMetConfig",
        "AutoModel": f"modeling_deepmet.{type(model).__name__}",
    }
    config.custom_pipelines = {
        pipeline_deepmet.TASK: {
            "impl": "pipeline_deepmet.MetaphorDetectionPipeline",
            "pt": ["AutoModel"],
        }
    }
    for module in MODULES:
        source = Path(str(module.__file__))
        write_text(folder / source.name, source.read_text(encoding="utf-8"))
    tagger = SPACY_MODEL_URL.format(name=config.spacy_model) if config.reading == "query" else ""
    write_text(folder / "requirements.txt", REQUIREMENTS + tagger)
    if not (folder / "tokenizer.json").exists():
        tokenizer.save_pretrained(folder)
    record.save(folder)
    write_text(folder / "config.json", config.to_json_string())
    write_card(folder, make_card(pipeline, record, repo))


def export(source: ModelSource, folder: Path) -> None:
    """Write a model, or an ensemble with all its folds, as one self-contained repo."""
    model = source.load()
    with staged(folder) as draft, quietly():
        model.save_pretrained(draft)
        folds = configuration_deepmet.DeepMetConfig.from_pretrained(draft).folds
        describe(draft, model, source.tokenizer, source.record(), folds=folds)
