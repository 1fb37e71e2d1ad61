"""The `context` stage."""

from collections.abc import Generator, Iterable
from contextlib import nullcontext
from pathlib import Path

from revtools.contexts.kinds import LLM_KINDS, LOCAL_KINDS, parse_kinds
from revtools.contexts.local import LocalContexts
from revtools.errors import UsageError
from revtools.labels import Labels
from revtools.models.devices import Device, choose_device
from revtools.records import Record, cleared, has_run, note, require_alignment, require_purposes, resolve, side_of
from revtools.streams import run_filter


def context(
    records: Iterable[Record],
    *,
    kinds: Iterable[str] | None = None,
    labels: Labels | None = None,
    llm: str | None = None,
    base_url: str | None = None,
    seed: int = 0,
    concurrency: int = 4,
    timeout: float = 120,
    cache: Path | str | None = None,
    device: Device = "cpu",
) -> Generator[Record, None, None]:
    """Give each content revision its contexts; every revision, if there are no purposes to go on yet.

    Essays leave the machine only if `llm` names a model. Closing the generator cancels its requests.
    """
    wanted = parse_kinds("--kind", kinds) or list(LOCAL_KINDS)
    asked = [kind for kind in wanted if kind in LLM_KINDS]
    if asked and not llm:
        raise UsageError(f"{asked[0]} sends the essays to a language model. To allow that, name one with --llm.")
    if llm and not asked:
        raise UsageError(f"--llm needs a --kind that uses it: {', '.join(LLM_KINDS)}.")
    device = choose_device(device)
    summariser = None
    if llm:
        from revtools.contexts.llm import Summariser

        summariser = Summariser(
            llm, base_url=base_url, seed=seed, cache=cache, concurrency=concurrency, timeout=timeout
        )

    def step(record: Record) -> Record:
        require_alignment(record)
        every = labels is None and not has_run(record, "label")
        if not every:
            require_purposes(record, labels)
        result, local = cleared(record, "context"), LocalContexts(record, device)
        pairs = zip(result["revisions"], resolve(record, labels), strict=True)
        served = [(each, record[side_of(each)]) for each, known in pairs if every or known.get("type") == "content"]
        written = summariser.summaries((draft, kind) for _, draft in served for kind in asked) if summariser else {}
        for revision, draft in served:
            revision["context"] = {
                kind: written[draft, kind] if kind in asked else local.text(revision, kind) for kind in wanted
            }
        note(result, "context", kinds=wanted, llm=llm, seed=seed if llm else None)
        return result

    def run() -> Generator[Record, None, None]:
        with summariser or nullcontext():
            yield from run_filter("context", records, step, workers=concurrency if llm else 1)

    return run()
