"""ArgRewrite V.2 (Kashefi et al. 2022): a workbook a pair, with a sheet a draft."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from revtools.errors import RevtoolsError, UsageError
from revtools.formats.annotated import AnnotatedPair, join_sentences
from revtools.labels import CODES
from revtools.records import Group, Revision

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

Rows = list[dict[str, Any]]
Codes = dict[tuple[str, str, Group], str]


def read_argrewrite(folder: Path, rer: Path | None = None) -> Iterator[AnnotatedPair]:
    found = {}
    for file in folder.glob("annotations/*/[12][23]/*.xlsx"):
        if not file.name.startswith(("~$", ".")) and (writer := re.search(r"argrewrite_(\d+)", file.name)):
            found[int(writer[1]), file.parent.name] = file
    if not found:
        raise UsageError(f"{folder} is not the ArgRewrite corpus. Name the folder that holds annotations/.")
    scores, codes = _scores(folder), _codes(rer) if rer else {}
    for (number, drafts), file in sorted(found.items()):
        writer_id = str(number)
        fields: dict[str, Any] = {"id": f"{writer_id}:{drafts[0]}-{drafts[1]}", "writer": writer_id}
        fields |= {"drafts": f"{drafts[0]}-{drafts[1]}", "condition": file.parent.parent.name}
        for side, draft in zip(("old", "new"), drafts, strict=True):
            if (writer_id, draft) in scores:
                fields |= {f"{side}_score": scores[writer_id, draft], "score_range": _SCORE_RANGE}
        try:
            yield _pair(
                file,
                fields,
                {group: code for (*pair, group), code in codes.items() if pair == [writer_id, drafts]},
                bool(rer),
            )
        except (LookupError, ValueError, TypeError) as error:
            raise RevtoolsError(
                f"{file} is not laid out as ArgRewrite's sheets are ({error}). Copy it again."
            ) from None


def _pair(file: Path, fields: dict[str, Any], codes: dict[Group, str], coded: bool) -> AnnotatedPair:
    old, new = read_sheets(file, "Old Draft", "New Draft")
    unchanged: list[list[int]] = []
    revisions: list[Revision] = []
    for group in _groups(old, new):
        rows = [new[index] for index in group[1]] + [old[index] for index in group[0]]
        words = [str(row["sentence content"]).split() for row in rows]
        if len(group[0]) == len(group[1]) == 1 and words[0] == words[1]:
            unchanged.append([group[0][0], group[1][0]])
            continue
        revision: Revision = {"old_index": list(group[0]), "new_index": list(group[1])}
        listed = (name.strip().lower() for row in rows for name in str(row["revision purpose level 0"]).split(","))
        if purpose := next((_PURPOSES[name] for name in listed if name in _PURPOSES), None):
            revision["purpose"] = purpose
        if group in codes:
            revision["rer"] = codes[group]
        revisions.append(revision)
    drafts = (
        join_sentences((_numbers(row[column])[0], str(row["sentence content"])) for row in rows)
        for rows, column in ((old, "original paragraph no"), (new, "new paragraph no"))
    )
    source = {"alignment": "human", "purpose": "human"} | ({"rer": "model"} if coded else {})
    return AnnotatedPair(fields, next(drafts), next(drafts), unchanged, revisions, source)


def _groups(old: Rows, new: Rows) -> list[Group]:
    """Sentences joined by a link in either sheet, directly or through others."""
    nodes = [(side, index) for side, rows in enumerate((old, new)) for index in range(len(rows))]
    members = {node: frozenset([node]) for node in nodes}
    for side, index in nodes:
        for number in _numbers((old, new)[side][index]["aligned index"]):
            joined = members[side, index] | members[1 - side, number - 1]
            members |= dict.fromkeys(joined, joined)
    return [
        (tuple(sorted(i for side, i in group if side == 0)), tuple(sorted(i for side, i in group if side == 1)))
        for group in dict.fromkeys(members.values())
    ]


def _numbers(cell: Any) -> list[int]:
    return [int(float(number)) for number in re.findall(r"(?<![-\d.])\d+(?:\.0)?", str(cell))]


def read_sheets(file: Path, *names: str) -> list[Rows]:
    """The rows of the named sheets, or of the first, under lower-case headings."""
    import warnings
    from zipfile import BadZipFile

    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        try:
            book = openpyxl.load_workbook(file, data_only=True)
        except (BadZipFile, KeyError, SyntaxError) as error:
            raise RevtoolsError(f"{file} is not a workbook ({error}). Copy it again.") from None
    tables = []
    for name in names or book.sheetnames[:1]:
        header, *rows = book[name].iter_rows(values_only=True)
        tables.append([dict(zip((str(c).lower() for c in header), row, strict=True)) for row in rows if any(row)])
    return tables


def _scores(folder: Path) -> dict[tuple[str, str], float]:
    file = folder / "meta-data" / "Scores" / "scores.xlsx"
    rows = read_sheets(file, "Scores")[0] if file.exists() else []
    return {(str(row["writer"]), str(row["draft"])): row["avg_total"] for row in rows if row["avg_total"] is not None}


def _codes(file: Path) -> Codes:
    import csv

    codes = {}
    with file.open(newline="") as stream:
        for row in csv.DictReader(stream):
            old, new = (tuple(number - 1 for number in _numbers(row[f"{side}_index"])) for side in ("old", "new"))
            if row["rer"] not in CODES:
                raise RevtoolsError(f"{file}: {row['rer']!r} is not a code. Choose from: {', '.join(CODES)}.")
            codes[row["writer"], row["drafts"], (old, new)] = row["rer"]
    return codes
