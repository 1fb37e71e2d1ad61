"""Judging with the user's own language model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypedDict

from revtools.errors import UsageError
from revtools.judges.registry import Model
from revtools.models.encoder import Encoder, bundled_encoder
from revtools.records import Records

DEFAULT_SHOTS = 16


class LlmOptions(TypedDict, total=False):
    """What `label`, `predict` and `check` take to judge with a language model. None stands for the default."""

    llm: str | None
    base_url: str | None
    examples: Records | Path | str | None
    shots: int | None
    instructions: Path | str | None
    seed: int | None
    concurrency: int | None
    timeout: float | None
    cache: Path | str | None
    dry_run: bool | None


def llm_judges(
    stage: Literal["label", "predict", "check"], options: LlmOptions, encoder: Encoder | None, *models: Model | None
) -> Sequence[Model | None]:
    """A judge in place of each of the command's models or, without `llm`, those models as they are."""
    if unknown := options.keys() - LlmOptions.__annotations__.keys():
        raise TypeError(f"{stage}() got an unexpected keyword argument {min(unknown)!r}")
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    if not given:
        return models
    if "llm" not in given:
        name = next(iter(given)).replace("_", "-")
        raise UsageError(f"--{name} is for judging with a language model. Name one with --llm, or leave it out.")
    if any(models):
        raise UsageError("--llm and a saved model cannot both be the judge. Leave one of them out.")
    from revtools.judges.llm.opening import open_judges  # Others need not pay for its imports.

    return open_judges(stage, encoder or bundled_encoder("cpu"), **given)  # type: ignore[arg-type]
