"""Where a report's files go. A file is replaced or removed only if it is still exactly as we wrote it, and where."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote

from revtools.atomic import whole_file
from revtools.errors import UsageError, log
from revtools.hashes import digest

SEAL = f"revtools {'0' * 12} {'0' * 12} {'0' * 24}"
"""It ends a file, and is filled in with hashes of whose the file is, of their first draft and of all that it holds."""
FRONT = ""
"""The owner of a file that the user named, which may be moved about and still be replaced."""

_SEAL = re.compile(rb"revtools ([0-9a-f]{12} [0-9a-f]{12}) [0-9a-f]{24}(?=.{0,8}\Z)", re.DOTALL)
_PAGE_MARK = re.compile(rb'<meta name="generator" content="revtools (report|student page)"( data-sealed)?')
_STUDENT_LINK = re.compile(r'href="[^"#/]+/([^"/]+)"')
_MARK_WITHIN_BYTES = 200
_LONGEST_STEM = 40
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def sealed(content: bytes, owner: str = FRONT, name: str = "", first_draft: str = "") -> bytes:
    """The seal covers a student's file's name, so that a copy under another name is the teacher's own."""
    return _with_seal(content, _digests(owner, first_draft), name)


def _digests(owner: str, first_draft: str) -> str:
    return f"{digest(owner, 12)} {digest(first_draft, 12)}"


def _with_seal(content: bytes, digests: str, name: str) -> bytes:
    head, _, tail = content.rpartition(SEAL.encode())
    # Some file systems hand a name back with its accents apart.
    known = f"{digests} {unicodedata.normalize('NFC', name)}".encode(errors="replace")
    return head + f"revtools {digests} {digest(known + head + tail, 24)}".encode() + tail


def _find_seal(path: Path) -> re.Match[bytes] | None:
    content = path.read_bytes() if path.is_file() else b""
    return _SEAL.search(content, max(0, len(content) - 100))


def _seal_of(path: Path, name: str) -> str:
    """The hashes of the owner and of their first draft, if the file is as we wrote it."""
    if not (seal := _find_seal(path)):
        return ""
    content, digests = seal.string, seal[1].decode()
    blank = content[: seal.start()] + SEAL.encode() + content[seal.end() :]
    return digests if _with_seal(blank, digests, name) == content else ""


def _owner(path: Path, name: str) -> str:
    return _seal_of(path, name).partition(" ")[0]


def _page_mark(path: Path) -> re.Match[bytes] | None:
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return _PAGE_MARK.search(stream.read(_MARK_WITHIN_BYTES))


def _is_unsealed_page(path: Path) -> bool:
    """Whether it is a page from before pages had seals, of which nobody can tell if it was edited."""
    return bool((mark := _page_mark(path)) and not mark[2])


def _is_vacant(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def _may_take(path: Path, name: str, owner: str) -> bool:
    return _is_vacant(path) or _owner(path, name) == owner or _is_unsealed_page(path)


class Destination:
    """`NAME.html` has a class's students in `NAME-students/`. Any other path is a folder."""

    def __init__(self, path: Path | str, suffix: str) -> None:
        path, self.suffix, option = Path(path), suffix, f"--{suffix[1:]}"
        suffixes = (".html", ".htm") if suffix == ".html" else (suffix,)
        self.is_folder = path.is_dir() or not (path.exists() or path.suffix.lower() in suffixes)
        if self.is_folder and not path.exists() and re.fullmatch(r"\.(docx?|html?|pdf|txt|xlsx)", path.suffix.lower()):
            raise UsageError(f"{option} cannot write a {path.suffix} file. End its name in {suffix}, or name a folder.")
        self.front = path / f"index{suffix}" if self.is_folder else path
        inside = path / "students" if suffix == ".html" else path
        self.students = inside if self.is_folder else path.with_name(f"{path.stem}-students")
        # A pipe or a device has no folder beside it for the students' files.
        self.is_stream = self.front.exists() and not self.front.is_file() and not self.front.is_dir()
        self._kept_as: dict[Path, Path] = {}
        self._advice = f"Move it, or give {option} another path."
        if not path.resolve().parent.is_dir():
            raise UsageError(f"cannot write {path}: {path.parent} is not a folder. Create the folder first.")
        unused = self.is_stream or (self.is_folder and suffix != ".html") or _is_vacant(self.front)
        if not (unused or _owner(self.front, "") or (suffix == ".html" and _page_mark(self.front))):
            raise UsageError(f"{self.front} exists and is not a revtools report, or has been edited. {self._advice}")

    def student_paths(self, students: Sequence[tuple[str, str]]) -> list[Path]:
        """A file for each name and identity. No file ever passes from one student to another."""
        if students and self.students.exists() and not self.students.is_dir():
            raise UsageError(f"{self.students} is in the way of the students' files. {self._advice}")
        stems = [_stem(name) for name, _ in students]
        crowded = {stem for stem, number in Counter(stems).items() if number > 1}
        paths: dict[Path, None] = {}
        for stem, (_, identity) in zip(stems, students, strict=True):
            own = digest(identity, 12)
            plain, tagged = (self.students / f"{each}{self.suffix}" for each in (stem, f"{stem}_{own[:6]}"))
            holder = _owner(plain, plain.name)
            keeps_plain = holder == own or not (holder or stem in crowded or tagged.exists() or stem == "student")
            first = plain if keeps_plain else tagged
            path = next(each for each in _beside(first, "new") if each not in paths and _may_take(each, each.name, own))
            paths[path] = None
            if path != first and first not in paths:
                _say_kept(first, path)
        return list(paths)

    def link(self, path: Path) -> str:
        return quote(f"{self.students.name}/{path.name}", errors="surrogateescape")

    def write_student(self, path: Path, content: bytes, identity: str, first_draft: str) -> None:
        """A name alone does not tell a rerun from a namesake in another class, or from the next assignment."""
        path.parent.mkdir(parents=True, exist_ok=True)
        if (seal := _seal_of(path, path.name)) and not seal.endswith(digest(first_draft, 12)):
            self._kept_as[path] = _set_aside(path, "it is about another first draft, perhaps a namesake's")
        _write(path, sealed(content, identity, path.name, first_draft))

    def _front_to_replace(self) -> Path:
        return next(each for each in _beside(self.front, "new") if _may_take(each, "", digest(FRONT, 12)))

    def write_front(self, content: bytes) -> Path:
        path = self.front
        if not self.is_stream:
            path.parent.mkdir(exist_ok=True)
            path = self._front_to_replace()
        if path != self.front:
            _say_kept(self.front, path)
        _write(path, content)
        return path

    def pages_of_last_run(self, students: Sequence[tuple[str, str]]) -> list[Path] | None:
        """The pages that the earlier overview links to, or None if it is another class's.

        It is this class's if at least half of its students are among these identities, with the same first drafts.
        """
        last = next((each for each in (self._front_to_replace(), self.front) if each.is_file()), None)
        links = dict.fromkeys(_STUDENT_LINK.findall(last.read_text("utf-8", "replace") if last else ""))
        pages = [self.students / Path(unquote(link, errors="surrogateescape")).name for link in links]
        current = {_digests(*student).encode() for student in students}
        staying = sum(seal[1] in current for seal in map(_find_seal, pages) if seal)
        return pages if 2 * staying >= len(pages) else None

    def keep_overview(self) -> None:
        """Before another class's overview, or one essay's report, takes its place."""
        path = self._front_to_replace()
        if _owner(path, "") and b"<title>Class overview</title>" in (content := path.read_bytes()):
            # A namesake's page may have taken the name of one that it links to.
            for page, kept in self._kept_as.items():
                content = content.replace(f'"{self.link(page)}"'.encode(), f'"{self.link(kept)}"'.encode())
            with whole_file(_set_aside(path, "it is the overview of other students or essays")) as stream:
                stream.write(content)


def remove_untouched(pages: Iterable[Path]) -> None:
    for path in pages:
        if _owner(path, path.name):
            path.unlink()
            log.info(f"removed {path.name}, whose student is not in this input.")


def _say_kept(theirs: Path, ours: Path) -> None:
    log.warning(f"{theirs} was edited or made by someone else, so it is kept. The new one is {ours.name}.")


def _beside(path: Path, word: str) -> Iterator[Path]:
    yield path
    yield from (path.with_suffix(f".{word}{number if number > 1 else ''}{path.suffix}") for number in count(1))


def _set_aside(path: Path, why: str) -> Path:
    path.rename(earlier := next(each for each in _beside(path, "earlier") if not each.exists()))
    log.info(f"kept the earlier {path.name} as {earlier.name}, since {why}.")
    return earlier


def _write(path: Path, content: bytes) -> None:
    if _is_unsealed_page(path):
        _set_aside(path, "it may have been edited")
    with whole_file(path) as stream:
        stream.write(content)


def _stem(name: str) -> str:
    """The name's letters in any script, in one case. Latin ones lose their accents."""
    letters = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name).casefold())
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in letters).split()
    stem = unicodedata.normalize("NFC", "-".join(words))[:_LONGEST_STEM]
    return f"student-{stem}".rstrip("-") if not stem or _RESERVED_ON_WINDOWS.fullmatch(stem) else stem
