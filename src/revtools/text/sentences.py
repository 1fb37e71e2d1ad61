"""Splitting a draft into sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise

from sentencex import get_sentence_boundaries

from revtools import limits
from revtools.errors import RecordError
from revtools.text.normalise import INVISIBLE, plain
from revtools.text.paragraphs import paragraph_spans, visible_lines
from revtools.text.stops import ends_sentence

_NOTE_MARK = (
    r"(?:\d{1,2}(?:[,–-]\d{1,2}){0,3}|(?:\[\^?(?:\d[\d, –-]{0,12}|[a-z]{1,2})\]){1,4}"
    r"|[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁻,]{0,8}|[*†‡]{1,3})"
)
# A sentence may end at a stop, with whatever closes it (quotes, a note mark, their mojibake) and any citation after it,
# before a space; or before a word, where the writer left the space out.
_STOP = re.compile(
    rf"[.!?…¦](?:[^\sA-Za-z0-9.!?…]{{0,40}}(?:(?<!\d\.)(?=\d){_NOTE_MARK}|(?=\[){_NOTE_MARK})?\s+"
    r"(?:(?:\((?=[^()]*[A-Z\d])(?!\w{1,2}\))[^()]{1,60}(?<![.!?])\)|\[\d[\d, –-]{0,12}\])\s+(?=[\"“‘']?[A-Z]))?"
    rf"|(?<=[a-z0-9)%\"”'’][.!?…])(?:[\"”’)\]]|'(?!s\b))?[{INVISIBLE}]?(?=[“‘]?(?:[A-Z][A-Za-z]|[AI]\b(?!\.)))"
    r"|(?<=[a-z]{2}[.!?])(?=[a-z]))"
    r"|[。！？][」』”’）]?\s*"
)
_ADDRESS = re.compile(r"://|www\.|@|/\S*[=/]|\bPh\.D|\w\.(?:com|org|edu|gov|net|info|html|docx|xlsx|pptx|json|jpeg)\b")
_SUBJECT = re.compile(r"(?:i|you|he|she|it|its|we|they|there|th[ie]se?|thats?|the|my|our|their|some|many|people)\b")
_ANY_OPENER = re.compile(r"(?:[a-z]{4}|(?:an?|and|as|but|for|how|if|in|now|one|so|to|why|yet)\s)")
_LONGEST_ASIDE = 100
_ELISION = r"(?:\d\ds?|em|till?|cause|[Tt]is|[Tt]was|n|bout)\b"
_ASIDE = re.compile(
    rf"\([^()]{{1,{_LONGEST_ASIDE}}}\)|\[[^][]{{1,{_LONGEST_ASIDE}}}\]"
    rf"|'(?<![^\s(:]')(?=\w)(?!{_ELISION})(?:[^']|(?<=\w)'(?=\w)){{1,{_LONGEST_ASIDE}}}(?<!\s)'(?!\w)"
)
_AFTER_STOP = re.compile(rf"(?:(?<=[^\W\d][.!?])|(?<=[)'][.!?])|(?<=[.!?]')|(?<=\d\.)(?!\d)){_NOTE_MARK}$")
_CITED = re.compile(r"(?<=[.!?'])(?<![^.!?]') (?:\([^()]+\)|\[[^][]+\])$")
_MARKS = re.compile(r"['()\[\]{}<>*_]")
_PIECES_AT_ONCE = 200


def split(text: str, lines: bool = False, other: str = "") -> list[dict[str, int]]:
    """Sentences that cover every non-space character once. With `lines`, each line is one.

    `other` is another draft of the essay, for the paragraph breaks that this one's wrapping hides.
    """
    starts = list(islice(_line_starts(text) if lines else _sentence_starts(text, other), limits.DRAFT_SENTENCES + 1))
    if len(starts) > limits.DRAFT_SENTENCES:
        raise RecordError(
            f"a draft has over {limits.DRAFT_SENTENCES:,} sentences. Compare the document a chapter at a time."
        )
    # Each sentence runs on to the next, and so takes in any stray control character between them.
    starts[:1] = [(0, 0)]
    sentences = []
    for (start, paragraph), (end, _) in pairwise([*starts, (len(text), 0)]):
        if sentence := text[start:end].lstrip():
            start = end - len(sentence)
            sentences.append({"start": start, "end": start + len(sentence.rstrip()), "paragraph": paragraph})
    return sentences


def sentences_in(text: str) -> list[str]:
    return [text[span["start"] : span["end"]] for span in split(text)]


def _line_starts(text: str) -> Iterator[tuple[int, int]]:
    paragraph = -1
    for line in visible_lines(text):
        paragraph += paragraph < 0 or line.blanks_before > 0
        yield line.span[0], paragraph


def _sentence_starts(text: str, other: str) -> Iterator[tuple[int, int]]:
    for paragraph, (start, end) in enumerate(paragraph_spans(text, other)):
        for offset in _starts(text[start:end]):
            yield start + offset, paragraph


def _starts(paragraph: str) -> Iterator[int]:
    """Each stop is judged in a plain copy, so that spacing and quote style cannot move a boundary."""
    offsets, pieces = [], []
    for start, end in pairwise([0, *_stops(paragraph), len(paragraph)]):
        if piece := " ".join(plain(paragraph[start:end]).split()):
            offsets.append(start)
            pieces.append(piece if piece[-1] in ".!?'" else _AFTER_STOP.sub("", _CITED.sub("", piece)))
    yield 0
    first = 0
    for block in range(0, len(pieces) - 1, _PIECES_AT_ONCE):
        for number, proposed in _proposals(pieces[block : block + _PIECES_AT_ONCE + 1]):
            number += block
            so_far = pieces[first] if first == number - 1 else " ".join(pieces[max(first, number - 8) : number])
            if ends_sentence(so_far, pieces[number], proposed):
                first = number
                yield offsets[number]


def _stops(paragraph: str) -> Iterator[int]:
    uncased = paragraph.lstrip()[:1].islower()
    for stop in _STOP.finditer(paragraph):
        if not stop[0][-1].isspace() and stop[0][0] not in "。！？":
            before, after = paragraph[max(0, stop.start() - 200) : stop.end()], paragraph[stop.end() : stop.end() + 60]
            if _ADDRESS.search(before.split()[-1] + "".join(after.split()[:1])):
                continue
            # From a writer who uses capitals, a stop before a lower-case word is as often a slip for a comma.
            if after[:1].islower() and not (_SUBJECT.match(after) or (uncased and _ANY_OPENER.match(after))):
                continue
        yield stop.end()


def _proposals(pieces: list[str]) -> Iterator[tuple[int, bool]]:
    """Each piece but the first and those in a short quotation or bracket, and whether sentencex starts one there."""
    copy = " ".join(pieces)
    starts = list(accumulate((len(piece) + 1 for piece in pieces), initial=0))
    # Left to sentencex, one unclosed quote or bracket would swallow the rest of the paragraph.
    ends = (each["start_index"] for each in get_sentence_boundaries("en", _MARKS.sub(" ", copy)))
    proposed, inside = set(), set[int]()
    for end in ends:
        number = bisect_right(starts, end + 3) - 1
        if 0 < number < len(pieces) and not any(map(str.isalnum, copy[slice(*sorted((end, starts[number])))])):
            proposed.add(number)
    for aside in _ASIDE.finditer(copy):
        inside.update(range(bisect_right(starts, aside.start()), bisect_right(starts, aside.end() - 1)))
    return ((number, number in proposed) for number in range(1, len(pieces)) if number not in inside)
