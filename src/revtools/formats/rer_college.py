"""The college benchmark of Afrin et al. (2020): a row a revision, with the passage around it in each draft."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from revtools.errors import RevtoolsError, UsageError, require_choice
from revtools.formats.argrewrite import read_sheets
from revtools.labels import CODES_BY_PURPOSE
from revtools.schema import SIDES

_FILES = {"reasoning": "ReasoningSentencePairData.xlsx", "evidence": "EvidenceSentencePairData.xlsx"}
_SCORES = "score.xlsx"

Span = tuple[int, int]


@dataclass(frozen=True)
class CodedRevision:
    spans: dict[str, Span]
    """Where its sentence stands in the old passage, the new one, or both."""
    labels: dict[str, str]


@dataclass(frozen=True)
class Excerpt:
    fields: dict[str, Any]
    """The id, the writer, the scores and both passages."""
    coded: list[CodedRevision] = field(default_factory=list)


def read_rer_college(folder: Path) -> list[Excerpt]:
    """Rows that share a writer and both passages make one excerpt."""
    files = {purpose: folder / name for purpose, name in _FILES.items() if (folder / name).is_file()}
    if not files:
        raise UsageError(f"{folder} is not the college benchmark. Name the folder that holds {_FILES['reasoning']}.")
    scores = _scores(folder / _SCORES)
    excerpts: dict[tuple[str, str, str], Excerpt] = {}
    counts: Counter[str] = Counter()
    for purpose, file in files.items():
        for number, row in enumerate(_rows(file, "ID", "S1", "S2", "ContextD1", "ContextD2", "Label1"), start=2):
            writer, old, new = key = _text(row["id"]), _text(row["contextd1"]), _text(row["contextd2"])
            if key not in excerpts:
                counts[writer] += 1
                names = {"id": f"{writer}:excerpt-{counts[writer]}", "writer": writer, "excerpt": True}
                excerpts[key] = Excerpt(names | scores.get(writer, {}) | {"old": old, "new": new})
            try:
                excerpts[key].coded.append(_coded(row, purpose, excerpts[key]))
            except ValueError as error:
                raise RevtoolsError(f"{file}, row {number}: {error} Correct that row.") from None
    return list(excerpts.values())


def _coded(row: dict[str, Any], purpose: str, excerpt: Excerpt) -> CodedRevision:
    code = "-".join(_text(row["label1"]).lower().split())
    require_choice("Label1", code, CODES_BY_PURPOSE[purpose])
    spans = {}
    for draft, side in enumerate(SIDES, start=1):
        if sentence := _text(row[f"s{draft}"]):
            taken = [other.spans[side] for other in excerpt.coded if side in other.spans]
            if not (span := _free_span(excerpt.fields[side], sentence, taken)):
                raise ValueError(f"S{draft} is not in ContextD{draft}, or another row has it already.")
            spans[side] = span
    if not spans or not excerpt.fields["writer"]:
        raise ValueError("a row needs an ID, and a sentence in S1 or S2.")
    return CodedRevision(spans, {"purpose": purpose, "rer": code})


def _free_span(passage: str, sentence: str, taken: list[Span]) -> Span | None:
    start = -1
    while (start := passage.find(sentence, start + 1)) >= 0:
        end = start + len(sentence)
        if all(end <= first or last <= start for first, last in taken):
            return start, end
    return None


def _scores(file: Path) -> dict[str, dict[str, float]]:
    # The benchmark compares each writer's second and third drafts.
    columns = {"old_score": "score2", "new_score": "score3"}
    return {
        _text(row["id"]): {
            name: row[column] for name, column in columns.items() if isinstance(row[column], int | float)
        }
        for row in (_rows(file, "ID", "Score2", "Score3") if file.is_file() else ())
    }


def _rows(file: Path, *columns: str) -> list[dict[str, Any]]:
    (rows,) = read_sheets(file)
    if missing := [column for column in columns if rows and column.lower() not in rows[0]]:
        raise RevtoolsError(f"{file} has no column {missing[0]}. It needs {', '.join(columns)}.")
    return rows


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()
