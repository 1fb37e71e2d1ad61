"""The `predict` stage."""

from collections.abc import Generator, Iterable
from typing import Unpack

from revtools.contexts.pair import Pair, Step, run_steps
from revtools.judges.bundled.stages import VerdictJudge
from revtools.judges.label import not_english
from revtools.judges.llm import LlmOptions, llm_judges
from revtools.judges.recipe import Judge, Judgement
from revtools.judges.registry import Model, open_judge
from revtools.labels import Labels, Scheme, require_options
from revtools.models.devices import Device, choose_device
from revtools.models.encoder import Encoder, bundled_encoder
from revtools.records import Record, cleared, has_run, label_source, note, require_purposes, resolve


def predict(
    records: Iterable[Record],
    *,
    model: Model | None = None,
    scheme: Scheme | None = None,
    labels: Labels | None = None,
    device: Device = "auto",
    encoder: Encoder | None = None,
    explain: bool = False,
    **llm: Unpack[LlmOptions],
) -> Generator[Record, None, None]:
    """Give each revision a `verdict` and its `reason`, and evidence and reasoning the paper's `quality` too."""
    (model,) = llm_judges("predict", llm, encoder, model)
    device = choose_device(device)
    encoder = encoder or bundled_encoder(device)
    judge = open_judge(model or VerdictJudge(device), encoder, device, ["quality", "rer"])
    return run_steps(records, [predict_step(judge.explaining() if explain else judge, scheme, labels)], encoder)


def predict_step(judge: Judge, scheme: Scheme | None = None, labels: Labels | None = None) -> Step:
    require_options(scheme=scheme)
    judge.require_scheme(scheme)

    def apply(record: Record, pair: Pair) -> Record:
        require_purposes(record, labels)
        result = cleared(record, "predict")
        if judge.reads(pair):
            judgement = judge.judge(pair, resolve(record, labels), scheme)
        else:  # `label` has said why, if it ran.
            judgement = Judgement({}, {}) if has_run(record, "label") else not_english(record)
        judgement.write(result)
        note(result, "predict", **judgement.provenance, purposes=label_source(record, "label", labels))
        if any("quality" in each and "verdict" not in each for each in result["revisions"]):  # A model of `train`.
            for revision, resolved in zip(result["revisions"], resolve(result, "predicted"), strict=True):
                revision |= {field: resolved[field] for field in ("verdict", "reason") if field in resolved}
        return result

    return Step("predict", apply, judge.workers, judge.resources)
