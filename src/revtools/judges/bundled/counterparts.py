"""What else in a pair bears on an added or deleted sentence, found by place and by words."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property

from revtools.alignment.gaps import Gap, gaps_of
from revtools.contexts.draft import Draft
from revtools.contexts.pair import Pair
from revtools.judges.fast.wording import content_words, share
from revtools.records import grouped, judged_text, own_indices
from revtools.text.normalise import plain, skeleton

_REACH = 40  # Revisions on either side among which a twin is sought.
_LEAST_OVERLAP = 0.3
_SMALL_GAP = 4
_LEAST_COPIED_WORDS = 5
_MOST_CUT = 3
_COPY_REACH = 100
_NEARLY = 0.85  # Of a sentence's content words.


class Counterparts:
    """Methods take and return the numbers of revisions."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.body = {number: each for number, each in enumerate(pair.revisions) if each.get("body", True)}
        self.deleted = [number for number, each in self.body.items() if each["op"] == "delete"]
        self.added = [number for number, each in self.body.items() if each["op"] == "add"]
        self._deleted_at = sorted(pair.revisions[number]["old_index"][0] for number in self.deleted)
        self._added_at = [pair.revisions[number]["new_index"][0] for number in self.added]

    @cached_property
    def _gaps(self) -> dict[int, Gap]:
        gaps = gaps_of(self.pair.record)
        return {number: gaps[self.pair.revisions[number]["old_index"][0]] for number in self.deleted}

    def _words(self, number: int) -> frozenset[str]:
        return content_words(judged_text(self.pair.revisions[number]))

    def in_place_of(self, deletion: int) -> list[int]:
        """The additions that stand where a deleted sentence stood."""
        gap = self._gaps[deletion]
        return self.added[bisect_right(self._added_at, gap.after) : bisect_left(self._added_at, gap.before)]

    def possible_twins(self) -> dict[int, int]:
        """For a deletion, the one addition likeliest to be the same sentence rewritten."""
        scored = []
        for deletions in grouped(self.deleted, lambda deletion: self._gaps[deletion].after).values():
            replacements = self.in_place_of(deletions[0])
            small = max(len(deletions), len(replacements)) <= _SMALL_GAP or len(deletions) == len(replacements)
            for rank, deletion in enumerate(deletions):
                middle, own = bisect_left(self._added_at, self._gaps[deletion].place), self._words(deletion)
                opposite = replacements[rank : rank + 1] if small else []
                for addition in {*self.added[max(0, middle - _REACH) : middle + _REACH], *opposite}:
                    other = self._words(addition)
                    score = 2 * len(own & other) / max(len(own) + len(other), 1)
                    score += _LEAST_OVERLAP * (addition in opposite) + 0.15 * (small and addition in replacements)
                    if score >= _LEAST_OVERLAP:
                        scored.append((-score, deletion, addition))
        twins: dict[int, int] = {}
        taken = set()
        for _, deletion, addition in sorted(scored):
            if deletion not in twins and addition not in taken:
                twins[deletion] = addition
                taken.add(addition)
        return twins

    @cached_property
    def _brought_in(self) -> frozenset[str]:
        """Content words that the new draft has where it differs from the old."""
        gained = (content_words(each["new"]) - content_words(each["old"]) for each in self.pair.revisions)
        return frozenset().union(*gained)

    def is_replaced(self, deletion: int) -> bool:
        """Whether something may have taken the place of what a revision cut, there or elsewhere."""
        revision = self.pair.revisions[deletion]
        lost = content_words(revision["old"]) - content_words(revision["new"])
        return (deletion in self._gaps and bool(self.in_place_of(deletion))) or share(lost, self._brought_in) > 0.4

    def is_lone_cut(self, deletion: int) -> bool:
        """Whether its paragraph stands, and next to nothing is new. In a wider rewrite, cutting is as often right."""
        paragraph = self.pair.drafts["old"].paragraph_of[self.pair.revisions[deletion]["old_index"][0]]
        cut = bisect_left(self._deleted_at, paragraph.stop) - bisect_left(self._deleted_at, paragraph.start)
        return len(self.added) <= 1 and cut < len(paragraph) and cut <= _MOST_CUT

    @cached_property
    def copies(self) -> dict[int, int]:
        """For a sentence that is one copy too many, the index of the copy that counts.

        That is one which stands in both drafts, if there is one, and otherwise the first.
        """
        copies: dict[int, int] = {}
        for side, numbers in (("old", self.deleted), ("new", self.added)):
            revised = {own_indices(self.pair.revisions[number])[0]: number for number in numbers}
            copies |= {revised[index]: original for index, original in _copies(self.pair.drafts[side], revised)}
        return copies


def _copies(draft: Draft, revised: Collection[int]) -> Iterator[tuple[int, int]]:
    """Word for word anywhere, or nearly so in another paragraph, where the network does not look."""
    if not revised:
        return
    words, first = [content_words(text) for text in draft.sentences], dict[str, int]()
    for index in sorted(range(len(draft)), key=revised.__contains__):
        text, paragraph = draft.sentences[index], draft.paragraph_of[index]
        original = first.setdefault(skeleton(plain(text)).lower().rstrip(".!?"), index)
        if index not in revised or len(text.split()) < _LEAST_COPIED_WORDS:
            continue
        # An introduction, a topic sentence and a conclusion are there to say things twice.
        if original == index and 0 < paragraph.start < index and paragraph.stop < len(draft):
            others = range(max(draft.paragraphs[0].stop, index - _COPY_REACH), index + _COPY_REACH)
            others = range(others.start, min(others.stop, draft.paragraphs[-1].start))
            alike = (each for each in others if share(words[index], words[each]) >= _NEARLY and each not in paragraph)
            if len(words[index]) >= _LEAST_COPIED_WORDS:
                original = next((each for each in alike if each < index or each not in revised), index)
        if original != index:
            yield index, original
