"""Train one fold of a cross-validation."""

from deepmet.backends import pipeline_for
from deepmet.corpora.passages import targets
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
    training = run.mixture.training(run.triples[~held_out & ~tested], f"{run.args.seed}/{fold}")
    model, words = run.fit(name, training, run.triples[held_out])
    if not run.args.should_save:
        return
    scored = targets(words)
    save_scores(scored, run.folder.out_of_fold(name))
    threshold = run.threshold(scored)
    record = run.record(f"Fold {fold} of a {folds}-fold cross-validation.")
    record.results = track_results(scored, threshold, run.corpus.info.name, "validation")
    alpha = run.balance.alpha(words) if run.balance else threshold
    model = run.merge_adapter(name, model, alpha, record)
    if run.data.cross_test:
        pipeline = pipeline_for(model, run.start.tokenizer)
        scored = score_triples(pipeline, run.triples[tested])
        save_scores(scored, run.folder.cross_test(name))
        record.results += track_results(scored, threshold, run.corpus.info.name, "cross-test")
    run.save(name, model, record)
