"""What can be said of a class, and the tables that the terminal and the page share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from revtools.errors import counted
from revtools.labels import REASONS_BY_VERDICT
from revtools.report import phrases
from revtools.report.roster import Roster, Student, Work
from revtools.report.score_change import Scores
from revtools.schema import SIDES
from revtools.text.lines import word_count

_ROLE = "Main role"
_SURFACE = "Surface"
_FAILED_ADDITIONS = "Weak additions"
DETAILS = (_SURFACE, _FAILED_ADDITIONS)
"""The columns that give way where there is little room."""
_MOST_TO_READ_FIRST = 5
_MUCH_SHORTER = 0.7


class Cell(NamedTuple):
    text: str
    number: float | None = None
    """What a column of figures is sorted by."""


class WorkTable(NamedTuple):
    columns: dict[str, list[Cell]]
    footnotes: list[str]

    @property
    def figures(self) -> set[str]:
        """The titles of the columns that hold figures."""
        return set(list(self.columns)[1:]) - {_ROLE}


def read_first(roster: Roster) -> list[tuple[Student, str]]:
    """The few students who most need the teacher's eye, each with why."""
    last = roster.last_draft
    due = last if 2 * sum(last in each.drafts for each in roster.students) >= len(roster.students) else None
    found = [(student, concerns) for student in roster.students if (concerns := sorted(_concerns(student, due)))]
    found.sort(key=lambda item: (item[1][0][0], -len(item[1])))
    return [(student, " ".join(why for _, why in concerns)) for student, concerns in found[:_MOST_TO_READ_FIRST]]


def _concerns(student: Student, due: int | None) -> Iterator[tuple[int, str]]:
    """Each with its rank, the most pressing first. `due` is a draft that most of the class has handed in."""
    counts, last = student.counts, student.rounds[-1].comparison
    changed, commented = student.comments
    old_words, new_words = (word_count(last.record[side]) for side in SIDES)
    _, gain = student.scores.figures(percent=len(student.scores.ranges) > 1)
    failed, helped = counts.verdicts["did-not-help"], counts.verdicts["helped"]
    if empty := next((each.empty_side for each in student.comparisons if each.empty_side), None):
        yield 0, f"The {empty} draft is empty."
    if due and student.drafts and due not in student.drafts:
        yield 0, f"Has no draft {due}."
    if counts.copied:
        yield 1, f"Copied from the source without quotation marks in {counted(counts.copied, 'sentence')}."
    if counts.reversals:
        yield 2, "Now says the opposite of the earlier draft."
    if all(each.is_unchanged for each in student.comparisons):
        yield 3, "Changed nothing."
    elif counts.total and counts.total == counts.aside:
        yield 3, "Changed only headings or references."
    if 2 * changed < commented:
        yield 4, f"Made a change at {changed} of {counted(commented, 'commented passage')}."
    if failed > max(1, helped):
        yield 5, f"{failed} changes did not help, and {helped} did."
    if 0 < new_words < _MUCH_SHORTER * old_words and not last.is_excerpt:
        yield 6, f"Cut the essay from {old_words:,} to {new_words:,} words."
    if gain and gain < 0 and last.view.verdicts:
        yield 7, f"The score fell: {student.scores}."
    if counts.only_surface:
        yield 8, "Changed only the wording."


def groups(roster: Roster) -> dict[str, list[Student]]:
    """The questions that a teacher asks first."""
    students, last, found = roster.students, roster.last_draft, {}
    if roster.counts.purposes:
        found["Only proofread"] = [each for each in students if each.counts.only_surface]
        found["Added evidence"] = [each for each in students if each.counts.added["evidence"]]
    if roster.counts.verdicts:
        found["Made additions that did not help"] = [each for each in students if each.counts.failed_additions]
    rare = {
        f"Has no draft {last}": [each for each in students if each.drafts and last not in each.drafts],
        "Changed their stand": [each for each in students if each.counts.reversals],
        "Copied without quotation marks": [each for each in students if each.counts.copied],
        "Changed nothing": [each for each in students if all(pair.is_unchanged for pair in each.comparisons)],
        "Has a warning to check": [each for each in students if any(pair.warnings for pair in each.comparisons)],
    }
    return found | {title: members for title, members in rare.items() if members}


def troubles(roster: Roster) -> dict[str, int]:
    """Why changes did not help, and for how many students: what to teach next."""
    counts: Counter[str] = Counter()
    for student in roster.students:
        failed = (each for pair in student.comparisons for each in pair.changes if each.verdict == "did-not-help")
        counts.update(sorted({each.reason for each in failed if each.reason and each.reason != "minimal"}))
    known = REASONS_BY_VERDICT["did-not-help"]
    return {
        f"It {known[name]}." if name in known else phrases.reason(name, "add"): count
        for name, count in counts.most_common()
    }


def work_table(title: str, lines: Sequence[Work]) -> WorkTable:
    """A line for each student, or for each of a student's rounds. Columns with nothing to go on are left out."""
    tallies = [line.counts for line in lines]
    counts = {"Changes": [each.total for each in tallies]}
    if any(each.purposes for each in tallies):
        counts[_SURFACE] = [each.types["surface"] for each in tallies]
        counts["Content"] = [each.types["content"] for each in tallies]
        counts["Evidence added"] = [each.added["evidence"] for each in tallies]
    if any(each.verdicts for each in tallies):
        for verdict, words in phrases.VERDICT_WORDS.items():
            counts[words.capitalize()] = [each.verdicts[verdict] for each in tallies]
        counts[_FAILED_ADDITIONS] = [each.failed_additions for each in tallies]
    columns = {title: [Cell(line.name) for line in lines]}
    columns |= {name: [Cell(f"{each:,}", each) for each in column] for name, column in counts.items()}
    footnotes = []
    shares = [line.comments for line in lines]
    if any(total for _, total in shares):
        columns["Comments"] = [Cell(f"{n} of {total}", n / total) if total else Cell("") for n, total in shares]
        footnotes.append("Comments: the commented passages with a change in or next to them, good or bad.")
    mixes = [line.mix for line in lines]
    if any(mixes):
        columns[_ROLE] = [Cell(mix.main + "*" * mix.few if mix else "") for mix in mixes]
        footnotes += ["* A rough guess: it rests on very few changes."] * any(mix and mix.few for mix in mixes)
    scores = [line.scores for line in lines]
    if lines[0].comparisons[0].view.verdicts and any(map(str, scores)):
        score_columns, footnote = _score_columns(scores)
        columns |= score_columns
        footnotes += filter(None, [footnote])
    return WorkTable(columns, footnotes)


def _score_columns(scores: Sequence[Scores]) -> tuple[dict[str, list[Cell]], str]:
    """Score sorts by the new score, and Gain by the gain."""
    ranges = {ends for each in scores for ends in each.ranges}
    percent = len(ranges) > 1
    columns: dict[str, list[Cell]] = {"Score": [], "Gain": []}
    for each in scores:
        new, gain = each.figures(percent)
        text = str(each if percent else Scores(*(score._replace(ends=None) for score in each)))
        columns["Score"].append(Cell(text, new))
        columns["Gain"].append(Cell("" if gain is None else f"{gain:+.0f}%" if percent else f"{gain:+.4g}", gain))
    if not any(cell.text for cell in columns["Gain"]):
        del columns["Gain"]
    if percent:
        return columns, "The scores have different ranges, so they are compared in percent of their range."
    return columns, "".join(f"Scores run from {ends[0]:g} to {ends[1]:g}." for ends in ranges if ends)
