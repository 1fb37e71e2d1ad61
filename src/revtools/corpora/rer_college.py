"""The college benchmark of Afrin et al. (2020): a row a revision, with the passage around it in each draft."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from revtools.corpora.excerpts import CodedRevision, align_excerpt
from revtools.errors import RevtoolsError, UsageError, require_choice
from revtools.labels import CODES_BY_PURPOSE
from revtools.readers.files import naming
from revtools.readers.tables import number_in, read_columns
from revtools.records import Record
from revtools.schema import SIDES
from revtools.text.paragraphs import Span

_FILES = {"reasoning": "ReasoningSentencePairData.xlsx", "evidence": "EvidenceSentencePairData.xlsx"}
_SCORES = "score.xlsx"
# The task as the benchmark's papers describe it, in our words.
_QUESTION = "Does electronic communication enrich or hinder interpersonal relationships?"


def read_rer_college(folder: Path) -> Iterator[Record]:
    """Rows that share a writer and both passages make one excerpt."""
    files = {purpose: folder / name for purpose, name in _FILES.items() if (folder / name).is_file()}
    if not files:
        raise UsageError(f"{folder} is not the college benchmark. Name the folder that holds {_FILES['reasoning']}.")
    scores = _scores(folder / _SCORES)
    excerpts: dict[tuple[str, str, str], list[CodedRevision]] = {}
    for purpose, file in files.items():
        for number, row, _ in read_columns(file, "ID", "S1", "S2", "ContextD1", "ContextD2", "Label1").sound_rows():
            coded = excerpts.setdefault((row["id"], row["contextd1"], row["contextd2"]), [])
            try:
                coded.append(_coded(row, purpose, coded))
            except ValueError as error:
                raise RevtoolsError(f"{file}, row {number}: {error} Correct that row.") from None
    records, counts = [], Counter[str]()
    for (writer, old, new), coded in excerpts.items():
        counts[writer] += 1
        names: Record = {"id": f"{writer}:excerpt-{counts[writer]}", "writer": writer, "excerpt": True}
        texts = {"given": {"question": _QUESTION}, "old": old, "new": new}
        records.append(align_excerpt(names | scores.get(writer, {}) | texts, coded))
    return iter(records)


def _coded(row: dict[str, str], purpose: str, others: list[CodedRevision]) -> CodedRevision:
    code = "-".join(row["label1"].lower().split())
    require_choice("Label1", code, CODES_BY_PURPOSE[purpose])
    spans = {}
    for draft, side in enumerate(SIDES, start=1):
        if sentence := row[f"s{draft}"]:
            taken = [other.spans[side] for other in others if side in other.spans]
            if not (span := _free_span(row[f"contextd{draft}"], sentence, taken)):
                raise ValueError(f"S{draft} is not in ContextD{draft}, or another row has it already.")
            spans[side] = span
    if not spans or not row["id"]:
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
    if not file.is_file():
        return {}
    # The benchmark compares each writer's second and third drafts.
    columns = {"old_score": "score2", "new_score": "score3"}
    table = read_columns(file, "ID", "Score2", "Score3")
    scores = {}
    for row in table.sound_rows():
        with naming(table.place(row)):
            found = {name: number_in(row.cells[column]) for name, column in columns.items()}
        scores[row.cells["id"]] = {name: score for name, score in found.items() if score is not None}
    return scores
