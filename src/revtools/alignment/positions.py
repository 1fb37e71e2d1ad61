"""Whether a revision is at the beginning, in the middle or at the end of the new draft's body."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

from revtools.records import Group, Record

_REFERENCES = re.compile(
    r"\W*(works? (cited|consulted)|references?( list)?|bibliography|sources?( cited| used)?|citations?|(end|foot)notes)\W*",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"\W*(dear|to whom|to the editors?|hello|hi|greetings|good (morning|afternoon))\b", re.IGNORECASE
)
_SIGN_OFF = re.compile(
    r"\W*(sincerely|sincerly|yours|respectfully|(best|kind|warm) (regards|wishes)|regards|signed|thanks|thank you"
    r"|(from|love|best),|your (student|friend)|word count|the end\W*$)",
    re.IGNORECASE,
)
_CITATION = re.compile(r"\W*(https?://|www\.)\S+$|\[\d+\] ")
_CLOSED = re.compile(r"[.!?…][\"'”’)\]\s]*$")
_SHORT_LINE_WORDS = 14


def positions(record: Record, in_place: Sequence[Group]) -> list[str]:
    """The position of each of an aligned record's revisions. `in_place` are the links between drafts, moves apart."""
    old, new = sentence_positions(record, "old"), sentence_positions(record, "new")
    links = sorted((index, group[1]) for group in in_place for index in group[0])
    linked = [index for index, _ in links]
    spans = record["old_sentences"]

    def where_it_stood(index: int) -> str:
        after = bisect_left(linked, index)
        neighbours = [(links[after - 1][0], links[after - 1][1][-1])] if after else []
        neighbours += [(links[after][0], links[after][1][0])] if after < len(links) else []
        own = [there for here, there in neighbours if spans[here]["paragraph"] == spans[index]["paragraph"]]
        if own and old[index] in (old[here] for here, _ in neighbours):
            return new[own[0]]
        if len(neighbours) == 2 and new[neighbours[0][1]] == new[neighbours[1][1]] != "mid" and old[index] == "mid":
            return new[neighbours[0][1]]
        return old[index]

    return [
        new[revision["new_index"][0]] if revision["new_index"] else where_it_stood(revision["old_index"][0])
        for revision in record["revisions"]
    ]


def sentence_positions(record: Record, side: str) -> list[str]:
    spans = record[f"{side}_sentences"]
    paragraphs = [list(indices) for _, indices in groupby(range(len(spans)), lambda index: spans[index]["paragraph"])]
    if not paragraphs:
        return []
    texts = [record[side][spans[indices[0]]["start"] : spans[indices[-1]]["end"]] for indices in paragraphs]
    body = [paragraphs[number] for number in _body(texts)]
    if len(body) == 1:
        body = [[index] for index in body[0]]
    return ["beg" if index <= body[0][-1] else "end" if index >= body[-1][0] else "mid" for index in range(len(spans))]


def _body(paragraphs: list[str]) -> range:
    """The paragraphs between the front matter and the back matter; all of them, if that would leave none."""
    first = next((number for number, text in enumerate(paragraphs) if not _is_front_matter(text)), 0)
    end = next((n for n in range(first + 1, len(paragraphs)) if _REFERENCES.fullmatch(paragraphs[n])), len(paragraphs))
    last = next((n for n in reversed(range(first, end)) if not _is_back_matter(paragraphs[n])), end - 1)
    return range(first, last + 1)


def _is_front_matter(text: str) -> bool:
    words = text.split()
    if len(words) > _SHORT_LINE_WORDS:
        return False
    long_words = [word for word in words if len(word) > 3]
    title_case = len(long_words) > 1 and not any(word[0].islower() for word in long_words)
    return not _CLOSED.search(text) or title_case or bool(_GREETING.match(text))


def _is_back_matter(text: str) -> bool:
    short = len(text.split()) <= _SHORT_LINE_WORDS
    return bool(_CITATION.match(text)) or (short and (not _CLOSED.search(text) or bool(_SIGN_OFF.match(text))))
