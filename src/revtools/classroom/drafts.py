"""Pairs of drafts from the files that people have: documents, folders, zips, tables and JSONL."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from os import PathLike
from pathlib import Path

from revtools.classroom.draft_names import in_draft_order
from revtools.classroom.draft_tables import read_draft_tables
from revtools.classroom.gradebook import Gradebook
from revtools.classroom.pairing import FilePair, pair_up, student_of
from revtools.classroom.platforms import as_submitted
from revtools.classroom.strangers import without_strangers
from revtools.errors import RecordError, RevtoolsError, UsageError, log
from revtools.readers import jsonl, tables
from revtools.readers.documents import Document, read_draft, read_tracked_drafts
from revtools.readers.files import File, file_at, files_in, require_encoding, require_path
from revtools.readers.given import AnyPath
from revtools.readers.students import words_in
from revtools.records import Record, pair_id
from revtools.streams import failed, tidied


def read_drafts(
    paths: AnyPath | Iterable[AnyPath],
    *,
    encoding: str | None = None,
    scores: AnyPath | None = None,
    score_columns: Sequence[str] = (),
    trust_names: bool = False,
) -> Iterator[Record]:
    """Records to align, from documents, folders or zips (oldest first), tables, JSONL, or a .docx with tracked changes.

    In a class, a file that cannot be read makes a record with an `error`, and one with no partner makes a warning.
    So do drafts that only a name joins and that have little in common, unless `trust_names` is set.
    `scores` names a gradebook, and `score_columns` its columns for the drafts, where their names do not tell.
    """
    given = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    require_encoding(encoding)
    for path in given:
        require_path(path)
    kinds = set(map(_kind, given))
    if len(kinds) != 1:
        raise UsageError("name drafts of one kind: two or more documents, two or more folders or zips, or a table.")
    records: Iterator[Record]
    drafts = None
    if kinds == {"records"}:
        records = (record for path in given for record in jsonl.read_records(path))
    elif kinds == {"table"}:
        records = read_draft_tables(given, encoding, trust_names)
    else:
        drafts = max(2, len(given))
        _check_order(given)
        if kinds == {"folder"}:
            records = _from_folders(given, encoding, trust_names)
        else:
            records = _from_documents([as_submitted(file_at(path)) for path in given], encoding)
    return with_scores(records, scores, score_columns, drafts=drafts, encoding=encoding)


def with_scores(
    records: Iterable[Record],
    scores: AnyPath | None,
    columns: Sequence[str] = (),
    *,
    drafts: int | None = None,
    encoding: str | None = None,
) -> Iterator[Record]:
    if scores is None:
        if columns:
            raise UsageError("--score-columns names columns of a gradebook. Name the gradebook with --scores.")
        return iter(records)
    require_path(Path(scores), "--scores")
    gradebook = Gradebook(Path(scores), columns, drafts=drafts, encoding=encoding)
    return (record if "error" in record else gradebook.joined(tidied(record)) for record in records)


def _kind(path: Path) -> str:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix == ".zip":
        return "folder"
    return "table" if suffix in tables.SUFFIXES else "records" if jsonl.holds_records(path) else "document"


def _check_order(paths: list[Path]) -> None:
    """A wildcard lists names by the alphabet, which puts "Feb 14" before "Jan 31", and "final" before "rough"."""
    names = [path.name if path.is_dir() else path.stem for path in paths]
    if all(path.is_file() or path.is_dir() for path in paths) and (ordered := in_draft_order(names) or names) != names:
        log.warning(
            f"the drafts are taken in the order given, but their names suggest {', then '.join(ordered)}. "
            "Name the oldest first."
        )


def _texts(old: Document, new: Document) -> Record:
    return ({"given": {"comments": old.comments}} if old.comments else {}) | {"old": old.text, "new": new.text}


def _from_documents(files: list[File], encoding: str | None) -> Iterator[Record]:
    if len(files) > 1:
        drafts = [read_draft(file, encoding) for file in files]
        for file, draft in zip(files, drafts, strict=True):
            if not draft.text.strip():
                raise RecordError(f"{file.name}: it is empty. Check that it is the right file, and that it was saved.")
    else:
        two = "Name the old draft, then the new one, or one .docx file with tracked changes."
        if files[0].path.suffix.lower() not in (".docx", ".doc"):
            raise UsageError(f"a pair needs two drafts. {two}")
        drafts = list(read_tracked_drafts(files[0]))
        if drafts[0].text == drafts[1].text:
            raise UsageError(f"{files[0].name} has no tracked changes. {two}")
        files *= 2
    # The names of pipes are numbers that the shell chose.
    names = ["" if file.name.startswith(("/dev/", "/proc/")) else student_of(file) for file in files]
    writer = names[0] if len(set(map(words_in, names))) == 1 else ""
    if not writer and len(files) > 2:
        writer = f"writer-{pair_id(drafts[0].text, drafts[1].text)[:6]}"
    return iter(
        {"id": pair_id(old.text, new.text)}
        | ({"writer": writer} if writer else {})
        | {"drafts": f"{draft}-{draft + 1}", "old_file": files[draft - 1].name, "new_file": files[draft].name}
        | _texts(old, new)
        for draft, (old, new) in enumerate(pairwise(drafts), 1)
    )


def _from_folders(folders: list[Path], encoding: str | None, trust_names: bool) -> Iterator[Record]:
    if len(folders) < 2:
        raise UsageError(f"{folders[0]} is one round of drafts. Name a folder or zip for each round, oldest first.")
    if not (pairs := pair_up([files_in(folder) for folder in folders])):
        raise RevtoolsError("no student has a file in two folders in a row. Name each file after its student.")
    for writer, last in {pair.writer: pair.draft + 1 for pair in pairs}.items():
        if last < len(folders):
            log.warning(f"{writer} has no draft {last + 1}: no file in {folders[last]} was paired with theirs.")

    @lru_cache(1)  # One pair's new draft is the next pair's old one.
    def read(file: File) -> Document:
        draft = read_draft(file, encoding)
        if not draft.text.strip():
            log.warning(f"{file.name} is left out: it is empty, so there is nothing to compare.")
        return draft

    def record(pair: FilePair) -> Record | None:
        drafts = f"{pair.draft}-{pair.draft + 1}"
        fields = {"id": f"{pair.writer}:{drafts}", "writer": pair.writer}
        fields |= {"student_id": pair.student_id} if pair.student_id else {}
        fields |= {"drafts": drafts, "old_file": pair.old.name, "new_file": pair.new.name}
        try:
            old, new = read(pair.old), read(pair.new)
        except RecordError as error:
            return failed(fields, "read", str(error))
        return fields | _texts(old, new) if old.text.strip() and new.text.strip() else None

    found = ((each, pair.vouched) for pair in pairs if (each := record(pair)))
    return without_strangers(found, trust_names, "every pair of drafts was left out. The warnings say why.")
