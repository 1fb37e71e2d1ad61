"""`rev roles`: each pair's mix of editor roles."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from revtools.errors import log
from revtools.labels import Labels, require_options
from revtools.records import Record, cleared, fingerprints, note
from revtools.roles.model import RoleModel, load_model
from revtools.roles.topics import infer
from revtools.roles.vocabulary import history, source_of_words
from revtools.streams import naming_stray_gold, run_filter

FEW_REVISIONS = 5
"""Reports flag a mix that rests on fewer revisions than this. `provenance.roles.revisions` holds the number."""

_DIGITS = 4


def roles(
    records: Iterable[Record], *, model: Path | str | None = None, labels: Labels | None = None
) -> Iterator[Record]:
    """Give each pair `roles`, shares that sum to 1. An excerpt, or a pair with no labelled revision, gets none."""
    require_options(labels)
    loaded = load_model(model)
    if loaded.supported is False:
        log.warning(
            "the corpus that this model was fitted on supported no roles. Do not read them as kinds of writers."
        )
    return naming_stray_gold(run_filter("roles", records, partial(with_roles, model=loaded, labels=labels)), labels)


def with_roles(record: Record, model: RoleModel, labels: Labels | None) -> Record:
    counts = history(record, labels, model.vocabulary).counts
    record = cleared(record, "roles")
    if counts.any():
        shares = infer(counts[None], model.topics, model.smoothing)[0].round(_DIGITS)
        shares[shares.argmax()] += 1 - shares.sum()
        record["roles"] = dict(zip(model.roles, shares.round(_DIGITS).tolist(), strict=True))
    note(
        record,
        "roles",
        model=model.name,
        labels=source_of_words(record, labels, model.vocabulary),
        vocabulary=model.vocabulary if model.vocabulary != "paper" else None,
        revisions=int(counts.sum()),
        trained_on=not model.drafts.isdisjoint(fingerprints(record)) or None,
    )
    return record
