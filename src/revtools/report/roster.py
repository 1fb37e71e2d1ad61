"""A report's records, gathered by writer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from revtools.errors import counted
from revtools.records import Record, commented_passages, draft_numbers, pair_id, writer_of
from revtools.report.changes import ChangeCounts
from revtools.report.comparison import Comparison, View
from revtools.report.display import one_line, shortened, without_paths
from revtools.report.role_mix import mix_of, pooled
from revtools.report.score_change import Scores
from revtools.report.steps import next_steps
from revtools.reviews import unplaced_message
from revtools.schema import SIDES
from revtools.streams import error_of, screened

_LONGEST_NAME = 200
_MADE_UP_NAME = re.compile(r"writer-[0-9a-f]{6}|[0-9a-f]{12}")


class Work:
    """One pair or several, summed up for a line of a table."""

    def __init__(self, name: str, comparisons: Sequence[Comparison], scores: Scores) -> None:
        self.name, self.comparisons, self.scores = name, comparisons, scores
        self.counts = ChangeCounts(change for each in comparisons for change in each.changes)
        self.mix = mix_of(comparisons)
        changed, commented = zip(*(commented_passages(each.record) for each in comparisons), strict=True)
        self.comments = sum(changed), sum(commented)


class Round(Work):
    """One pair in the course of a writer's revising."""

    def __init__(self, name: str, comparison: Comparison, current: bool) -> None:
        super().__init__(name, [comparison], Scores.between(comparison.record, comparison.record))
        self.comparison, self.steps = comparison, next_steps(comparison, current)


class Student(Work):
    def __init__(self, name: str, identity: str, comparisons: list[Comparison]) -> None:
        """The `identity` is the same on every run, and no one else's."""
        ordered, numbers = _in_order(comparisons)
        # The scores are over the course of one essay or, of several essays, the last one's.
        super().__init__(name, comparisons, Scores.between(ordered[0 if numbers else -1].record, ordered[-1].record))
        self.identity, self.title = identity, f"Writer {name}" if name.isdigit() else name
        self.first_draft: str = ordered[0].record["old"]
        self.drafts = {number for each in comparisons for number in draft_numbers(each.record) or ()}
        self.is_course = len(numbers) > 1
        """Whether the pairs follow one essay through three or more drafts."""
        self.rounds = list(_rounds(ordered, numbers))


def _in_order(comparisons: list[Comparison]) -> tuple[list[Comparison], list[tuple[int, int]]]:
    """The pairs in order, with their drafts' numbers if they are steps of one essay."""
    by_number = {numbers: each for each in comparisons if (numbers := draft_numbers(each.record))}
    if len(by_number) == len(comparisons):
        return [by_number[key] for key in sorted(by_number)], sorted(by_number)
    chained = all(earlier.record["new"] == later.record["old"] for earlier, later in pairwise(comparisons))
    return comparisons, list(pairwise(range(1, len(comparisons) + 2))) if chained else []


def _rounds(comparisons: list[Comparison], numbers: list[tuple[int, int]]) -> Iterator[Round]:
    revised = {each.record["old"] for each in comparisons if each.record["old"] != each.record["new"]}
    for count, each in enumerate(comparisons, 1):
        own = numbers[count - 1] if numbers else draft_numbers(each.record)
        drafts = "draft {} to draft {}".format(*own) if own else ""
        name = drafts.capitalize() if numbers else ", ".join(filter(None, [f"Pair {count}", drafts]))
        # Advice on a draft that has been revised since is out of date.
        yield Round(name, each, current=count == len(comparisons) if numbers else each.record["new"] not in revised)


class FailedPair(NamedTuple):
    name: str
    message: str
    writer: str | None


class Roster:
    def __init__(self, students: list[Student], failures: list[FailedPair], remarks: list[str], view: View) -> None:
        self.students, self.failures, self.remarks, self.view = students, failures, remarks, view
        self.is_class = len(students) != 1 or any(each.writer not in (None, students[0].name) for each in failures)
        """Whether the report is about anything but one writer."""
        self.comparisons = [each for student in students for each in student.comparisons]
        self.counts = ChangeCounts(change for each in self.comparisons for change in each.changes)
        self.last_draft = max((number for each in students for number in each.drafts), default=0)
        self.mix = pooled([(student.mix.shares, 1) for student in students if student.mix])
        """Each student weighs the same."""

    @property
    def summary(self) -> str:
        counts = {"student": len(self.students), "pair": len(self.comparisons), "change": self.counts.total}
        return ", ".join(counted(number, noun) for noun, number in counts.items()) + "."

    @property
    def notice(self) -> str:
        notices = {
            frozenset((*fact, each.scheme) for fact in each.sources.items() if fact[1]): each.notice
            for each in self.comparisons
            if each.notice
        }
        # A pair with nothing to judge speaks of its purposes alone, which a fuller notice covers.
        return " ".join(notice for facts, notice in notices.items() if not any(facts < other for other in notices))


def gather(records: Iterable[Record], view: View, remarks: Iterable[str]) -> Roster:
    pairs: dict[str | int, list[Comparison]] = {}
    failures, unplaced = [], []
    key: str | int = 0
    for number, record in enumerate(screened("show", records), 1):
        if message := error_of(record):
            failures.append(_failure(record, number, message))
            continue
        # A shared id does not prove that two pairs are one writer's, and a page must hold no one else's work.
        if record.get("writer") not in (None, ""):
            key = writer_of(record)
        elif not (isinstance(key, int) and key in pairs and _continues(pairs[key][-1].record, record)):
            key = number
        pairs.setdefault(key, []).append(Comparison(record, view))
        for correction in record.get("review", {}).get("unplaced", ()):
            unplaced.append(f"{_title_of(record)}: {unplaced_message(correction)}")
    students = []
    for number, (key, own) in enumerate(pairs.items(), 1):
        name = _title_of(own[-1].record) or ("Essay" if len(pairs) == 1 else f"Essay {number}")
        identity = key if isinstance(key, str) else f"{writer_of(own[0].record)} {pair_id('', own[0].record['old'])}"
        students.append(Student(name, identity, own))
    return Roster(students, failures, list(dict.fromkeys(map(without_paths, [*remarks, *unplaced]))), view)


def _continues(earlier: Record, later: Record) -> bool:
    return bool(earlier["new"].strip() and earlier["old"] != earlier["new"] == later["old"])


def _failure(record: Record, number: int, message: str) -> FailedPair:
    writer, name = ("" if record.get(field) is None else str(record[field]) for field in ("writer", "id"))
    files = [record[field] for side in SIDES if (field := f"{side}_file") in record]
    name = without_paths(name if name and not _MADE_UP_NAME.fullmatch(name) else writer or f"record {number}")
    return FailedPair(shortened(name, _LONGEST_NAME), without_paths(message, files), _fitted(writer) or None)


def _title_of(record: Record) -> str:
    """The writer; in place of a hash that stands in for one, what the latest file's name says."""
    if not _MADE_UP_NAME.fullmatch(writer := writer_of(record)):
        return _fitted(writer)
    file = record.get("new_file")
    if not isinstance(file, str) or file.startswith("/dev/"):
        return ""
    from revtools.classroom.draft_names import without_draft_words

    return _fitted(without_draft_words(PurePath(file).stem))


def _fitted(name: str) -> str:
    return shortened(one_line(name), _LONGEST_NAME)
