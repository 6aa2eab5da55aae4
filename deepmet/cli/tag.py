"""Mark the metaphors in texts."""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path

from deepmet.cli.shared import add_model_arguments, load_detector
from deepmet.errors import DeepMetError

FORMATS = {".txt": "text", ".jsonl": "jsonl"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the options."""
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a text or JSON Lines file, a folder, or -")
    add("--format", choices=FORMATS.values(), help="default: by the extension of -o, or text")
    add("-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output")
    add("--overwrite", action="store_true", help="replace the output file if it exists")
    add("--input-format", choices=["text", "jsonl"], help="default: by each file's extension")
    add("--text-column", default="text", metavar="C", help="the JSON key that holds the text")
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Run the subcommand."""
    from deepmet.documents import input_files, read_documents
    from deepmet.files import check_free, staged
    from deepmet.writers import write_highlighted, write_json_lines

    files, output = input_files(args.paths), args.output
    form = args.format or (FORMATS.get(output.suffix.lower()) if output else "text")
    if form is None:
        raise DeepMetError(f"{output} must end in {' or '.join(FORMATS)}, or come with --format")
    if output and output.exists():
        if any(file.exists() and file.samefile(output) for file in files):
            raise DeepMetError(f"{output} is also an input, and is never overwritten")
        if not output.is_file():
            raise DeepMetError(f"{output} is no plain file: give -o the name of one")
        check_free(output, args.overwrite)
    documents = read_documents(files, args.text_column, args.input_format)

    with ExitStack() as stack:
        stream = sys.stdout
        if output:
            draft = stack.enter_context(staged(output))
            stream = stack.enter_context(
                draft.open("w", encoding="utf-8", errors="backslashreplace")
            )
        analyses = load_detector(args).pipe(document.text for document in documents)
        tagged = zip(documents, analyses, strict=True)
        if form == "jsonl":
            write_json_lines(tagged, stream)
        else:
            write_highlighted(tagged, stream, headings=len(documents) > 1)
