"""Train one fold of a cross-validation."""

from deepmet.backends import pipeline_for
from deepmet.evaluation.metrics import choose_alpha
from deepmet.evaluation.results import track_results
from deepmet.evaluation.scoring import save_scores, score_triples
from deepmet.training.run import Run
from deepmet.training.run_folder import fold_name


def train_fold(run: Run, fold: int) -> None:
    """Train on the other folds, and take the best epoch and α from this one.

    With `--cross_test`, the next fold is left out as well. It chooses nothing, so its scores are
    a fair test for a corpus that has no test split.
    """
    name, folds = fold_name(fold), run.data.num_folds
    held_out = run.fold_of == fold
    tested = (run.fold_of == (fold + 1) % folds) & run.data.cross_test
    model, scored = run.fit(name, run.triples[~held_out & ~tested], run.triples[held_out])
    if not run.args.should_save:
        return
    save_scores(scored, run.folder.out_of_fold(name))
    alpha = choose_alpha(scored["score"], scored["label"])
    record = run.record(f"Fold {fold} of a {folds}-fold cross-validation.")
    record.results = track_results(scored, alpha, run.corpus.info.name, "validation")
    model = run.merge_adapter(name, model, alpha, record)
    if run.data.cross_test:
        pipeline = pipeline_for(model, run.start.tokenizer)
        scored = score_triples(pipeline, run.triples[tested])
        save_scores(scored, run.folder.cross_test(name))
        record.results += track_results(scored, alpha, run.corpus.info.name, "cross-test")
    run.save(name, model, record)
