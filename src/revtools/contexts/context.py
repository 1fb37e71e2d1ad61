"""The `context` stage."""

from collections.abc import Callable, Iterable, Iterator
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
    cache: Path | str | None = None,
    device: Device = "cpu",
) -> Iterator[Record]:
    """Give each content revision its contexts; every revision, if there are no purposes to go on yet."""
    wanted = parse_kinds("--kind", kinds) or list(LOCAL_KINDS)
    asked = [kind for kind in wanted if kind in LLM_KINDS]
    if asked and not llm:
        raise UsageError(f"{asked[0]} sends the essays to a language model. To allow that, name one with --llm.")
    if llm and not asked:
        raise UsageError(f"--llm needs a --kind that uses it: {', '.join(LLM_KINDS)}.")
    device = choose_device(device)

    def step(record: Record, summary: Callable[[str, str], str] | None = None) -> Record:
        require_alignment(record)
        every = labels is None and not has_run(record, "label")
        if not every:
            require_purposes(record, labels)
        result, local = cleared(record, "context"), LocalContexts(record, device)
        for revision, known in zip(result["revisions"], resolve(record, labels), strict=True):
            if every or known.get("type") == "content":
                revision["context"] = {
                    kind: summary(record[side_of(revision)], kind)
                    if summary and kind in asked
                    else local.text(revision, kind)
                    for kind in wanted
                }
        note(result, "context", kinds=wanted, llm=llm, seed=seed if llm else None)
        return result

    if not llm:
        return run_filter("context", records, step)

    from revtools.contexts.llm import Summariser

    summariser = Summariser(llm, base_url=base_url, seed=seed, cache=cache)

    def run() -> Iterator[Record]:
        try:
            yield from run_filter(
                "context", records, lambda record: step(record, summariser.summary), workers=concurrency
            )
        finally:
            summariser.close()

    return run()
