"""Push a run's repos to the Hub, without exposing or replacing anything unasked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

from deepmet.errors import DeepMetError, first_line, notify
from deepmet.files import read_json


@contextmanager
def hub_errors(action: str) -> Iterator[None]:
    """Say what failed. The Hub client lets its HTTP library's errors through."""
    try:
        yield
    except DeepMetError:
        raise
    except Exception as error:
        raise DeepMetError(f"cannot {action}: {first_line(error)}") from error


class Hub:
    """The repo `name` for a run's result, and `name-fold-0` and so on for its other models."""

    def __init__(self, name: str, token: str | None, private: bool) -> None:
        self.api, self.private = HfApi(token=token), private
        with hub_errors("log in to the Hub (run `hf auth login`)"):
            user = self.api.whoami()["name"]
        self.name = name if "/" in name else f"{user}/{name}"

    def repo(self, model: str | None) -> str:
        """The id of one model's repo, or of the main one."""
        return self.name if model is None else f"{self.name}-{model}"

    def check(self, run_id: str, models: Sequence[str]) -> None:
        """Fail now if a later push would be refused, be public, or replace another model."""
        for repo in map(self.repo, [None, *models]):
            with hub_errors(f"look up {repo}"):
                if self.api.repo_exists(repo):
                    self._check_existing(repo, run_id, models)
        # Only creating a repo shows that the token may write.
        with hub_errors(f"create {self.name}"):
            self.api.create_repo(self.name, private=self.private, exist_ok=True)
            self.api.auth_check(self.name, write=True)

    def push(self, folder: Path, repo: str) -> str:
        """Upload a repo's folder in one commit, and return that commit."""
        with hub_errors(f"push {repo}"):
            self.api.create_repo(repo, private=self.private, exist_ok=True)
            commit = self.api.upload_folder(
                repo_id=repo,
                folder_path=folder,
                ignore_patterns=".*",
                commit_message="Add the model",
            )
        notify(f"Pushed {repo} at {commit.oid}")
        return str(commit.oid)

    def _check_existing(self, repo: str, run_id: str, models: Sequence[str]) -> None:
        info = self.api.model_info(repo)
        if self.private and not info.private:
            raise DeepMetError(f"{repo} is public: pass --hub_private_repo false to push to it")
        files = {file.rfilename for file in info.siblings or ()} - {".gitattributes"}
        config: dict[str, Any] = {}
        if "config.json" in files:
            config = read_json(Path(self.api.hf_hub_download(repo, "config.json")))
        if files and config.get("run_id") != run_id:
            raise DeepMetError(f"{repo} holds something else: choose another --hub_model_id")
        named = {fold.get("repo") for fold in config.get("folds", ())}
        if dropped := named - set(map(self.repo, models)):
            raise DeepMetError(
                f"{repo} names {min(map(str, dropped))}, which this run's folder lacks: "
                "copy that fold here first, or the ensemble would shrink"
            )
