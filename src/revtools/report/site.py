"""Where a report's pages go. Only a file that carries our mark is ever replaced or removed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from revtools.atomic import whole_file
from revtools.errors import UsageError

REPORT = "revtools report"
STUDENT_PAGE = "revtools student page"

_MARK_WITHIN_BYTES = 200
_LONGEST_STEM = 40
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


class Site:
    """`report.html` has its students in `report-students/`; any other path is a folder with `index.html` and those."""

    def __init__(self, path: Path | str) -> None:
        path = Path(path)
        self.is_folder = path.is_dir() or not (path.exists() or path.suffix.lower() in (".html", ".htm"))
        self.front = path / "index.html" if self.is_folder else path
        self.students = path / "students" if self.is_folder else path.with_name(f"{path.stem}-students")
        # A pipe or a device has no folder beside it for the students' pages.
        self.is_stream = self.front.exists() and not self.front.is_file()
        if not path.resolve().parent.is_dir():
            raise UsageError(f"cannot write {path}: {path.parent} is not a folder. Create the folder first.")
        _require_free(self.front, REPORT)

    def links(self, names: Sequence[str]) -> list[str]:
        """A link from the front page for each student's name."""
        return [quote(f"{self.students.name}/{name}", errors="surrogateescape") for name in _file_names(names)]

    def write(self, front: str, names: Sequence[str], pages: Iterable[str]) -> None:
        paths = [self.students / name for name in _file_names(names)]
        if paths and self.students.exists() and not self.students.is_dir():
            raise UsageError(f"{self.students} is in the way of the students' pages. Give --html another path.")
        for path in paths:
            _require_free(path, STUDENT_PAGE)
        if paths or self.is_folder:
            (self.students if paths else self.front.parent).mkdir(parents=True, exist_ok=True)
        for path, page in zip(paths, pages, strict=True):
            _write(path, page)
        _write(self.front, front)
        current = {path.name for path in paths}
        for path in list(self.students.glob("*.html")):
            if path.name.lower() not in current and _has_mark(path, STUDENT_PAGE):
                path.unlink()


def _write(path: Path, page: str) -> None:
    with whole_file(path) as stream:
        stream.write(page.encode())


def _has_mark(path: Path, mark: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return f'<meta name="generator" content="{mark}">'.encode() in stream.read(_MARK_WITHIN_BYTES)


def _require_free(path: Path, mark: str) -> None:
    if path.is_dir() or (path.is_file() and path.stat().st_size and not _has_mark(path, mark)):
        raise UsageError(f"{path} exists and is not a {mark}. Move it, or give --html another path.")


def _file_names(names: Sequence[str]) -> list[str]:
    """Plain ASCII, so that no file system takes two of them for one. Names that would clash are all numbered."""
    stems = [_stem(name) for name in names]
    counts = Counter(stems)
    return [f"{stem}.html" if counts[stem] == 1 else f"{stem}_{number}.html" for number, stem in enumerate(stems, 1)]


def _stem(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:_LONGEST_STEM]
    return f"student-{stem}".rstrip("-") if not stem or _RESERVED_ON_WINDOWS.fullmatch(stem) else stem
