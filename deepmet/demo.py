"""A page for trying a model: highlighted text, an α slider, a file upload and a table."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import gradio as gr

from deepmet.analysis import Analysis
from deepmet.detector import Detector
from deepmet.errors import DeepMetError
from deepmet.formats.csv_table import write_rows
from deepmet.inputs.documents import KINDS
from deepmet.inputs.text import decode
from deepmet.samples import PASSAGES
from pipeline_deepmet import is_metaphor

MOST_CHARACTERS = 200_000
COLUMNS = ["word", "sentence", "start", "end", "pos", "score", "metaphor"]


def at_alpha(analysis: Analysis, alpha: float) -> Analysis:
    """The same scores with other verdicts, so that the slider needs no pass of the model."""
    words = [
        replace(word, metaphor=word.score is not None and is_metaphor(word.score, alpha))
        for word in analysis.words
    ]
    return replace(analysis, words=words)


def pieces(analysis: Analysis) -> list[tuple[str, str | None]]:
    """The text in runs, each metaphor with its label."""
    return [(text, "metaphor" if marked else None) for text, marked in analysis.runs() if text]


def table(analysis: Analysis) -> list[list[Any]]:
    """A row for each word."""
    return [
        [w.text, w.sentence, w.start, w.end, w.pos, w.score, w.metaphor] for w in analysis.words
    ]


def build(detector: Detector) -> gr.Blocks:
    """The page. Uploads and downloads are deleted after an hour, and when it closes."""

    def tag(text: str) -> Analysis:
        if len(text) > MOST_CHARACTERS:
            raise gr.Error(
                f"The demo takes up to {MOST_CHARACTERS:,} characters. Use deepmet tag for more.",
                print_exception=False,
            )
        return detector(text)

    def read(data: bytes) -> str:
        try:
            return decode(data, "The file")
        except DeepMetError as error:
            raise gr.Error(str(error), print_exception=False) from error

    def show(analysis: Analysis | None, alpha: float) -> tuple[Any, ...]:
        if analysis is None:
            return (gr.skip(),) * 4
        analysis = at_alpha(analysis, alpha)
        rows = table(analysis)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "words.csv")
            with file.open("wb") as stream:
                write_rows([COLUMNS, *rows], stream)
            kept = download.move_resource_to_block_cache(file)
        count = f"Marked: {len(analysis.metaphors):,} of {len(rows):,} words"
        holding = len(analysis.verbal_metaphor_sentences)
        count += f". With a verbal metaphor: {holding:,} of {len(analysis.sentences):,} sentences"
        return pieces(analysis), count, rows, gr.DownloadButton(value=kept, interactive=True)

    with gr.Blocks(title="DeepMet", analytics_enabled=False, delete_cache=(600, 3600)) as page:
        gr.Markdown("# DeepMet\nFind the words that are used metaphorically.")
        scored = gr.State()
        with gr.Row():
            with gr.Column():
                text = gr.Textbox(
                    PASSAGES.get(detector.source.config.language),
                    label="Text",
                    lines=5,
                    max_lines=12,
                )
                with gr.Row():
                    upload = gr.UploadButton(
                        "Upload a text file", type="binary", file_types=[*KINDS["text"]]
                    )
                    find = gr.Button("Find metaphors", variant="primary")
                hint = "The lowest score that counts as metaphor. Lower marks more words."
                alpha = gr.Slider(0, 1, detector.alpha, step=0.01, label="α", info=hint)
            with gr.Column():
                marked = gr.HighlightedText(
                    label="Metaphors", color_map={"metaphor": "orange"}, elem_id="marked"
                )
                count = gr.Markdown()
                download = gr.DownloadButton("Download the table", interactive=False)
        words = gr.Dataframe(headers=COLUMNS, label="Words", interactive=False, max_height=320)

        results = [marked, count, words, download]
        find.click(tag, text, scored).success(show, [scored, alpha], results)
        uploaded = upload.upload(read, upload, text).success(tag, text, scored)
        uploaded.success(show, [scored, alpha], results)
        alpha.change(show, [scored, alpha], results, trigger_mode="always_last")
    return page


def launch(detector: Detector, host: str | None = None, port: int | None = None) -> None:
    """Serve the page until interrupted. Without a host, Gradio's setting or else loopback."""
    # The default theme would have the browser fetch its fonts from Google.
    theme = gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"])
    build(detector).launch(
        server_name=host,
        server_port=port,
        share=False,
        max_file_size=4 * MOST_CHARACTERS,
        theme=theme,
        footer_links=[],
        ssr_mode=False,
    )
