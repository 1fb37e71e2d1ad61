"""Which files of two or more folders are one student's. A match that could be wrong is not made."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from revtools.classroom.dates import without_date
from revtools.classroom.draft_names import without_draft_words
from revtools.classroom.platforms import Origin, as_submitted, origin_of, without_index
from revtools.errors import RecordError, log
from revtools.readers import documents
from revtools.readers.files import File
from revtools.readers.students import unaccented, words_in
from revtools.records import grouped

_LASTING_NUMBERS = {"canvas", "brightspace"}
_LAST_DIGIT = re.compile(r"[ _.-]?(?<!\d)(\d)$")
_LEAST_TO_TELL = 3
_NEARLY_ALL = 0.75
_GROUP_WORDS = {"period", "class", "section", "group", "block", "hour", "grade", "late", "submissions", "essays"}


@dataclass(eq=False)
class _Submission:
    """The files of one folder that bear one name."""

    name: str
    system: str = ""
    number: str = ""
    files: list[File] = field(default_factory=list)
    is_id: bool = False
    """The name is a number or a user name, which no namesake shares."""

    @property
    def words(self) -> tuple[str, ...]:
        return words_in(self.name)

    @cached_property
    def essays(self) -> list[File]:
        """A picture beside an essay does not make it unclear which file is meant, nor does a note to the teacher."""
        files = [file for file in self.files if file.path.suffix.lower() in documents.SUFFIXES] or self.files
        typed = [file for file in files if _is_typed(file)]
        if not typed or len(typed) == len(files):
            return files
        uploads = [file for file in files if file not in typed]
        if not (longest := max(map(_length, typed))):
            return uploads
        # An upload that cannot be read is more likely the essay than a note is.
        return typed if all(0 < _length(file) < longest for file in uploads) else uploads


def _is_typed(file: File) -> bool:
    return bool((origin := origin_of(file)) and origin.typed)


def _length(file: File) -> int:
    try:
        return len(documents.read_draft(file).text.strip())
    except RecordError:
        return 0


class FilePair(NamedTuple):
    writer: str
    student_id: str | None
    draft: int
    """The number of the older draft, from 1."""
    old: File
    new: File
    vouched: bool
    """An id joins the two, and not only a name."""


def pair_up(folders: Sequence[Sequence[File]]) -> list[FilePair]:
    """Pairs from each folder and the next, a student at a time. Each file that is in none gets a warning."""
    submissions = [_submissions(files) for files in folders]
    courses: dict[_Submission, list[tuple[int, _Submission, _Submission]]] = {}
    first_of: dict[_Submission, _Submission] = {}
    for draft, (earlier, later) in enumerate(pairwise(submissions), 1):
        for old, new in _matches(earlier, later):
            if len(old.essays) == len(new.essays) == 1:
                first_of[new] = first_of.setdefault(old, old)
                courses.setdefault(first_of[old], []).append((draft, old, new))
    _warn_of_unpaired(submissions, first_of)
    pairs = []
    for first, writer in _writers(list(courses), submissions).items():
        for draft, old, new in courses[first]:
            student_id = old.number if old.system == "canvas" else None
            vouched = (old.is_id and new.is_id) or bool(old.number and old.number == new.number)
            pairs.append(FilePair(writer, student_id, draft, old.essays[0], new.essays[0], vouched))
    pairs.sort(key=lambda pair: [word.zfill(12) if word.isdigit() else word for word in words_in(pair.writer)])
    return pairs


def _warn_of_unpaired(folders: list[list[_Submission]], paired: Collection[_Submission]) -> None:
    everyone = [one for folder in folders for one in folder]
    used = {one.essays[0].name for one in paired}
    crowded = _repeated(folders, _loose) | {_loose(one) for one in everyone if len(one.essays) > 1}
    for one in everyone:
        if one in paired:
            reason = "the student's essay is another file"
        elif not one.words:
            reason = "its name does not say whose it is. Rename it after the student"
        elif _loose(one) in crowded:
            reason = f"ambiguous, as one folder has several files for {one.name!r}. Remove or rename some"
        else:
            reason = "it has no partner in the folder before or after"
        for file in one.files:
            if file.name not in used and (file in one.essays or not _is_typed(file) or _length(file)):
                log.warning(f"{file.name} is left out: {reason}.")


def _repeated(folders: list[list[_Submission]], key: Callable[[_Submission], Hashable]) -> set[Hashable]:
    """The keys that any one folder has more than once."""
    return {value for folder in folders for value, count in Counter(map(key, folder)).items() if count > 1}


def student_of(file: File) -> str:
    return _identify(file, origin_of(file)).name


def _identify(file: File, origin: Origin | None) -> _Submission:
    if origin:
        return _Submission(origin.name, origin.platform, origin.number, is_id=not origin.number)
    parts = map(without_draft_words, file.path.with_name(file.path.stem or "_").parts)
    return _Submission("/".join(filter(None, parts)))


def _submissions(files: Sequence[File]) -> list[_Submission]:
    found: dict[Hashable, _Submission] = {}
    files = list(map(as_submitted, without_index(files)))
    identified = [_identify(file, origin_of(file)) for file in files]
    canvas = [(one.name, one.number) for one in identified if one.system == "canvas"]
    # If "cars_2027_0915_" opens every name, it is a title and a date, and only looks like Canvas's.
    if len(canvas) == len(files) > 1 and len(set(canvas)) == 1:
        identified = [_identify(file, None) for file in files]
    # A digit that ends nearly every name is the draft's number, as in "ana_1" and "ben_1".
    endings = {one.name: match for one in identified if not one.system and (match := _LAST_DIGIT.search(one.name))}
    counts = Counter(match[1] for match in endings.values())
    for file, one in zip(files, identified, strict=True):
        if (match := endings.get(one.name)) and counts[match[1]] >= max(2, _NEARLY_ALL * len(files)):
            one.name = one.name[: match.start()]
        found.setdefault((one.words, one.number), one).files.append(file)
    # "s17" is an id where most names have a number of their own. One file called "Fahrenheit 451" has a title.
    numbers = {one: tuple(re.findall(r"\d+|\S+@", without_date(one.name))) for one in found.values() if not one.system}
    counted = Counter(numbers.values())
    numbered = [one for one, number in numbers.items() if number and counted[number] == 1]
    for one in numbered if len(numbered) >= _NEARLY_ALL * len(numbers) else ():
        one.is_id = True
    return list(found.values())


def _loose(submission: _Submission) -> tuple[str, ...]:
    return tuple(map(unaccented, submission.words))


def _matches(earlier: list[_Submission], later: list[_Submission]) -> Iterator[tuple[_Submission, _Submission]]:
    """Try keys from the surest down. A key counts only if nobody else in either folder has it."""
    if len(earlier) == len(later) == 1 and not earlier[0].words and not later[0].words:
        yield earlier[0], later[0]
    # Moodle numbers students afresh for each assignment, but alike in two downloads of one.
    before, after = (
        {(one.words, one.number) for one in folder if one.system == "moodle"} for folder in (earlier, later)
    )
    lasting = _LASTING_NUMBERS | ({"moodle"} if before & after else set())

    def numbers_agree(old: _Submission, new: _Submission) -> bool:
        return not (old.system == new.system and old.system in lasting) or old.number == new.number

    titles = dict.fromkeys(earlier, _title_words(earlier)) | dict.fromkeys(later, _title_words(later))

    def untitled(one: _Submission) -> Hashable:
        words = [places[0][1] for places in _places(one) if titles[one].isdisjoint(places)]
        return any(not word.isdigit() or len(word) > 3 for word in words) and tuple(words)

    def unique(key: Callable[[_Submission], Hashable]) -> list[tuple[_Submission, _Submission]]:
        olds, news = grouped(earlier, key), grouped(later, key)
        alone = (value for value in olds if value and len(olds[value]) == len(news.get(value, ())) == 1)
        return [(olds[value][0], news[value][0]) for value in alone]

    found = unique(lambda one: one.words and (one.words, one.number))
    found += [pair for pair in unique(lambda one: one.system == "canvas" and one.number) if _renamed(*pair)]
    found += unique(lambda one: one.system == "brightspace" and one.number)
    found += unique(_loose)
    # These two rest on a guess at how the folders are laid out, which most of the class must bear out.
    for guessed, least in ((unique(untitled), _LEAST_TO_TELL), (unique(_own_folder), 2)):
        if len(guessed) >= max(least, max(len(earlier), len(later)) / 2):
            found += guessed
    taken: set[_Submission] = set()
    for old, new in found:
        if taken.isdisjoint((old, new)) and numbers_agree(old, new):
            taken |= {old, new}
            yield old, new


def _renamed(old: _Submission, new: _Submission) -> bool:
    """Whether the first or the last name stayed. A number alone might be a year or a course."""
    alike = old.name[:3] == new.name[:3] or old.name[-3:] == new.name[-3:]
    return alike and not re.fullmatch(r"20\d\d", old.number)


def _title_words(folder: list[_Submission]) -> set[tuple[int, str]]:
    """Words that nearly every file of a folder has in one place, and that therefore name the assignment."""
    counts = Counter(place for one in folder if not one.system for places in _places(one) for place in places)
    return {place for place, count in counts.items() if count >= max(_LEAST_TO_TELL, _NEARLY_ALL * len(folder))}


def _places(submission: _Submission) -> list[tuple[tuple[int, str], tuple[int, str]]]:
    """Each word with its place, counted from the start and from the end."""
    words = _loose(submission)
    return [((index, word), (index - len(words), word)) for index, word in enumerate(words)]


def _own_folder(submission: _Submission) -> Hashable:
    """The words of the subfolder, unless it looks like a whole group's."""
    words = words_in(without_draft_words(str(submission.files[0].path.parent)))
    is_group = _GROUP_WORDS.intersection(words) or any(word.isdigit() and len(word) < 3 for word in words)
    return not submission.system and not is_group and words


def _writers(firsts: list[_Submission], folders: list[list[_Submission]]) -> dict[_Submission, str]:
    """A name for each student that no other has."""
    titles: dict[_Submission, frozenset[str]] = {}
    for folder in folders:
        titles |= dict.fromkeys(folder, frozenset(word for _, word in _title_words(folder)))
    shared, crowds = _repeated(folders, lambda one: one.words), _repeated(folders, _own_folder)

    def short(one: _Submission) -> str:
        if one.system:
            return f"{one.name} ({one.number})" if one.words in shared else one.name
        if _own_folder(one) and _own_folder(one) not in crowds:
            return one.name.rpartition("/")[0] or one.name
        pieces = re.split(r"([\s_/-]+)", one.name)
        kept = [
            piece + gap
            for piece, gap in zip(pieces[::2], [*pieces[1::2], ""], strict=True)
            if not titles[one].issuperset(map(unaccented, words_in(piece)))
        ]
        name = "".join(kept).strip(" _/-")
        return name if re.search(r"[^\W\d]", name) else one.name or one.files[0].path.stem

    names = {one: short(one) for one in firsts}
    people = Counter(name for name, _ in {(name, (one.words, one.number)) for one, name in names.items()})
    return {
        one: name if people[name] == 1 else f"{one.name} ({one.number})" if one.number else one.name
        for one, name in names.items()
    }
