"""Tag a corpus of any size: in parts that stream, that survive a kill, and that processes share."""

import hashlib
import json
import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from pathlib import Path
from threading import RLock
from typing import Any, BinaryIO

from tqdm import tqdm
lazy from accelerate import PartialState

from deepmet.analysis import Analysis, Document, Word
from deepmet.errors import DeepMetError
from deepmet.files import staged
from deepmet.formats import json_lines, write_to
from deepmet.inputs.documents import from_json
lazy from deepmet.detector import Detector, request_for
lazy from pipeline_deepmet import Request, groups
lazy from processing_deepmet import passage_starts


class Spool:
    """Documents in a nameless temporary file: every fault shows first, and memory stays flat."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.file = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115
        self.characters = 0
        for document in documents:
            self.file.write(json.dumps(vars(document)) + "\n")
            self.characters += len(document.text)

    def __iter__(self) -> Iterator[Document]:
        self.file.seek(0)
        return map(from_json, map(json.loads, self.file))


@dataclass(frozen=True)
class Part:
    """A request, and where its text starts in which document."""

    number: int
    document: Document
    start: int
    request: Any

    @property
    def text(self) -> str:
        """The part's own text."""
        return str(self.request.text)


class Job:
    """One run of `deepmet tag`. With an output file, finished parts wait in a folder beside it."""

    def __init__(self, detector: Detector, documents: Spool, output: Path | None) -> None:
        self.detector, self.documents, self.output = detector, documents, output
        self.model = detector.provenance()
        self.journal = output and output.resolve().with_name(f".{output.resolve().name}.parts")

    def run(self, form: str, standard_output: BinaryIO) -> None:
        """Tag everything, and write it in a format."""
        if int(os.environ.get("WORLD_SIZE", 1)) > 1 and not self._do_share():
            return
        if self.output is None or self.journal is None:
            self._write(form, standard_output)
            return
        try:
            with staged(self.output, self.journal) as draft, draft.open("wb") as stream:
                self._write(form, stream)
        except BaseException:
            if self.journal.is_dir() and not any(self.journal.iterdir()):
                self.journal.rmdir()
            raise
        shutil.rmtree(self.journal)

    def _do_share(self) -> bool:
        """Tag this process's share of the parts. Return whether it goes on to write the output."""
        if self.journal is None:
            raise DeepMetError("several processes need -o FILE, in a place that they all reach")
        state = PartialState(cpu=self.detector.pipeline.device.type == "cpu")
        groups = self._groups(state.is_main_process)
        own = islice(groups, state.process_index, None, state.num_processes)
        deque(self.detector.pipeline.overlapped(self._answer, own), maxlen=0)
        state.wait_for_everyone()
        state.destroy_process_group()
        return bool(state.is_main_process)

    def _write(self, form: str, stream: BinaryIO) -> None:
        if form == "jsonl":
            for document, parts in self._tagged():
                json_lines.write_line(document, self.model, parts, stream)
        else:
            analyses = (
                Analysis.of(document, [word for part in parts for word in part], self.model)
                for document, parts in self._tagged()
            )
            write_to(stream, analyses, form)

    def _tagged(self) -> Iterator[tuple[Document, Iterator[list[Word]]]]:
        """Each document, with its words in parts that must be taken before the next document."""
        unscored = 0

        def words(answers: Iterable[tuple[Part, list[Any]]]) -> Iterator[list[Word]]:
            nonlocal unscored
            before = 0
            for part, verdicts in answers:
                at = part.start
                found = [
                    Word(w, at + a, at + b, before + n, *rest) for w, a, b, n, *rest in verdicts
                ]
                before = found[-1].sentence + 1 if found else before
                unscored += sum(word.score is None for word in found)
                yield found

        answered = self.detector.pipeline.overlapped(self._answer, self._groups(True))
        pairs = (pair for group, verdicts in answered for pair in zip(group, verdicts, strict=True))
        for (_, document), answers in groupby(
            pairs, lambda pair: (pair[0].number, pair[0].document)
        ):
            yield document, words(answers)
        self.detector.pipeline.report_unscored(unscored)

    def _groups(self, show_progress: bool) -> Iterator[list[Part]]:
        """The same groups whatever the number of processes, and so the same batches and scores."""
        # The bar shows only in a terminal, and only once a run has lasted a few seconds.
        look: dict[str, Any] = {"unit": "char", "unit_scale": True, "delay": 3, "leave": False}
        # tqdm's own lock starts a helper process, which warns of a leak after a kill.
        tqdm.set_lock(RLock())
        with tqdm(
            total=self.documents.characters, disable=not show_progress or None, **look
        ) as bar:
            for group in groups(self._parts()):
                yield group
                bar.update(sum(len(part.text) for part in group))

    def _parts(self) -> Iterator[Part]:
        for number, document in enumerate(self.documents):
            if document.tokens is not None:
                yield Part(number, document, 0, request_for(document))
                continue
            for start, end in pairwise([*passage_starts(document.text), len(document.text)]):
                yield Part(number, document, start, Request(document.text[start:end]))

    def _answer(self, group: list[Part]) -> list[list[Any]]:
        requests = [part.request for part in group]
        if self.journal is None:
            return self.detector.pipeline.answer(requests)
        # Named by the model and the text, so that a part of another run can never be read.
        key = hashlib.sha256(ascii([self.model, requests]).encode()).hexdigest()
        file = self.journal / f"{key[:24]}.json"
        try:
            return list(json.loads(file.read_bytes()))
        except FileNotFoundError, ValueError:
            verdicts = self.detector.pipeline.answer(requests)
        with staged(file) as draft:
            draft.write_text(json.dumps(verdicts), encoding="ascii")
        return verdicts
