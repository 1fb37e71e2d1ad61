"""What names say: whose a file is, and which draft a file, a column or a cell stands for."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Sequence

from revtools.classroom.dates import date_ranks, is_dated, without_date
from revtools.errors import RevtoolsError
from revtools.readers.students import CAMEL_CASE_GAP, words_in
from revtools.readers.tables import Table
from revtools.records import grouped

_ORDINALS = {
    "first": 1, "1st": 1, "one": 1, "second": 2, "2nd": 2, "two": 2, "third": 3, "3rd": 3, "three": 3,
    "fourth": 4, "4th": 4, "four": 4,
}  # fmt: skip
_STAGES = {
    "old": 0, "original": 0, "before": 0, "rough": 0, "initial": 0, "pre": 0,
    "new": 98, "revised": 98, "revision": 98, "rewrite": 98, "after": 98, "post": 98, "edited": 98, "final": 99,
}  # fmt: skip
_DRAFT = r"(?:draft|version|ver|revision|rev|attempt)"
_DRAFT_WORDS = re.compile(
    rf"(?<![^\W_])(?:(?:rough|final|first|second|third)?{_DRAFT}(?:\d|[ _#-]+(?:0?\d|one|two|three))?"
    rf"|{'|'.join(_STAGES)}|first|second|third|1st|2nd|3rd|essay|paper|copy(?: of)?|submission"
    r"|(?:untitled|document|doc)\d?|my(?=[ _-]+(?:essay|paper|draft|final|rough|first|second|revis)))"
    r"(?![^\W_])|\(\d\)|draft[ _-]?\d(?!\d)",
    re.IGNORECASE,
)
_SHORT_DRAFT_WORD = re.compile(r"(?<=[\W_])[vd]\d(?![^\W_])|^[vd]\d(?=[\W_])", re.IGNORECASE)
_DRAFT_NUMBER = re.compile(rf"(?i){_DRAFT}[ #]*(\d\d?)(?![\d/.-]| ?[a-z]{{3}})")
_LARGEST_NUMBER = 10_000

Label = tuple[str, str]
"""A writer, and what a row calls their draft."""


def without_draft_words(name: str) -> str:
    """What is left of a file's name when words like "draft 2" and "final" are gone."""
    name = unicodedata.normalize("NFC", name)
    if _DRAFT_WORDS.search(spaced := CAMEL_CASE_GAP.sub(" ", name)) and not _DRAFT_WORDS.search(name):
        name = spaced
    name = _SHORT_DRAFT_WORD.sub("", _DRAFT_WORDS.sub("", name))
    return re.sub(r"([ _.-])[ _.-]+", r"\1", re.sub(r"\(\W*\)", "", name)).strip(" _.,-–")


def draft_rank(name: str) -> int | None:
    """Where a draft of this name comes among others: "draft 2" is 2, "original" is early and "final" is last."""
    words = words_in(name)
    for word in words:
        if word.isdecimal() and len(word) < 3:
            return int(word)
        if word in _ORDINALS:
            return _ORDINALS[word]
    return max((_STAGES[word] for word in words if word in _STAGES), default=0 if "draft" in words else None)


def draft_ranks(names: Collection[str]) -> dict[str, int] | None:
    """Numbers that put the names in order, if all of them tell. Names of one draft get the same."""
    spelled = {name: _spelled(name) for name in names}
    numbers = {name: int(found[1]) for name, text in spelled.items() if (found := _DRAFT_NUMBER.search(text))}
    if len(numbers) == len(spelled):
        return numbers
    if all(map(is_dated, spelled.values())):
        ranks = date_ranks(spelled.values())
        return ranks and {name: ranks[text] for name, text in spelled.items()}
    stages = {name: draft_rank(without_date(text)) for name, text in spelled.items()}
    return None if None in stages.values() else {name: rank or 0 for name, rank in stages.items()}


def _spelled(name: str) -> str:
    """In the key of a column, an underscore stands for whatever parted the numbers of a date."""
    return re.sub(r"(?<=\d)_(?=\d)", "/", name).replace("_", " ")


def in_draft_order(names: Sequence[str]) -> list[str] | None:
    """The names from the oldest draft to the newest, if they tell."""
    ranks = draft_ranks(names) or {}
    return sorted(names, key=ranks.__getitem__) if len(set(ranks.values())) == len(names) else None


def numbered_drafts(table: Table, rows: Sequence[Label]) -> dict[Label, int]:
    """A number for each writer and label of a table with a row a draft: the label's own, or its place in the order."""
    labels = list(dict.fromkeys(label for _, label in rows))
    if all(re.fullmatch(r"\d{1,15}(\.0*)?", label) for label in labels):
        # Numbers this large are dates, as a spreadsheet stores them or as 20270131.
        numbers = {label: int(float(label)) for label in labels}
        return _numbered(rows, numbers, own=max(numbers.values(), default=0) < _LARGEST_NUMBER, dated=True)
    ranks, dated = draft_ranks(labels), all(map(is_dated, labels)) and not all(map(_DRAFT_NUMBER.search, labels))
    # "Week 3" and "Week 5" count one thing. "31 enero" and "14 febrero" do not.
    units = {
        tuple(word for word in words_in(label) if not _is_draft_word(word)) for label in labels if _has_number(label)
    }
    if ranks is None or (len(units) > 1 and not any(map(is_dated, labels))):
        unclear = next((label for label in labels if draft_rank(label) is None), labels[-1])
        raise RevtoolsError(
            f"{table.name}: {unclear[:40]!r} does not say which draft it is, or in what order. Number the drafts 1, "
            "2..., or write dates like 2027-01-31."
        )
    return _numbered(rows, ranks, own=not dated and all(map(_has_number, labels)), dated=dated)


def _numbered(rows: Sequence[Label], ranks: dict[str, int], *, own: bool, dated: bool) -> dict[Label, int]:
    if own:
        return {(writer, label): ranks[label] for writer, label in rows}
    held = {
        writer: {ranks[label] for _, label in theirs} for writer, theirs in grouped(rows, lambda row: row[0]).items()
    }
    # Dates are the class's rounds if someone has them all, and otherwise the days on which each student handed in.
    every = set(ranks.values())
    orders = {writer: sorted(each) for writer, each in held.items()} if dated and every not in held.values() else {}
    rounds = sorted(every)
    return {(writer, label): bisect_right(orders.get(writer, rounds), ranks[label]) for writer, label in rows}


def is_draft_name(name: str, *others: str, dated: bool = False) -> bool:
    """Whether a heading says which draft it is about, and otherwise has only words like "text" or the ones given."""
    by_date = is_dated(_spelled(name))
    words = words_in(without_date(_spelled(name)) if by_date else name)
    tells = dated if by_date else draft_rank(name) is not None and name[0] != "0"
    return tells and all(_is_draft_word(word) or word in others for word in words)


def _is_draft_word(word: str) -> bool:
    short = ("draft", "version", "v", "d", "st", "nd", "rd", "th")
    return word.isdecimal() or word in _ORDINALS or word in _STAGES or word in short


def _has_number(label: str) -> bool:
    return bool(re.search(r"\d", label))
