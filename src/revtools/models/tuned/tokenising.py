"""From a revision and its context to tokens. Where they are too many, the context gives way first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokenizers import Encoding, Tokenizer

from revtools.models.tokens import as_read
from revtools.text.diff import diff

# Unchanged words kept on each side of a change, tried in turn when a revision alone is too long.
_MARGINS = (64, 32, 16, 8, 4, 2, 0)
_PIECE = re.compile(r".{1,2000}\S*", re.DOTALL)
_WORD = re.compile(r" ?(?:\w+|\S)")
# No encoder reads this far, and the work on a text must not grow past it.
_CHARACTERS_A_TOKEN = 20


class Example(NamedTuple):
    op: str
    old: str
    new: str
    context: str


class TunedTokens(NamedTuple):
    ids: list[int]
    segments: list[int]
    """The encoder's own token types."""
    pooled: int
    """How many of the first tokens make up the example's vector."""


class _Run(NamedTuple):
    """Words that stayed, then those that went and those that came."""

    kept: list[str]
    removed: str = ""
    added: str = ""


@dataclass(frozen=True)
class Reader:
    tokenizer: Tokenizer
    marked: bool
    """Whether the operation and the changed words are spelt out, or only the revised sentence is, as in the paper."""
    max_tokens: int

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # A writer's "[SEP]" or "</s>" is text.
        self.tokenizer.encode_special_tokens = True

    def __call__(self, examples: Sequence[Example]) -> list[TunedTokens]:
        return [self._tokens(example) for example in examples]

    def _tokens(self, example: Example) -> TunedTokens:
        room = self.max_tokens - self.tokenizer.num_special_tokens_to_add(is_pair=True)
        for text in self._spellings(example):
            if len(revision := self._encode(text)) <= room:
                break
        revision.truncate(room)
        context = self._encode(_clean(example.context[: self.max_tokens * _CHARACTERS_A_TOKEN]))
        context.truncate(room - len(revision))
        # In the paper's code the order is all that tells a deletion from an addition.
        context_first = not self.marked and example.op != "delete"
        pair = self.tokenizer.post_process(*((context, revision) if context_first else (revision, context)))
        # Beside a marked edit the context acts through attention alone, so a long one cannot drown the revision.
        return TunedTokens(pair.ids, pair.type_ids, len(revision) + 1 if self.marked else len(pair))

    def _encode(self, text: str) -> Encoding:
        return self.tokenizer.encode(text[: self.max_tokens * _CHARACTERS_A_TOKEN], add_special_tokens=False)

    def _spellings(self, example: Example) -> Iterator[str]:
        """The revision as the recipe reads it: whole, then with fewer and fewer of its unchanged words."""
        old, new = _clean(example.old), _clean(example.new)
        marked = self.marked
        prefix = f"{example.op}: " if marked else ""
        if example.op != "modify" or not marked:
            yield prefix + (old if example.op == "delete" else new)
        if example.op == "modify":
            runs = _runs(old, new)
            for margin in (len(new), *_MARGINS) if old != new else (len(new),):
                yield prefix + _spell(runs, margin, marked)


def _clean(text: str) -> str:
    # A piece at a time, since `as_read` cuts long text and the changed words may be the last.
    return " ".join(filter(None, map(as_read, _PIECE.findall(text))))


def _runs(old: str, new: str) -> list[_Run]:
    before, after = _WORD.findall(f" {old}"), _WORD.findall(f" {new}")
    runs: list[_Run] = []
    for stretch in diff(before, after, fewest_edits=True):
        if stretch.same:
            runs.append(_Run(after[stretch.new]))
        else:
            kept = runs.pop().kept if runs else []
            runs.append(_Run(kept, "".join(before[stretch.old]), "".join(after[stretch.new])))
    return runs


def _spell(runs: Sequence[_Run], margin: int, marked: bool) -> str:
    parts: list[str] = []
    for number, (kept, removed, added) in enumerate(runs):
        head = margin if number else 0
        tail = margin if removed or added or not number else 0
        parts += kept if len(kept) <= head + tail else [*kept[:head], " …", *kept[len(kept) - tail :]]
        if marked:
            parts += [f" [{removed} ]" if removed else "", f" {{{added} }}" if added else ""]
        else:
            parts.append(added)
    return "".join(parts).strip()
