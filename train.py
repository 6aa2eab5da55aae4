"""Train DeepMet on a triple corpus: its folds or, with --teacher, one student.

accelerate launch train.py --recipe recipes/small.yaml --corpus corpora/vua --output_dir runs/small
"""

from collections.abc import Sequence

from deepmet.errors import one_line_errors

# These imports take seconds, and Ctrl-C among them should end the script as quietly as later.
with one_line_errors("train.py"):
    from accelerate import PartialState

    from deepmet.options import ScriptParser
    from deepmet.training.arguments import (
        DataArguments,
        ModelArguments,
        ReadingArguments,
        RunArguments,
    )
    from deepmet.training.distillation import STUDENT, distil
    from deepmet.training.finishing import Finisher
    from deepmet.training.folds import train_fold
    from deepmet.training.run import Run
    from deepmet.training.run_folder import fold_name


def main(argv: Sequence[str] | None = None) -> None:
    """Run the script. What a folder already holds is not trained again."""
    groups = (ModelArguments, ReadingArguments, DataArguments, RunArguments)
    run = Run(*ScriptParser(groups, description=__doc__).parse(argv))
    state = PartialState()
    folds = [] if run.teacher else sorted({*run.data.chosen_folds, *run.folder.finished_folds()})
    finisher = Finisher(run, folds) if run.args.should_save else None

    for fold in folds:
        name = fold_name(fold)
        if not run.is_finished(name):
            train_fold(run, fold)
        if finisher:
            finisher.finish_model(name)
    if run.teacher and not run.is_finished(STUDENT):
        distil(run, run.teacher)
    # The other processes leave here, as the rest is the main one's work.
    state.wait_for_everyone()
    state.destroy_process_group()

    if finisher:
        if run.teacher:
            finisher.finish_model(STUDENT, main=True)
        else:
            finisher.finish_ensemble()
        finisher.raise_failures()


if __name__ == "__main__":
    with one_line_errors("train.py"):
        main()
