"""The rows of `eval`, laid out for a narrow page."""

from collections.abc import Iterator, Sequence

from revtools.evaluation.outcomes import CLASSES
from revtools.records import Row, grouped, without

_SHORT = {
    "precision": "prec.", "accuracy": "acc.", "confidence": "conf.", "baseline_confidence": "its conf.",
    "calibration_error": "calib.", "sure_accuracy": "sure_acc.", "majority_accuracy": "majority",
}  # fmt: skip
_MAJORITY = {"majority_f1": "macro_f1", "majority_accuracy": "accuracy"}
_OF_THE_RUN = ("precision", "recall", "low", "high", "sd", "missed", "spurious")


def for_reading(rows: Sequence[Row]) -> list[Row]:
    """The same figures, with each run's tables apart, baselines as rows, and confusion as a matrix."""
    laid = []
    for name, members in grouped(rows, lambda row: row["table"]).items():
        several = len({row.get("run") for row in members}) > 1
        if name.endswith(" confusion"):
            members = _matrix(name.removesuffix(" confusion"), members)
        for given in (each for row in members for each in _with_majority(row)):
            row = {_SHORT.get(column, column): value for column, value in _with_one_text(given).items()}
            if "measure" in row and "baseline_run" in row:
                row["table"] += f" ({row.pop('figure')})"
            if several:
                row["table"] += f": {row.pop('run')}"
            laid.append(row)
    return laid


def _with_majority(row: Row) -> Iterator[Row]:
    if "majority_f1" not in row:
        yield row
        return
    own = without(row, _MAJORITY)
    yield own
    simple = {column: row[name] for name, column in _MAJORITY.items() if name in row}
    yield without(own, _OF_THE_RUN) | simple | {"figure": "  majority"}


def _with_one_text(row: Row) -> Row:
    """Two columns of text would each be too narrow to read."""
    if not {"old", "new", "op"} <= row.keys():
        return row
    text = " ".join(f"{sign} {row[side]}" for sign, side in (("[-]", "old"), ("[+]", "new")) if row[side])
    shown = {"table": f"{row['table']} ({row['n']:,} in all)", "revision": f"{row['id']}: {text}"}
    return without(row, ("id", "op", "old", "new", "right", "n")) | shown


def _matrix(target: str, rows: Sequence[Row]) -> list[Row]:
    across = "predicted" if "predicted" in rows[0] else "second"
    classes = CLASSES.get(target) or sorted({row[across] for row in rows})
    # Four letters fit ten classes on a line, where they tell the classes apart.
    short = len(classes) > 2 and len({name[:4] for name in classes}) == len(classes)
    headings = {name: name[:4] if short else name for name in classes}
    headings = {name: f"{heading}." if heading in rows[0] else heading for name, heading in headings.items()}
    lines: dict[object, Row] = {}
    for row in rows:
        rest = without(row, (across, "n", "by_chance")) | {"table": f"{row['table']} (columns: {across})"}
        line = lines.setdefault(tuple(rest.items()), rest | {"n": 0} | dict.fromkeys(headings.values(), 0))
        line["n"] += row["n"]
        line[headings[row[across]]] = row["n"]
    return list(lines.values())
