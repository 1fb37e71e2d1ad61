"""The numbered notes beside the drafts. Changes that are one act, such as moving a paragraph, share a note."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from string import ascii_lowercase
from typing import NamedTuple

from revtools.report import phrases
from revtools.report.changes import Change, Remark
from revtools.report.paragraph_changes import ParagraphChange
from revtools.report.places import Place

PARAGRAPH_TITLES = {
    "added": "Added a paragraph",
    "cut": "Cut a paragraph",
    "moved": "Moved a paragraph",
    "rewritten": "Rewrote a paragraph",
}

_FEWEST_IN_A_RUN = 3


class NotePart(NamedTuple):
    """What a note says of one of its changes, or of several alike."""

    tag: str
    remarks: list[Remark]
    changes: list[Change]


class Note(NamedTuple):
    number: int
    title: str
    label: str
    """The purpose, if it has one alone."""
    meaning: str
    changes: list[Change]
    parts: list[NotePart]

    @property
    def heading(self) -> str:
        labelled = f"{self.label} ({self.meaning})" if self.label else self.meaning
        return f"{self.title}: {labelled}" if labelled else self.title


def numbered_notes(
    changes: list[Change], paragraphs: list[ParagraphChange], places: Mapping[str, Sequence[Place]], singly: bool
) -> list[Note]:
    """It also gives each change its tag. `singly` gives every change a note, even one of which nothing is known."""
    order = {change: number for number, change in enumerate(changes)}
    groups = [("", [change]) for change in changes] if singly else _groups(changes, paragraphs, places)
    notes: list[Note] = []
    for title, members in sorted(groups, key=lambda group: min(map(order.__getitem__, group[1]))):
        members = sorted(members, key=order.__getitem__)
        number = len(notes) + 1
        if singly or title or any(each.purpose or each.remarks or each.is_moved for each in members):
            title = title or _told(members)[-1].action.capitalize()
            notes.append(Note(number, title, *_about(members), members, _parts(number, members)))
    return notes


def _groups(
    changes: list[Change], paragraphs: list[ParagraphChange], places: Mapping[str, Sequence[Place]]
) -> Iterator[tuple[str, list[Change]]]:
    yield from ((PARAGRAPH_TITLES[kind], members) for kind, members in paragraphs)
    grouped = {change for _, members in paragraphs for change in members}
    for run in _runs([change for change in changes if change not in grouped], places):
        grouped.update(run)
        yield f"{run[0].action.capitalize()} {sum(len(each.indices(each.side)) for each in run):,} sentences", run
    halves: dict[object, list[Change]] = {}
    for aside, stretch in groupby(changes, lambda change: change.is_aside):
        members = [change for change in stretch if change not in grouped]
        if aside:
            actions = {change.action for change in members}
            yield actions.pop().capitalize() if len(actions) == 1 else "Changed", members
            continue
        for change in members:
            if change.is_half:
                row = places[change.side][change.first].row
                halves.setdefault(frozenset((change, change.twin)) if change.twin else row, []).append(change)
            else:
                yield "", [change]
    yield from (("", members) for members in halves.values())


def _runs(changes: list[Change], places: Mapping[str, Sequence[Place]]) -> Iterator[list[Change]]:
    """Neighbours in one paragraph that were all added, all deleted or all moved."""
    runs: dict[tuple[str, float, int], list[Change]] = {}
    for change in changes:
        if change.action in ("added", "deleted", "moved") and not change.is_aside:
            row, last = places[change.side][change.first].row, change.indices(change.side)[-1]
            run = runs[change.action, row, last] = runs.pop((change.action, row, change.first - 1), [])
            run.append(change)
    return (run for run in runs.values() if len(run) >= _FEWEST_IN_A_RUN)


def _told(changes: list[Change]) -> list[Change]:
    return [each for each in changes if each.is_counted or each.twin not in changes]


def _about(changes: list[Change]) -> tuple[str, str]:
    if changes[0].is_aside:
        return "", phrases.ASIDE
    purposes = Counter(change.purpose for change in _told(changes) if change.purpose)
    whose = ", says your teacher" * any("purpose" in change.review for change in changes)
    if len(purposes) == 1:
        [purpose] = purposes
        return purpose, phrases.PURPOSE_WORDS[purpose] + whose
    if not purposes or all(change.is_moved for change in changes):
        return "", ""
    return "", phrases.several_purposes([purpose for purpose, _ in purposes.most_common(3)]) + whose


def _parts(number: int, changes: list[Change]) -> list[NotePart]:
    alike: dict[tuple[Remark, ...], list[Change]] = {}
    for change in changes:
        change.tag = str(number)
        remarks = change.remarks
        if len(_told(changes)) > 1 and "purpose" in change.review and change.purpose:
            label = f"{change.purpose} ({phrases.PURPOSE_WORDS[change.purpose]})"
            remarks = [Remark("teacher", "Your teacher's label:", label), *remarks]
        if change.twin and len(changes) == 1:  # Its twin is in another note, which may be far away.
            caption, side = ("Now:", "new") if change.op == "delete" else ("Before:", "old")
            remarks = [*remarks, Remark("detail", "", caption, change.text(side))]
        if remarks:
            alike.setdefault(tuple(remarks), []).append(change)
    parts = []
    for count, (said, members) in enumerate(alike.items()):
        letters = ascii_lowercase[count % 26] * (count // 26 + 1) if len(members) < len(_told(changes)) else ""
        for change in members:
            change.tag = f"{number}{letters}"
        parts.append(NotePart(f"{number}{letters}" if letters else "", list(said), members))
    return parts
