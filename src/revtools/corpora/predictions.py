"""A run's predictions as gold, for a cheaper model to learn from."""

from collections.abc import Iterable, Iterator

from revtools.corpora.human_gold import with_human_gold
from revtools.errors import RecordError, log
from revtools.records import Record, Revision, cleared, has_run, label_stages, note, note_of, require_alignment
from revtools.streams import run_filter


def read_predictions(records: Iterable[Record]) -> Iterator[Record]:
    """The predictions leave the record, or `eval` would score them against themselves."""
    replaced = 0

    def as_gold(record: Record) -> Record:
        nonlocal replaced
        require_alignment(record)
        stages = [each for each in label_stages(record) if has_run(record, each)]
        if not stages:
            raise RecordError("the record has no predictions. Run `rev label` or `rev predict` first.")
        given = [entry for entry in map(_labels, record["revisions"]) if len(entry) > 2]
        result, dropped = with_human_gold(record, given, "model")
        replaced += dropped
        for stage in stages:
            result = cleared(result, stage)
        models = {stage: note_of(record, stage).get("model") for stage in stages}
        note(result, "import", format="predictions", models=models)
        return result

    yield from run_filter("import", records, as_gold)
    if replaced:
        log.warning(f"the predictions replaced {replaced:,} earlier gold labels. Keep the input, which still has them.")


def _labels(revision: Revision) -> Revision:
    fields = ("old_index", "new_index", "purpose", "rer", "quality", "verdict", "reason", "tags")
    # A code gives the quality under any scheme, and being unsure is no label.
    unwanted = ["quality"] * ("rer" in revision) + ["verdict"] * (revision.get("verdict") == "unsure")
    return {field: revision[field] for field in fields if field in revision and field not in unwanted}
