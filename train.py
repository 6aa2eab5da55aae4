"""Train DeepMet's folds on a triple corpus.

accelerate launch train.py --recipe recipes/small.yaml --corpus corpora/vua --output_dir runs/small
"""

from collections.abc import Sequence

from deepmet.errors import one_line_errors
from deepmet.options import ScriptParser
from deepmet.training.arguments import DataArguments, ModelArguments, ReadingArguments, RunArguments
from deepmet.training.run import Run


def main(argv: Sequence[str] | None = None) -> None:
    """Run the script."""
    groups = (ModelArguments, ReadingArguments, DataArguments, RunArguments)
    run = Run(*ScriptParser(groups, description=__doc__).parse(argv))
    for fold in run.data.chosen_folds:
        if f"fold-{fold}" not in run.folder.finished_folds():
            run.train_fold(fold)


if __name__ == "__main__":
    with one_line_errors("train.py"):
        main()
