"""Drafts that only a name joins, and whose texts say that they are two people's."""

from collections.abc import Iterable, Iterator

from revtools.errors import RevtoolsError, log
from revtools.records import Record, draft_numbers
from revtools.text.overlap import have_much_in_common


def without_strangers(pairs: Iterable[tuple[Record, bool]], trust_names: bool, if_none: str) -> Iterator[Record]:
    """Each pair comes with whether an id vouches for it, and a writer's pairs come in order."""
    kept: Record = {}
    tag = ""
    for record, vouched in pairs:
        writer, numbers = record.get("writer"), draft_numbers(record) or (1, 2)
        tag = tag if writer == kept.get("writer") else ""
        if vouched or trust_names or "error" in record or have_much_in_common(record["old"], record["new"]):
            kept = record
            yield record | {"writer": f"{writer}{tag}"} if tag else record
            continue
        files = f" ({record['old_file']} and {record['new_file']})" if "old_file" in record else ""
        log.warning(
            f"{writer} is left out: drafts {numbers[0]} and {numbers[1]}{files} have little in common, and only a "
            "name joins them. If they are one student's, pass --trust-names."
        )
        # The drafts that follow may be the other student's, and must not share a page with those before.
        tag = f" (from draft {numbers[1]})" if writer == kept.get("writer") else ""
    if not kept:
        raise RevtoolsError(if_none)
