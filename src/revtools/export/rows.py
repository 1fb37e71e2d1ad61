"""Records as a table: a row a revision, a row a pair, or a sheet to fill in."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Literal, TextIO, cast, get_args

from revtools import labels as names
from revtools.atomic import whole_file
from revtools.errors import RecordError, UsageError, log, require_choice
from revtools.export import sheet as annotation
from revtools.export.destinations import require_destination
from revtools.export.source_use import source_use
from revtools.export.spreadsheets import Sheet, in_column_order, write_csv, write_xlsx
from revtools.labels import Labels, Scheme, require_options
from revtools.records import (
    REVISION_CHOICES,
    Record,
    Records,
    Revision,
    Row,
    Where,
    commented_passages,
    draft_numbers,
    field_value,
    group_of,
    has_run,
    label_source,
    require_alignment,
    require_purposes,
    resolve,
    scheme_of,
    stage_of,
    tag_names,
    unknown_field,
    uses_gold,
)
from revtools.reviews import reviewed
from revtools.schema import SIDES
from revtools.streams import error_of, naming_stray_gold, screened
from revtools.text.lines import word_count

TableFormat = Literal["csv", "xlsx"]
Per = Literal["revision", "pair"]

_OTHER_FORMATS = (".xls", ".xlsm", ".ods", ".tsv", ".json", ".jsonl", ".html", ".pdf", ".docx", ".parquet")
_WHO = ("id", "writer", "old_draft", "new_draft", "error")
_SOURCES = ("purpose_source", "quality_source", "gold_source", "scheme", "old_score", "new_score")
_LABELS = ("type", "purpose", "verdict", "reason", "quality", "rer")
_GOLD_BESIDE = {"label": ("purpose",), "predict": ("verdict", "reason", "quality", "rer")}
_ORDER = {
    "revision": (
        *_WHO, "op", "old", "new", "type", "purpose", "gold_purpose", "verdict", "gold_verdict", "reason",
        "gold_reason", "explanation", "corrected", "teacher_note", "quality", "gold_quality", "unsure", "rer",
        "gold_rer", "reverses", "source_use", "source_sentence", "body", "position", "moved", "old_index", "new_index",
        "probability_purpose", "probability_successful", *_SOURCES,
    ),
    "pair": (
        *_WHO, "old_words", "new_words", "revisions", *names.OPERATIONS, *names.TYPES, *names.PURPOSES,
        *names.VERDICTS, *names.QUALITIES, "comments", "comments_with_change", "corrected", "teacher_note", "role",
        *_SOURCES,
    ),
}  # fmt: skip
_ALWAYS = {"revision": ("id", "op", "old", "new"), "pair": ("id", "revisions")}
_SHOWN_ALREADY = ("id", "writer", "drafts", "old", "new", "old_score", "new_score", "revtools_format", "error")


def export(
    records: Records,
    output: Path | str | BinaryIO | TextIO,
    *,
    format: TableFormat | None = None,
    per: Per = "revision",
    annotate: bool = False,
    labels: Labels | None = None,
    scheme: Scheme | None = None,
    where: Iterable[str] | str | None = None,
) -> None:
    """Write a table to a file, whole or not at all, or to a stream. A bad record is a row with an `error`.

    With `annotate` it is a sheet for `import_("sheet", ...)`, which shows no labels unless `labels` asks for them.
    """
    require_choice("--per", per, get_args(Per))
    require_options(labels, scheme)
    if annotate and per == "pair":
        raise UsageError("a sheet to fill in has a row a revision. Leave out --per pair, or --annotate.")
    format = table_format(output if isinstance(output, Path | str) else None, format, annotate)
    if format == "xlsx" and isinstance(output, io.TextIOBase):
        raise UsageError("a workbook is not text. Write it to a file or a BytesIO, or ask for the format csv.")
    chosen = _chosen(records, Where(where), labels, scheme, annotate)
    with ExitStack() as stack:
        stream = stack.enter_context(whole_file(output)) if isinstance(output, Path | str) else output
        sheets = annotation.blank_sheets() if annotate else [Sheet(f"{per}s", _ALWAYS[per], _ORDER[per])]
        for sheet in sheets:
            stack.enter_context(closing(sheet))
        for record, kept in chosen:
            if annotate and not error_of(record):
                annotation.add_rows(sheets, record, kept, labels)
            else:
                for row in _rows(record, kept, per, labels, scheme):
                    sheets[0].add(row)
        write_csv(sheets[0], stream) if format == "csv" else write_xlsx(sheets, cast(BinaryIO, stream))


def table_rows(
    records: Records, per: Per, labels: Labels | None, scheme: Scheme | None, where: Iterable[str] | str | None
) -> tuple[list[str], list[Row]]:
    """The columns and rows of an export, in memory, with their text as it is and their indices as lists."""
    require_choice("--per", per, get_args(Per))
    require_options(labels, scheme)
    chosen = _chosen(records, Where(where), labels, scheme)
    rows = [row for record, kept in chosen for row in _rows(record, kept, per, labels, scheme)]
    rows = [{column: value for column, value in row.items() if value is not None} for row in rows]
    for row in (row for row in rows if "op" in row and per == "revision"):
        # A spreadsheet's cell is a number or text, but a frame's column should have one type.
        row |= {f"{side}_index": list(map(int, str(row.get(f"{side}_index", "")).split())) for side in SIDES}
    return in_column_order(dict.fromkeys(chain(_ALWAYS[per], *rows)), _ORDER[per]), rows


def _chosen(
    records: Records, where: Where, labels: Labels | None, scheme: Scheme | None, annotate: bool = False
) -> Iterator[tuple[Record, list[Revision]]]:
    """Each record that is bad or meets the conditions, with the revisions that do."""
    unknown = where.wanted.keys() - REVISION_CHOICES.keys()
    bad = good = 0
    for record in naming_stray_gold(exportable(records, labels, where), labels):
        if error_of(record):
            bad += 1
            yield record, []
            continue
        good += 1
        # An annotator who is shown labels is told their source, which a teacher's corrections would blur.
        revisions = (resolve if annotate else reviewed)(record, labels, scheme)
        unknown = {name for name in unknown if all(field_value(record, r, name) is None for r in (*revisions, {}))}
        kept = [revision for revision in revisions if where.keeps(record, revision)]
        if kept or where.keeps_pair(record):
            yield record, kept
    if unknown and good:
        raise unknown_field("--where", min(unknown))
    if bad:
        log.warning(f"{bad} bad record{'s are' if bad > 1 else ' is'} listed in the column `error`.")


def table_format(path: Path | str | None, format: TableFormat | None, annotate: bool) -> TableFormat:
    """The format to write. It also refuses a file whose name would mislead, or that holds someone's annotations."""
    require_choice("--format", format, get_args(TableFormat))
    suffix = Path(path or "").suffix.lower()
    named: TableFormat | None = "csv" if suffix == ".csv" else "xlsx" if suffix == ".xlsx" else None
    if (named and format and named != format) or (suffix in _OTHER_FORMATS and not format):
        raise UsageError(
            f"cannot write {format or 'a table'} to a {suffix} file. End its name in .{format or 'csv or .xlsx'}."
        )
    format = format or named or ("xlsx" if annotate else "csv")
    if path:
        require_destination(Path(path), format)
    return format


def exportable(records: Records, labels: Labels | None, where: Where) -> Iterator[Record]:
    """The records, with an `error` on each that lacks a stage that was asked for."""

    def check(record: Record) -> None:
        require_alignment(record)
        if where.wanted.keys() & {"purpose", "type"}:
            require_purposes(record, labels)
        judged = has_run(record, "predict") or "gold" in record
        if where.wanted.keys() & {"verdict", "reason", "quality", "rer"} and not judged:
            raise RecordError("the revisions have no verdicts. Run `rev predict` first.")

    return screened("export", records, check)


def _rows(
    record: Record, revisions: list[Revision], per: Per, labels: Labels | None, scheme: Scheme | None
) -> list[Row]:
    if message := error_of(record):
        who = {field: str(record[field]) for field in ("id", "writer") if record.get(field) is not None}
        return [who | {"error": message}]
    shared = {field: record.get(field) for field in ("id", "writer", "old_score", "new_score")}
    # Excel would turn "1-2" into a date.
    if drafts := draft_numbers(record):
        shared |= {"old_draft": drafts[0], "new_draft": drafts[1]}
    purposes, verdicts = label_source(record, "label", labels), label_source(record, "predict", labels)
    shared |= {"purpose_source": purposes, "quality_source": verdicts, "scheme": verdicts and scheme_of(record, scheme)}
    shared |= {f"tags_{name}_source": label_source(record, stage_of(name), labels) for name in tag_names(record)}
    if per == "pair":
        shared |= _pair_cells(record, revisions, bool(purposes), bool(verdicts))
    for field, value in record.items():
        if field not in _SHOWN_ALREADY and isinstance(value, str | int | float):
            shared[f"record_{field}" if field in _ORDER[per] or field in shared else field] = value
    if per == "pair":
        return [shared]
    rows = [shared | _revision_cells(revision) for revision in revisions]
    for row, trace in zip(rows, source_use(record, revisions), strict=True):
        row |= {"source_use": trace.status, "source_sentence": trace.sentence} if trace else {}
    for stage, fields in (_GOLD_BESIDE | {stage_of(name): (f"tags_{name}",) for name in tag_names(record)}).items():
        if not uses_gold(record, stage, labels) and (source := label_source(record, stage, "gold")):
            gold = {group_of(each): _label_cells(each) for each in resolve(record, "gold", scheme)}
            for row, revision in zip(rows, revisions, strict=True):
                cells = gold[group_of(revision)].items()
                row |= {f"gold_{name}": label for name, label in cells if name in fields}
                row["gold_source"] = " + ".join(dict.fromkeys(filter(None, [row.get("gold_source"), source])))
    return rows


def _label_cells(revision: Revision) -> Row:
    tags = {f"tags_{name}": tag for name, tag in revision.get("tags", {}).items()}
    return {field: revision.get(field) for field in _LABELS} | tags


def _revision_cells(revision: Revision) -> Row:
    fields = ("op", "old", "new", "explanation", "reverses", "body", "position", "moved")
    cells = {field: revision.get(field) for field in fields} | _label_cells(revision)
    cells |= {f"{side}_index": annotation.indices_cell(revision[f"{side}_index"]) for side in SIDES}
    cells |= {f"probability_{name}": revision.get("probability", {}).get(name) for name in ("purpose", "successful")}
    review = revision.get("review", {})
    corrected = ", ".join(field for field, value in review.items() if field != "note" and (value or field != "hidden"))
    cells |= {"corrected": corrected or None, "teacher_note": review.get("note")}
    return cells | {"unsure": "unsure" if revision.get("verdict") == "unsure" else None}


def _pair_cells(record: Record, revisions: list[Revision], has_purposes: bool, has_verdicts: bool) -> Row:
    counts = Counter(revision.get(field) for revision in revisions for field in ("op", "type", "purpose", "verdict"))
    counts.update(revision.get("quality") for revision in revisions if revision.get("verdict") != "unsure")
    has_verdicts |= any("verdict" in revision for revision in revisions)
    counted = names.OPERATIONS + (names.TYPES + names.PURPOSES) * has_purposes
    cells: Row = {f"{side}_words": word_count(record[side]) for side in SIDES} | {"revisions": len(revisions)}
    cells |= {name: counts[name] for name in counted + (names.VERDICTS + names.QUALITIES) * has_verdicts}
    cells |= Counter(f"tags_{name}={tag}" for each in revisions for name, tag in each.get("tags", {}).items())
    if "uptake" in record:
        cells["comments_with_change"], cells["comments"] = commented_passages(record)
    cells["corrected"] = sum(bool(revision.get("review")) for revision in revisions) or None
    cells["teacher_note"] = record.get("review", {}).get("note")
    if roles := record.get("roles"):
        cells |= {"role": max(roles, key=roles.get)} | {f"role_{name}": share for name, share in roles.items()}
    return cells
