"""Teach one student the scores of a teacher, on a corpus and on unlabelled text."""

import random
from collections.abc import Sequence

import numpy as np
import pandas as pd

from deepmet.analysis import Document
from deepmet.corpora.annotations import ALL_POS, CONTENT_POS, NO_TRACK
from deepmet.corpora.passages import to_passages
from deepmet.errors import DeepMetError
from deepmet.evaluation.results import track_results
from deepmet.training.run import Run
from deepmet.training.teacher import Teacher
from pipeline_deepmet import is_metaphor
from processing_deepmet import split_sentences

STUDENT = "student"
# Unlabelled text is cut into parts of this many sentences, of which some are held out.
PART_SENTENCES, HELD_OUT_SHARE = 100, 0.02


def distil(run: Run, teacher: Teacher) -> None:
    """Train the student. No labelled text is new to it, so it takes the teacher's α.

    The best epoch is the one that agrees most with the teacher on held-out unlabelled text.
    """
    text = _words(run.unlabelled, run.start.config.language)
    parts = sorted(set(text["document"]))
    if len(parts) < 2:
        raise DeepMetError(f"--unlabelled needs two texts, or over {PART_SENTENCES} sentences")
    count = max(1, round(HELD_OUT_SHARE * len(parts)))
    held_out = text["document"].isin(random.Random(run.args.seed).sample(parts, count))

    corpus = run.triples
    taught = teacher.label(to_passages(corpus))["score"].to_numpy()
    truth = np.where(corpus["truth"] < 0, taught, (taught + corpus["truth"]) / 2)
    answers = teacher.label(to_passages(text))
    alpha = teacher.alpha
    content = answers["pos"].isin([*CONTENT_POS, ""])
    weight = np.where(content, run.data.target_weight, 1.0)
    text = text.assign(
        pos=answers["pos"],
        fgpos=answers["fgpos"],
        truth=answers["score"],
        label=is_metaphor(answers["score"], alpha).astype(int),
        track=np.where(content, ALL_POS, NO_TRACK),
        weight=weight,
        last_weight=weight,
        bias=0.0,
    )
    training = pd.concat([corpus.assign(truth=truth), text[~held_out]], ignore_index=True)
    model, scored = run.fit(STUDENT, training[text.columns], text[held_out])
    if run.args.should_save:
        folds = len(teacher.source.config.folds)
        record = run.record(f"One model, taught by {f'{folds} folds' if folds else 'another'}.")
        record.add_corpora(teacher.source.record().corpora)
        credit, terms = run.data.unlabelled_credit, run.data.unlabelled_terms
        record.add_corpora([{"name": "Unlabelled text", "credit": credit, "terms": terms}])
        record.results = track_results(scored, alpha, "Agreement with the teacher", "validation")
        run.save(STUDENT, run.merge_adapter(STUDENT, model, alpha, record), record)


def _words(documents: Sequence[Document], language: str) -> pd.DataFrame:
    """The words of some texts, with the columns that place a triple."""
    rows = [
        (f"unlabelled {index}/{number // PART_SENTENCES}", number, sentence.text, start, end)
        for index, document in enumerate(documents)
        for number, sentence in enumerate(split_sentences(document.text, language))
        for start, end in sentence.spans
    ]
    return pd.DataFrame(rows, columns=["document", "sentence_number", "sentence", "start", "end"])
