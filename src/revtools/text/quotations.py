"""Whether a sentence's words come from a source text, and whether quotation marks say so."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from revtools.text.diff import diff
from revtools.text.lines import is_greeting
from revtools.text.normalise import repaired
from revtools.text.sentences import sentences_in

Status = Literal["quoted", "copied", "misquoted", "not-found"]

# Shorter runs are names and set phrases, which any writer on the topic would use.
_COPIED_WORDS = 8
_SHORTEST_SENTENCE = 5
_QUOTED_WORDS = 3
_LONG_QUOTATION_WORDS = 5
_ALIKE = 0.5
_MOST_CANDIDATES = 5
_WORD = re.compile(r"\w+(?:['’]\w+)*")
# A single mark counts only at the edge of a word, since inside one it is an apostrophe.
_QUOTATION = re.compile(r'[“„«"][^“”„«»"]*[”“»"]' r"|(?<!\w)['‘](?=\w)(?:[^'‘’]|(?<=\w)['’](?=\w)){1,2000}?['’](?!\w)")
# Words that lead on to the next paragraph. A label such as "Conclusion:" has none in lower case.
_LEAD_IN = re.compile(r"\s[a-z].*[^\d\s] ?[:,]$", re.DOTALL)
_CITED_AFTER_STOP = re.compile(r"[.!?…]\s*\((?=[^()]*[A-Z\d])[^()]{1,80}(?<![.!?])\)\.?$")


class Trace(NamedTuple):
    status: Status
    """`misquoted` words stand in quotation marks and are not in a source."""
    sentence: str | None
    """The source's sentence with those words or, for words that are not there, one that is much like them."""


class _Word(NamedTuple):
    text: str
    quoted: bool


def _words(text: str) -> list[str]:
    return [word.casefold().replace("’", "'") for word in _WORD.findall(repaired(text))]


class Sources:
    def __init__(self, texts: Sequence[str]) -> None:
        self._sentences = [sentence for text in texts for sentence in sentences_in(text)]
        self._words = list(map(_words, self._sentences))
        self._sentences_with: dict[str, list[int]] = {}
        for number, words in enumerate(self._words):
            for word in set(words):
                self._sentences_with.setdefault(word, []).append(number)
        # Runs may cross the end of a sentence, since a writer may join two.
        flat = [word for words in self._words for word in words]
        owners = [number for number, words in enumerate(self._words) for _ in words]
        self._runs = {
            tuple(flat[start : start + size]): owners[start + size // 2]
            for size in (_QUOTED_WORDS, _COPIED_WORDS)
            for start in reversed(range(len(flat) - size + 1))
        }
        # Asked for each of a paragraph's sentences.
        self._is_taken_whole = lru_cache(4)(lambda paragraph: self._has_most_of(_words(paragraph)))

    def trace(self, paragraph: str, start: int, end: int, above: str = "") -> Trace:
        """For the sentence at these offsets. Its paragraph is needed, since a quotation may hold several sentences.

        `above` is the last sentence of the paragraph before, which may introduce this one as a block quotation.
        """
        found = self._trace(_marked(paragraph, start, end))
        if found.status == "copied" and _is_set_off(paragraph, above) and self._is_taken_whole(paragraph):
            return found._replace(status="quoted")
        return found

    def _trace(self, words: list[_Word]) -> Trace:
        texts = [word.text for word in words]
        for first in range(len(words) - _COPIED_WORDS + 1):
            run = slice(first, first + _COPIED_WORDS)
            if tuple(texts[run]) in self._runs and not any(word.quoted for word in words[run]):
                return Trace("copied", self._sentences[self._runs[tuple(texts[run])]])
        quoted = [word.text for word in words if word.quoted]
        if len(quoted) >= _QUOTED_WORDS:
            if self._has_most_of(quoted):
                return Trace("quoted", self._closest(quoted, 0))
            if len(quoted) >= _LONG_QUOTATION_WORDS:
                return Trace("misquoted", self._closest(quoted, _ALIKE))
        closest = self._closest(texts, _ALIKE)
        # A short sentence is copied too, if it is taken whole.
        part, whole = sorted([texts, _words(closest or "")], key=len)
        taken = not quoted and len(part) >= _SHORTEST_SENTENCE and f" {' '.join(part)} " in f" {' '.join(whole)} "
        return Trace("copied" if taken else "not-found", closest)

    def _has_most_of(self, words: list[str]) -> bool:
        """An ellipsis or a word in brackets breaks a few runs of a true quotation."""
        runs = [tuple(words[first : first + _QUOTED_WORDS]) for first in range(len(words) - _QUOTED_WORDS + 1)]
        return sum(run in self._runs for run in runs) >= 0.6 * len(runs)

    def _closest(self, words: list[str], least: float) -> str | None:
        """The sentence that shares the most of these words, a rare word counting for more than a common one."""
        shared: Counter[int] = Counter()
        for word in set(words):
            shared.update(dict.fromkeys(own := self._sentences_with.get(word, ()), 1 / max(1, len(own))))
        letters = {
            number: sum(len("".join(words[each.old])) for each in diff(words, self._words[number]) if each.same)
            for number, _ in shared.most_common(_MOST_CANDIDATES)
        }
        best = max(letters, key=letters.__getitem__, default=None)
        if best is None or letters[best] < least * min(len("".join(words)), max(60, len("".join(self._words[best])))):
            return None
        return self._sentences[best]


@lru_cache(4)
def indexed(texts: tuple[str, ...]) -> Sources:
    """A class shares its sources, so they are indexed once."""
    return Sources(texts)


@lru_cache(4)
def _quotations(paragraph: str) -> list[tuple[int, int]]:
    return [match.span() for match in _QUOTATION.finditer(paragraph)]


def _is_set_off(paragraph: str, above: str) -> bool:
    """The signs of a block quotation that outlast its indent: a lead-in, or a citation after its last stop."""
    return bool(
        _CITED_AFTER_STOP.search(paragraph[-100:]) or (_LEAD_IN.search(above[-200:]) and not is_greeting(above))
    )


def _marked(paragraph: str, start: int, end: int) -> list[_Word]:
    spans = [(first, last) for first, last in _quotations(paragraph) if first < end and start < last]
    return [
        _Word(word, any(first <= match.start() < last for first, last in spans))
        for match in _WORD.finditer(paragraph, start, end)
        for word in _words(match[0])
    ]
