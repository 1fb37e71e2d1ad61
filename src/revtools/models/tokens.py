"""The two things that the encoder reads, as token ids: a sentence, and an edit with its changed words marked."""

from typing import NamedTuple

from tokenizers import Tokenizer

from revtools.text.diff import diff
from revtools.text.normalise import repaired, straightened

MAX_TOKENS = 128
# A token's type tells the encoder which side it stands on, and whether the other side has it too.
KEPT_OLD, KEPT_NEW, REMOVED, ADDED = range(4)
_START, _END = 101, 102  # [CLS] and [SEP] in BERT's vocabulary.
_KEPT_AROUND_CHANGE = 6
_MAX_CHARACTERS = 4000


class Tokens(NamedTuple):
    ids: list[int]
    types: list[int]


def as_read(text: str) -> str:
    """Text as the models see it: one style of quotes and spaces, no mojibake, and no longer than any real sentence."""
    return straightened(repaired(text[:_MAX_CHARACTERS]))


def sentence_tokens(tokenizer: Tokenizer, text: str) -> Tokens:
    ids = _ids(tokenizer, text)[: MAX_TOKENS - 2]
    return Tokens([_START, *ids, _END], [KEPT_OLD] * (len(ids) + 2))


def edit_tokens(tokenizer: Tokenizer, old: str, new: str) -> Tokens:
    """Both versions, without the middle of any long stretch that they share."""
    before, after = _ids(tokenizer, old), _ids(tokenizer, new)
    sides: tuple[list[tuple[int, int]], ...] = ([], [])
    stretches = diff(before, after)
    for stretch in stretches:
        source = before[stretch.old]
        if stretch.same:
            head = 2 if stretch is stretches[0] else _KEPT_AROUND_CHANGE
            tail = 1 if stretch is stretches[-1] else _KEPT_AROUND_CHANGE
            kept = source if len(source) <= head + tail else source[:head] + source[-tail:]
            sides[0].extend((token, KEPT_OLD) for token in kept)
            sides[1].extend((token, KEPT_NEW) for token in kept)
        else:
            sides[0].extend((token, REMOVED) for token in source)
            sides[1].extend((token, ADDED) for token in after[stretch.new])
    room = (MAX_TOKENS - 3) // 2
    first, second = (_cut(side, room) for side in sides)
    tokens = [(_START, KEPT_OLD), *first, (_END, KEPT_OLD), *second, (_END, KEPT_NEW)]
    return Tokens([token for token, _ in tokens], [kind for _, kind in tokens])


def _cut(side: list[tuple[int, int]], room: int) -> list[tuple[int, int]]:
    """Shared words give way before changed ones."""
    staying = sorted(range(len(side)), key=lambda index: side[index][1] < REMOVED)[:room]
    return [side[index] for index in sorted(staying)]


def _ids(tokenizer: Tokenizer, text: str) -> list[int]:
    ids: list[int] = tokenizer.encode(as_read(text), add_special_tokens=False).ids
    return ids
