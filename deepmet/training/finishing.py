"""Turn trained weights into repos with results and cards, and push them. It can be repeated."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from deepmet.backends import pipeline_for
from deepmet.errors import DeepMetError, notify
from deepmet.evaluation.results import track_results
from deepmet.evaluation.scoring import load_scores, score_triples
from deepmet.models.adapters import Adapter
from deepmet.models.averaging import mean_adapter, mean_model
from deepmet.models.encoders import quietly
from deepmet.models.loading import ModelSource
from deepmet.models.record import RECORD_FILE, Record, Result
from deepmet.publishing.card import make_card, write_card
from deepmet.publishing.hub import Hub
from deepmet.publishing.repo import describe
from deepmet.training.run import Run
from deepmet.training.run_folder import fold_name, merged_name
from modeling_deepmet import DeepMetEnsemble


class Finisher:
    """The main process's work after each model, and at the end of a run."""

    def __init__(self, run: Run, folds: list[int]) -> None:
        self.run, self.folder, args = run, run.folder, run.args
        self.finished: set[str] = set()
        self.hub: Hub | None = None
        self.commits: dict[str, str] = {}
        self.failures: list[str] = []
        if args.do_predict:
            run.corpus.triples("test")
        if args.push_to_hub:
            name = args.hub_model_id or self.folder.path.resolve().name
            self.hub = Hub(name, args.hub_token, args.hub_private_repo is not False)
            planned = [*map(fold_name, folds), *[merged_name(folds)] * run.data.merge_folds]
            self.hub.check(run.start.config.run_id, planned)

    def finish_model(self, name: str, main: bool = False) -> None:
        """Complete one model's repo. The `main` model goes to the Hub under the run's own name."""
        source, tokenizer = ModelSource.find(self.folder.model(name)), self.run.start.tokenizer
        model, record = source.load(), source.record()
        repo = self.hub.repo(None if main else name) if self.hub else None
        self._report(name, model, record)
        describe(self.folder.model(name), model, tokenizer, record, repo)
        if (adapter := self.folder.adapter(name)).exists():
            record.save(adapter)
            card = make_card(
                pipeline_for(ModelSource.find(adapter).load(), tokenizer),
                record,
                None,
                bundled=True,
            )
            write_card(adapter, card)
        self.finished.add(name)
        if repo:
            self._push(name, self.folder.model(name), repo)

    def finish_ensemble(self) -> None:
        """Make the run's folder the ensemble of all its finished folds, and merge them if asked."""
        run, numbers = self.run, self.folder.finished_folds()
        names = list(map(fold_name, numbers))
        # Another command may have trained other folds into this folder meanwhile.
        for name in sorted(set(names) - self.finished):
            self.finish_model(name)
        corpus = run.corpus.info.name
        scored = pd.concat(load_scores(self.folder.out_of_fold(name)) for name in names)
        config = run.start.config
        config.alpha = threshold = run.threshold(scored)
        if run.balance:
            folds = (ModelSource.find(self.folder.model(name)) for name in names)
            config.alpha = statistics.median_low(fold.config.alpha for fold in folds)
        config.use_neighbours &= run.mixture.shows_neighbours
        config.folds = [{"subfolder": name} for name in names]
        with quietly():
            ensemble = DeepMetEnsemble.from_pretrained(self.folder.path, config=config)

        record = run.record(f"The ensemble of {len(names)} of {run.data.num_folds} folds.")
        record.results = track_results(scored, threshold, corpus, "out-of-fold")
        if run.data.cross_test:
            record.results += self._cross_test(names)
        if (self.folder.path / RECORD_FILE).exists():
            before = Record.load(self.folder.path / RECORD_FILE)
            if before.summary == record.summary:
                record.results += [result for result in before.results if result.split == "test"]
        self._report("ensemble", ensemble, record)
        describe(self.folder.path, ensemble, run.start.tokenizer, record)
        # An ensemble on the Hub never lacks a fold.
        if self.hub and not self.failures:
            places = [
                {"repo": self.hub.repo(name), "revision": self.commits[name]} for name in names
            ]
            with tempfile.TemporaryDirectory() as draft:
                describe(Path(draft), ensemble, run.start.tokenizer, record, self.hub.name, places)
                self._push("ensemble", Path(draft), self.hub.name)
        if run.data.merge_folds:
            name = merged_name(numbers)
            if not self.folder.model(name).exists():
                self._merge(ensemble, names, name)
            self.finish_model(name)

    def raise_failures(self) -> None:
        """End a run whose training is done, but whose pushes are not."""
        if self.failures:
            raise DeepMetError(
                f"{self.failures[0]}. Everything is saved in {self.folder.path}: "
                "run the same command again to push it without training"
            )

    def _merge(self, ensemble: Any, folds: list[str], name: str) -> None:
        """Every labelled word trained some fold, so the merged model takes the ensemble's α."""
        merged = mean_model(ensemble.folds)
        merged.config.alpha = ensemble.config.alpha
        record = self.run.record(f"One model, the mean of the weights of {len(folds)} folds.")
        adapters = list(map(self.folder.adapter, folds))
        if all(adapter.exists() for adapter in adapters):
            adapter = mean_adapter(list(map(Adapter.load, adapters)))
            self.run.save_adapter(name, adapter, merged.config, record)
        self.run.save(name, merged, record)

    def _cross_test(self, names: list[str]) -> list[Result]:
        """Pool the folds' tests, each word judged at the threshold of the fold that scored it."""
        alphas = [self.run.threshold(load_scores(self.folder.out_of_fold(name))) for name in names]
        tests = [load_scores(self.folder.cross_test(name)) for name in names]
        scored = pd.concat(test.assign(alpha=a) for test, a in zip(tests, alphas, strict=True))
        return track_results(scored, None, self.run.corpus.info.name, "cross-test")

    def _report(self, name: str, model: Any, record: Record) -> None:
        run = self.run
        if run.args.do_predict and all(result.split != "test" for result in record.results):
            scored = score_triples(
                pipeline_for(model, run.start.tokenizer), run.corpus.triples("test")
            )
            alpha = run.balance.threshold if run.balance else model.config.alpha
            record.results += track_results(scored, alpha, run.corpus.info.name, "test")
        for result in record.results:
            print(f"{name}: {result}", flush=True)

    def _push(self, name: str, folder: Path, repo: str) -> None:
        assert self.hub is not None
        try:
            self.commits[name] = self.hub.push(folder, repo)
        except DeepMetError as error:
            notify(f"Not pushed yet: {error}")
            self.failures.append(str(error))
