"""A model card, filled from a run's record and from what the model really answers."""

import json
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from deepmet.errors import notify
from deepmet.evaluation.metrics import MEASURES
from deepmet.files import digest, write_text
from deepmet.inputs.text import read_text
from deepmet.models.record import Record
from deepmet.samples import SENTENCES
from pipeline_deepmet import MetaphorDetectionPipeline

TEMPLATE = Path(__file__).with_name("card.md")
SEAL = "<!-- generated card "


def make_card(
    pipeline: MetaphorDetectionPipeline, record: Record, repo: str | None, bundled: bool = False
) -> str:
    """The card of the repo with this Hub id, of a folder, or of a model in its small form."""
    examples = SENTENCES.get(pipeline.config.language, SENTENCES["en"])
    outputs = pipeline(examples)
    non_commercial = any("non-commercial" in corpus["terms"] for corpus in record.corpora)
    data = ModelCardData(
        model_name=repo.rpartition("/")[2] if repo else "deepmet",
        language=pipeline.config.language,
        license="other",
        license_name="non-commercial" if non_commercial else "terms-of-the-training-data",
        library_name="transformers",
        pipeline_tag="token-classification",
        tags=["metaphor-detection", "deepmet"],
        base_model=record.base_model,
        metrics=list(MEASURES),
        eval_results=_eval_results(record) or None,
        widget=[_widget(text, found) for text, found in zip(examples, outputs, strict=True)],
    )
    card = ModelCard.from_template(
        data,
        template_str=TEMPLATE.read_text(encoding="utf-8"),
        **vars(record) | {"base_model": record.base_model or "an encoder"},
        config=pipeline.config,
        repo=repo or ("DIR" if bundled else "path/to/this/folder"),
        bundled=bundled,
        non_commercial=non_commercial,
        example=json.dumps(examples[0], ensure_ascii=False),
        example_output=outputs[0],
    )
    return str(card) + "\n"


def write_card(folder: Path, card: str) -> None:
    """Write README.md with a seal on its text. One whose seal is broken was edited, and stays."""
    file = folder / "README.md"
    if file.exists():
        before = read_text(file)
        if before != _sealed(before.rpartition(SEAL)[0]):
            notify(f"{file} was edited, so it is kept as it is. Remove it to get a new card.")
            return
    write_text(file, _sealed(card + "\n"))


def _sealed(text: str) -> str:
    return f"{text}{SEAL}{digest(text)} -->\n"


def _widget(text: str, found: list[dict[str, Any]]) -> dict[str, Any]:
    """The Hub's stored outputs are a text or a list of labels with scores, never spans."""
    labels = [{"label": word["word"], "score": word["score"]} for word in found]
    return {"text": text, "output": labels or {"text": "no metaphor"}}


def _eval_results(record: Record) -> list[EvalResult]:
    return [
        EvalResult(
            task_type="token-classification",
            task_name="Metaphor detection",
            dataset_type=result.corpus.lower().replace(" ", "-"),
            dataset_name=f"{result.corpus} ({result.track})",
            dataset_config=result.track,
            dataset_split=result.split,
            metric_type=measure,
            metric_value=round(getattr(result, measure), 4),
        )
        for result in record.results
        for measure in MEASURES
    ]
