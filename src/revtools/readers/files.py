"""Bytes from files, folders and zips, within the limits on size, and the text in those bytes."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from revtools import limits
from revtools.atomic import is_litter
from revtools.errors import RecordError, UsageError

ZIP_START = b"PK\x03\x04"
OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"
"""Also how a .docx or .xlsx with a password starts."""

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_UTF8_FLAG = 0x800
_NOT_TEXT = "it is not text, or has another encoding. Save it as UTF-8, or name its encoding with --encoding."
_TOO_BIG = f"it is over the limit of {limits.FILE_BYTES // 2**20} MiB. Split it, or save it without its pictures."


class File(NamedTuple):
    name: str
    """How messages name it."""
    path: PurePosixPath
    """Its place in its folder or zip."""
    read: Callable[[], bytes]


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except RecordError as error:
        raise RecordError(f"{name}: {error}") from None


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around another library's parser, which meets a damaged file with any exception at all."""
    try:
        yield
    except (RecordError, MemoryError):
        raise
    except Exception as error:
        raise RecordError(f"it is damaged, or not {kind}. Save or download it again.") from error


def read_bytes(path: Path) -> bytes:
    """The content of a file or a pipe."""
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise RecordError(f"{error.strerror}. Check the path and its permissions.") from None
    if len(data) > limits.FILE_BYTES:
        raise RecordError(_TOO_BIG)
    return data


def require_path(path: Path, option: str = "") -> None:
    if not path.exists():
        raise UsageError(f"{path} does not exist. Check the path{f' after {option}' if option else ''}.")


def require_draft_length(characters: int) -> None:
    if characters > limits.DRAFT_CHARACTERS:
        raise RecordError(
            f"it is over the limit of {limits.DRAFT_CHARACTERS:,} characters. Compare the document a chapter at a time."
        )


def require_few_tags(count: int) -> None:
    if count > limits.DOCUMENT_TAGS:
        raise RecordError(f"it is over the limit of {limits.DOCUMENT_TAGS:,} tags. Split it into smaller files.")


def require_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UsageError(f"--encoding cannot be {encoding!r}. Name one such as utf-8, cp1251 or mac-roman.") from None


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with line feeds for line ends."""
    import chardet

    # chardet names no encoding for a short text with a few control characters.
    encoding = encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeError:
        raise RecordError(_NOT_TEXT) from None
    if text.count("\0") > max(3, len(text) / 10):
        raise RecordError(_NOT_TEXT)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def open_zip(source: Path | bytes, kind: str) -> zipfile.ZipFile:
    """An archive that is safe to read: zipfile never unpacks more than the sizes that are checked here."""
    with parsing(kind):
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    members = archive.infolist()
    if len(members) > limits.ZIP_FILES:
        raise RecordError(f"it holds over {limits.ZIP_FILES:,} files, which is the limit. Unpack it into a folder.")
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
        raise RecordError(
            f"unpacked, it is over the limit of {limits.UNPACKED_BYTES // 2**20} MiB. Split it, or leave out pictures."
        )
    if any(member.flag_bits & 1 for member in members):
        raise RecordError("it is locked with a password. Unpack it, and name the folder.")
    # Other methods inflate a whole block before any size is looked at.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise RecordError("it is packed in an unusual way. Unpack it, and name the folder.")
    return archive


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > limits.FILE_BYTES:
        raise RecordError(f"unpacked, {_TOO_BIG}")
    with parsing("a whole zip"), archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def file_at(path: Path, folder: Path | None = None) -> File:
    # The bytes of a name that is not UTF-8 cannot stand in a record.
    name, place = (
        os.fsencode(each).decode(errors="replace")
        for each in (path, path.relative_to(folder or path.parent).as_posix())
    )
    return File(name, PurePosixPath(place), partial(read_bytes, path))


def _name_of(member: zipfile.ZipInfo) -> str:
    """A Mac writes names in UTF-8 without the flag that says so, and zipfile then reads them as code page 437."""
    try:
        return member.filename if member.flag_bits & _UTF8_FLAG else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def files_in(path: Path) -> list[File]:
    """The files of a folder or a zip at any depth, less hidden ones and litter."""
    if path.is_dir():
        files = [file_at(file, path) for file in path.rglob("*") if file.is_file()]
    else:
        with naming(path):
            archive = open_zip(path, "a zip")
        places = ((member, _name_of(member).replace("\\", "/")) for member in archive.infolist())
        files = [
            File(f"{path}/{place}", PurePosixPath(place.lstrip("/")), partial(read_member, archive, member))
            for member, place in places
            if place.strip("./") and not place.endswith("/")
        ]
    files = [file for file in files if not is_litter(file.path) and "/." not in f"/{file.path}"]
    # Zipping a folder, or unpacking such a zip, wraps the files in one more folder, which names no student.
    tops = {file.path.parts[0] if len(file.path.parts) > 1 else None for file in files}
    if len(tops) == 1 and (top := tops.pop()) and (top == path.stem or (len(files) > 1 and not path.is_dir())):
        files = [file._replace(path=file.path.relative_to(top)) for file in files]
    return sorted(files, key=lambda file: file.name)
