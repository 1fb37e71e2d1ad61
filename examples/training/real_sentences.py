"""ArgRewrite's last drafts with the model-labelled parts and codes of argrewrite-sentences.txt."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from revtools.records import Record


def label_lines(name: str) -> dict[str, list[tuple[str, str]]]:
    """From a file with a line a pair, like `its-id 0=claim 1=evidence:relevant`: each label and its code, or ""."""
    lines = map(str.split, Path(__file__).with_name(name).read_text().splitlines())
    return {pair: [entry.partition("=")[2].partition(":")[::2] for entry in entries] for pair, *entries in lines}


def labelled(records: Iterable[Record]) -> Iterator[tuple[Record, list[str], list[str]]]:
    """Each record that has labels, with the part and the code of each sentence of its new draft."""
    lines = label_lines("argrewrite-sentences.txt")
    for record in records:
        if labels := lines.get(record["id"]):
            yield record, [part for part, _ in labels], [code for _, code in labels]
