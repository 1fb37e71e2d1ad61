"""Records from a corpus that brings its own alignment and labels."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Literal, get_args

from revtools.alignment.align import align
from revtools.corpora.argrewrite import read_argrewrite
from revtools.corpora.edit_table import read_edit_table
from revtools.corpora.filled_sheet import read_sheet
from revtools.corpora.marked_up import read_corpus
from revtools.corpora.predictions import read_predictions
from revtools.corpora.rer_college import read_rer_college
from revtools.corpora.review_file import read_review
from revtools.corpora.sefora import read_sefora
from revtools.errors import UsageError, log, require_choice
from revtools.readers.files import File, file_at, require_path
from revtools.readers.jsonl import read_records
from revtools.records import Frame, Record, Records, note
from revtools.streams import as_stream, with_named_index

CorpusFormat = Literal["argrewrite", "rer-college", "sefora", "corpus", "table", "sheet", "review", "predictions"]
Labeller = Literal["human", "model"]


def import_(
    format: CorpusFormat,
    path: Path | str | Records,
    *,
    rer: Path | str | None = None,
    onto: Records | Path | str | None = None,
    gold: bool = False,
    tags: Iterable[str] | str | None = None,
    columns: Mapping[str, str] | Iterable[str] | None = None,
    labelled_by: Labeller | None = None,
    unused: Callable[[str], None] = log.warning,
) -> Iterator[Record]:
    """Aligned records with `gold`. `rer` names a table of codes to join to ArgRewrite.

    A sheet's labels, or a review's corrections, go `onto` the records that they came from, and `unused` is told of
    any that cannot. With `gold`, the corrections become gold as well. A table gives `tags`, and `columns` maps our
    names to its headings. `labelled_by` says who made the labels of a table, a sheet or `rer`. For
    `predictions`, `path` may be the records themselves, and for `table` a DataFrame, whose first row is row 2.
    """
    require_choice("the format", format, get_args(CorpusFormat))
    if format == "predictions":
        if onto is not None or rer or gold or tags or columns or labelled_by:
            raise UsageError("`predictions` takes only the records, and -o. Leave the other options out.")
        return read_predictions(_records(path))
    if isinstance(path, Path | str):
        require_path(Path(path))
    elif not (format == "table" and isinstance(path, Frame)):
        raise UsageError(f"`{format}` is read from a path. Only `predictions` takes records.")
    if rer:
        require_path(Path(rer))
    if rer and format != "argrewrite":
        raise UsageError("--rer joins codes to argrewrite only. Leave it out.")
    if (format in ("sheet", "review")) != (onto is not None):
        raise UsageError("--onto goes with `sheet` and `review`, which need it: name the records that they came from.")
    if gold and format != "review":
        raise UsageError("--gold goes with `review` only. Leave it out.")
    if (tags or columns) and format != "table":
        raise UsageError("--tag and --column go with `table` only. Leave them out.")
    require_choice("--labelled-by", labelled_by, get_args(Labeller))
    if labelled_by and not (rer or format in ("table", "sheet")):
        raise UsageError("--labelled-by goes with `table`, `sheet` and --rer. Leave it out.")
    if format == "table" or not isinstance(path, Path | str):
        if not labelled_by:
            log.info("figures will call the source of these labels unknown. Say it with --labelled-by human or model.")
        names = [tags] if isinstance(tags, str) else tags or ()
        records = read_edit_table(_table_file(path), names, columns or (), labelled_by or "unknown")
    elif onto is not None and format == "sheet":
        return read_sheet(Path(path), _records(onto), unused, labelled_by or "human")
    elif onto is not None:
        return read_review(Path(path), _records(onto), unused, gold)
    elif format == "argrewrite":
        records = read_argrewrite(Path(path), Path(rer) if rer else None, labelled_by or "model")
    else:
        records = {"rer-college": read_rer_college, "sefora": read_sefora, "corpus": read_corpus}[format](Path(path))
    noted = (_noted(record, format) for record in records)
    return align(noted) if format == "sefora" else noted


def _table_file(source: Path | str | Records) -> File:
    if isinstance(source, Path | str):
        return file_at(Path(source))
    # By way of CSV, so that a frame's cells and headings follow the same rules.
    data = with_named_index(source).to_csv(index=False).encode("utf-8-sig")
    return File("the DataFrame", PurePosixPath("frame.csv"), lambda: data)


def _records(source: Records | Path | str) -> Iterable[Record]:
    return read_records(source) if isinstance(source, Path | str) else as_stream(source)


def _noted(record: Record, format: str) -> Record:
    note(record, "import", format=format)
    return record
