"""Train, evaluate and apply the feature classifier for Russian verbs."""

import argparse
from pathlib import Path
from typing import Any

from deepmet import choices
from deepmet.cli.shared import positive, print_table
from deepmet.errors import DeepMetError, require_extra
from deepmet.outputs import check_output
lazy from deepmet.figures import save_figure
lazy from deepmet.russian.classifier import VerbClassifier
lazy from deepmet.russian.experiments import MEAN, TOGETHER, accuracies
lazy from deepmet.russian.morphology import head_verb
lazy from deepmet.russian.plot import window_figure
lazy from deepmet.russian.published import MODELS, Published
lazy from deepmet.russian.sentences import read_labelled, read_uses

SETTINGS = ("window", "measure", "grammemes", "ngram", "vectors", "augmented")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the actions and their options."""
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for action in (train, evaluate, windows, predict):
        own = actions.add_parser(action.__name__, help=action.__doc__, description=action.__doc__)
        own.set_defaults(action=action)
        add = own.add_argument
        if action is not train:
            add("--csv", action="store_true", help="print CSV, with full precision")
        if action is predict:
            add("model", type=Path, metavar="MODEL", help="a file from `deepmet ru train`")
            add("path", type=Path, metavar="PATH", help="a table of sentence and verb, or texts")
            add("--explain", type=positive, metavar="N", help="list the N strongest reasons")
            continue
        add("table", type=Path, metavar="TABLE", help="the corpus, or sentence, verb and label")
        _add_settings(own, action.__name__)
        if action is train:
            add("-o", "--output", type=Path, required=True, metavar="FILE", help="a new .json file")
            continue
        add("--seed", type=int, default=0, help="for the folds (default: 0)")
        if action is evaluate:
            add("--published", type=Path, metavar="FILE", help="the authors' full table of results")
        else:
            add("-o", "--output", type=Path, metavar="FILE", help="draw a .png, .svg or .pdf too")
            add("--verbs", nargs="+", default=[], metavar="VERB", help="draw these verbs as well")
            add("--overwrite", action="store_true", help="replace the figure if it exists")


def _add_settings(parser: argparse.ArgumentParser, action: str) -> None:
    add = parser.add_argument
    hint = f"any of {', '.join(choices.FEATURES)}, joined by + (default: %s)"
    if action == "evaluate":
        add("--features", nargs="+", metavar="F", help=hint % "the paper's seven models")
    else:
        usual = "lex" if action == "windows" else "lex+morph"
        add("--features", default=usual, metavar="F", help=hint % usual)
    if action != "windows":
        add("--window", choices=choices.WINDOWS, help="default: sentence")
    add("--measure", choices=choices.MEASURES, help="for lemmas (default: delta-p)")
    add("--grammemes", choices=choices.GRAMMEMES, help="of verbs and nouns (default: full-full)")
    add("--ngram", type=int, choices=choices.NGRAMS, help="of grammemes (default: 1)")
    add("--vectors", metavar="FILE", help="a word2vec file (default: navec)")
    add("--augmented", action="store_true", help="fill in the similarities of unknown words")


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    require_extra("ru", "The Russian classifier")
    args.action(args)


def _classifier(args: argparse.Namespace, **more: Any) -> Any:
    given = {name: value for name in SETTINGS if (value := getattr(args, name, None))}
    return VerbClassifier(**{"features": args.features} | given | more)


def train(args: argparse.Namespace) -> None:
    """Train on a whole table, and store the model as JSON."""
    check_output(args.output, False, [args.table])
    uses, labels = zip(*read_labelled(args.table), strict=True)
    classifier = _classifier(args).fit(uses, labels)
    classifier.save(args.output)
    print(f"{args.output}: trained on {len(uses):,} sentences of {len(classifier.verbs_)} verbs")


def evaluate(args: argparse.Namespace) -> None:
    """Print the accuracy over 5 folds, beside the published one."""
    published, examples = Published(args.published), read_labelled(args.table)
    found = {
        model: accuracies(_classifier(args, features=model), examples, args.seed)
        for model in args.features or MODELS
    }
    cells = [
        (row, model, own[row], published.accuracy(row, model))
        for row in next(iter(found.values()))
        for model, own in found.items()
    ]
    if args.csv:
        print_table(cells, ["verb", "features", "accuracy", "published"], as_csv=True)
        return
    rows: dict[str, list[str]] = {}
    for row, _, ours, theirs in cells:
        rows.setdefault(row, [row]).append(f"{ours:.3f}" + (f" ({theirs:.3g})" if theirs else ""))
    print("In brackets: as published, for the paper's corpus and settings.\n")
    print_table(list(rows.values()), ["verb", *found])


def windows(args: argparse.Namespace) -> None:
    """Print and draw the accuracy over 5 folds for each window."""
    check_output(args.output, args.overwrite, [args.table])
    if args.output:
        require_extra("plots", "Plotting")
    examples, verbs = read_labelled(args.table), list(map(head_verb, args.verbs))
    if unknown := set(verbs) - {example.use.verb for example in examples}:
        raise DeepMetError(f"{args.table} has no sentence for {min(unknown)}")
    found = {
        size: accuracies(_classifier(args, window=size), examples, args.seed, unseen=False)
        for size in choices.WINDOWS
    }
    rows = [[row, *(own[row] for own in found.values())] for row in found["sentence"]]
    print_table(rows, ["verb", *found], args.csv)
    if args.output:
        save_figure(window_figure(found, [TOGETHER, MEAN, *verbs]), args.output)


def predict(args: argparse.Namespace) -> None:
    """Classify each row of a table or, in texts, each use of the model's verbs."""
    classifier = VerbClassifier.load(args.model)
    found = read_uses(args.path, classifier.verbs_)
    margins = classifier.decision_function([use for use, _ in found])
    rows = []
    for (use, sentence), margin in zip(found, margins.tolist(), strict=True):
        rows.append([use.tokens[use.position], int(margin > 0), margin, sentence])
        if args.explain:
            reasons = classifier.explain(use)[: args.explain]
            rows[-1].append("; ".join(f"{r.item} {r.effect:+.2f}" for r in reasons))
    header = ["verb", "metaphor", "margin", "sentence", *["reasons"] * bool(args.explain)]
    print_table(rows, header, args.csv)
