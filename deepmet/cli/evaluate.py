"""Score a model on a labelled corpus."""

import argparse
import json
from pathlib import Path

from deepmet.cli.shared import add_model_arguments, load_detector
from deepmet.files import check_free
lazy from deepmet.corpora.store import Corpus
lazy from deepmet.evaluation import report
lazy from deepmet.evaluation.scoring import save_answers, save_scores, score_triples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="a folder that preprocess.py wrote")
    add("--split", help="default: test, or the corpus's only split")
    add(
        "--context",
        choices=["corpus", "raw", "alone"],
        default="corpus",
        help="read the corpus's own words and sentences (default), each document as raw text, "
        "or each sentence alone",
    )
    add("--format", choices=["text", "json"], default="text")
    add("--errors", type=int, default=0, metavar="N", help="list the N most confident errors")
    add("--answers", type=Path, metavar="DIR", help="write the shared task's answer files here")
    add("--scores", type=Path, metavar="FILE", help="write each target's score to this CSV file")
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    for place in filter(None, (args.answers, args.scores)):
        check_free(place)
    corpus = Corpus.load(args.corpus)
    split = args.split or corpus.split_to_score()
    triples = corpus.triples(split)
    if args.model is None:
        args.lang = args.lang or corpus.info.language
    detector = load_detector(args)
    scored = score_triples(detector.pipeline, triples, args.context)
    summary = {
        "corpus": corpus.info.name,
        "split": split,
        "context": args.context,
        "alpha": detector.alpha,
        "model": str(detector.provenance()),
        "results": report.breakdown(scored, detector.alpha, required=not args.answers),
        "errors": report.confident_errors(scored, detector.alpha, args.errors),
    }
    if args.answers:
        save_answers(scored, detector.alpha, args.answers)
    if args.scores:
        save_scores(scored, args.scores)
    print(json.dumps(summary, indent=2) if args.format == "json" else report.as_text(summary))
