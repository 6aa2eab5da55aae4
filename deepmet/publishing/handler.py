"""The entry point for Hugging Face Inference Endpoints. It is copied into every model repo."""

from typing import Any

from transformers import pipeline


class EndpointHandler:
    """Answers `{"inputs": text, question or list of those, "parameters": {"alpha": ...}}`."""

    def __init__(self, path: str = "") -> None:
        self.pipeline = pipeline("metaphor-detection", model=path or ".", trust_remote_code=True)  # type: ignore[call-overload]

    def __call__(self, data: dict[str, Any]) -> Any:
        if not isinstance(data.get("inputs"), str | dict | list):
            raise ValueError('"inputs" must be a text, a {"text", "query"} object, or a list')
        return self.pipeline(data["inputs"], **data.get("parameters") or {})
