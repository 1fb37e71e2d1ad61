"""ArgRewrite V.2 (Kashefi et al. 2022): a workbook a pair, with a sheet a draft."""

import re
from collections.abc import Iterator
from pathlib import Path

from revtools.corpora.annotated import as_annotated, join_sentences
from revtools.errors import RevtoolsError, UsageError
from revtools.labels import CODES
from revtools.readers.files import naming
from revtools.readers.tables import is_blank, key_of, number_in, read_columns
from revtools.records import Group, Record, Revision, group_of
from revtools.schema import SIDES

_PURPOSES = {
    "claims/ideas": "claim",
    "rebuttal/reservation": "rebuttal",
    "warrant/reasoning/backing": "reasoning",
    "evidence": "evidence",
    "general content development": "general",
    "word-usage/clarity": "word-usage",
    "conventions/grammar/spelling": "grammar",
    "organization": "organization",
    "precision": "precision",
}
_SCORE_RANGE = [10, 40]
# The task as the corpus's paper describes it, in our words.
_QUESTION = "Should self-driving cars be adopted? Argue for or against them."

Rows = list[dict[str, str]]
CodesByPair = dict[tuple[int, str], dict[Group, tuple[str, str]]]


def read_argrewrite(folder: Path, rer: Path | None, rer_by: str) -> Iterator[Record]:
    found = {}
    for file in folder.glob("annotations/*/[12][23]/*.xlsx"):
        if not file.name.startswith(("~$", ".")) and (writer := re.search(r"argrewrite_(\d+)", file.name)):
            found[int(writer[1]), file.parent.name] = file
    if not found:
        raise UsageError(f"{folder} is not the ArgRewrite corpus. Name the folder that holds annotations/.")
    scores, codes = _scores(folder), _codes(rer) if rer else {}
    source = {"alignment": "human", "purpose": "human"} | ({"rer": rer_by} if rer else {})
    for (number, drafts), file in sorted(found.items()):
        writer_id, both = str(number), "-".join(drafts)
        fields: Record = {"id": f"{writer_id}:{both}", "writer": writer_id, "drafts": both}
        fields |= {"condition": file.parent.parent.name, "given": {"question": _QUESTION}}
        for side, draft in zip(SIDES, drafts, strict=True):
            if (writer_id, draft) in scores:
                fields |= {f"{side}_score": scores[writer_id, draft], "score_range": _SCORE_RANGE}
        try:
            yield _pair(file, fields, codes.get((number, drafts), {}), dict(source))
        except (LookupError, ValueError, TypeError) as error:
            raise RevtoolsError(
                f"{file} is not laid out as ArgRewrite's sheets are ({error}). Copy it again."
            ) from None


def _pair(file: Path, fields: Record, codes: dict[Group, tuple[str, str]], source: dict[str, str]) -> Record:
    old, new = _sentences(file, "Old Draft", "Original Paragraph No"), _sentences(file, "New Draft", "New Paragraph No")
    unchanged: list[list[int]] = []
    revisions: list[Revision] = []
    for group in _groups(old, new):
        rows = [new[index] for index in group[1]] + [old[index] for index in group[0]]
        words = [row["sentence_content"].split() for row in rows]
        if len(group[0]) == len(group[1]) == 1 and words[0] == words[1]:
            unchanged.append([group[0][0], group[1][0]])
            continue
        revision: Revision = {"old_index": list(group[0]), "new_index": list(group[1])}
        listed = (name.strip().lower() for row in rows for name in row["revision_purpose_level_0"].split(","))
        if purpose := next((_PURPOSES[name] for name in listed if name in _PURPOSES), None):
            revision["purpose"] = purpose
        if group in codes:
            revision["rer"] = codes[group][0]
        revisions.append(revision)
    for group in codes.keys() - set(map(group_of, revisions)):
        raise RevtoolsError(f"{codes[group][1]}: the pair has no revision with those indices. They count from 1.")
    drafts = (
        join_sentences((_numbers(row[column])[0], row["sentence_content"]) for row in rows)
        for rows, column in ((old, "original_paragraph_no"), (new, "new_paragraph_no"))
    )
    return as_annotated(fields, next(drafts), next(drafts), unchanged, {"revisions": revisions, "source": source})


def _groups(old: Rows, new: Rows) -> list[Group]:
    """Sentences joined by a link in either sheet, directly or through others."""
    nodes = [(side, index) for side, rows in enumerate((old, new)) for index in range(len(rows))]
    members = {node: frozenset([node]) for node in nodes}
    for side, index in nodes:
        for number in _numbers((old, new)[side][index]["aligned_index"]):
            joined = members[side, index] | members[1 - side, number - 1]
            members |= dict.fromkeys(joined, joined)
    return [
        (tuple(sorted(i for side, i in group if side == 0)), tuple(sorted(i for side, i in group if side == 1)))
        for group in dict.fromkeys(members.values())
    ]


def _numbers(cell: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![-\d.])(\d{1,9})(?:\.0+)?", cell)]


def _sentences(file: Path, sheet: str, paragraph_column: str) -> Rows:
    columns = "Sentence Content", "Aligned Index", "Identical?", "Revision Purpose Level 0", paragraph_column
    return [row.cells for row in read_columns(file, *columns, sheet=sheet).sound_rows()]


def _scores(folder: Path) -> dict[tuple[str, str], float]:
    file = folder / "meta-data" / "Scores" / "scores.xlsx"
    if not file.exists():
        return {}
    table = read_columns(file, "writer", "draft", "avg_total", sheet="Scores")
    scores = {}
    for row in table.sound_rows():
        with naming(table.place(row)):
            if (score := number_in(row.cells["avg_total"])) is not None:
                scores[row.cells["writer"], row.cells["draft"]] = score
    return scores


def _codes(file: Path) -> CodesByPair:
    """The code of each revision, with the place that gives it."""
    table = read_columns(file, "writer", "drafts", "old_index", "new_index", "rer")
    codes: CodesByPair = {}
    for row in table.sound_rows():
        if is_blank(row.cells["rer"]):
            continue
        place, code = table.place(row), key_of(row.cells["rer"]).replace("_", "-")
        if code not in CODES:
            raise RevtoolsError(f"{place}: {row.cells['rer'][:40]!r} is not a code. Choose from: {', '.join(CODES)}.")
        with naming(place):
            writer = number_in(row.cells["writer"])
        drafts = re.sub(r"\D", "", row.cells["drafts"])
        if writer is None or drafts not in ("12", "23"):
            raise RevtoolsError(f"{place}: `writer` must be a number, and `drafts` 12 or 23. Correct the row.")
        old, new = (tuple(sorted(n - 1 for n in _numbers(row.cells[f"{side}_index"]))) for side in SIDES)
        of_pair = codes.setdefault((int(writer), drafts), {})
        if of_pair.setdefault((old, new), (code, place))[0] != code:
            raise RevtoolsError(f"{place}: an earlier row gives this revision another code. Remove one.")
    if not codes:
        raise RevtoolsError(f"{file} has no codes. Fill in the column `rer`, or leave out --rer.")
    return codes
