"""What the fast recipe knows of a revision: named features in blocks, few of which depend on the topic.

A saved model picks its features by name, so give a feature a new name when its meaning changes. Format 1 cards may
name none, and then read a block's first features, so add a feature at the end of its block.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from revtools.contexts.pair import Pair
from revtools.contexts.parts import sentence_place
from revtools.judges.fast.wording import (
    bag_of_words,
    character_features,
    content_words,
    edit_features,
    logarithms,
    sentence_features,
    share,
)
from revtools.labels import PARTS
from revtools.models.encoder import Encoder, Input
from revtools.models.heads import Array, Block, softmax
from revtools.records import Revision, judged_text, own_indices, side_of
from revtools.schema import SIDES

_NEARBY_REVISIONS = 50
_LEAST_TO_COMPARE = 0.45
_OTHER = {"old": "new", "new": "old"}


class Features:
    def __init__(
        self, pair: Pair, revisions: Sequence[Revision], kinds: Sequence[str], encoder: Encoder | None = None
    ) -> None:
        """Only the revisions and their contexts are encoded, not the whole drafts."""
        self.pair, self.encoder = pair, encoder or pair.encoder
        self.contexts = {pair.number(each): {kind: pair.sentences(each, kind) for kind in kinds} for each in revisions}
        inputs = list(dict.fromkeys(source for each in revisions for source in self._inputs(each)))
        self.meaning, self.form, self.signals = (
            dict(zip(inputs, rows, strict=True)) for rows in self.encoder.read(inputs)
        )
        self.whole = {(side_of(each), own_indices(each)[0]) for each in pair.revisions if each["op"] != "modify"}

    def _inputs(self, revision: Revision) -> Iterator[Input]:
        yield judged_text(revision)
        if revision["op"] == "modify":
            yield revision["old"], revision["new"]
        yield from self._cited(self.pair.number(revision))

    def _cited(self, number: int) -> list[str]:
        return [sentence for sentences in self.contexts[number].values() for sentence in sentences]

    @cached_property
    def _mentions(self) -> dict[str, Counter[str]]:
        """For each draft, in how many sentences each content word comes up."""
        drafts = self.pair.drafts
        return {
            side: Counter(word for text in drafts[side].sentences for word in content_words(text)) for side in SIDES
        }

    def for_purpose(self, revision: Revision) -> dict[str, Block]:
        blocks = self._sentence(revision) | self._setting(revision)
        return (blocks | self._edit(revision) if revision["op"] == "modify" else blocks) | self._contexts(revision)

    def for_tag(self, revision: Revision) -> dict[str, Block]:
        blocks = self.for_purpose(revision) | {"words": Block(bag_of_words(judged_text(revision)))}
        if revision["op"] != "modify":
            return blocks
        edit = revision["old"], revision["new"]
        return blocks | {
            "edit form": Block(self.form[edit]),
            "characters": Block.of(character_features(*edit)),
        }

    def for_quality(self, revision: Revision) -> dict[str, Block]:
        number = self.pair.number(revision)
        cited = [self.meaning[text] for text in self._cited(number)] or [0 * self.meaning[judged_text(revision)]]
        return {
            **self._sentence(revision),
            "novelty": self._novelty(revision),
            "purpose": Block.of({"evidence": revision.get("purpose") == "evidence"}),
            "change": self._change(revision),
            "passage": Block(np.sum(cited, axis=0) / len(cited)),
            "echo": self._echoes[number],
            **self._contexts(revision),
        }

    @cached_property
    def _echoes(self) -> dict[int, Block]:
        """The encoder's view of each sentence as an edit of the one most like it, fading out as they grow unlike."""
        edits = {}
        for number in self.contexts:
            text = judged_text(self.pair.revisions[number])
            alike = ((self.meaning[each] @ self.meaning[text], each) for each in self._cited(number))
            likeness, closest = max(alike, default=(0, ""))
            if likeness > _LEAST_TO_COMPARE:
                edits[number] = min(1, (likeness - _LEAST_TO_COMPARE) / 0.15), (closest, text)
        signals = self.encoder.read([edit for _, edit in edits.values()]).signals
        members = [name.removeprefix("edit ") for name in self.encoder.signals if name.startswith("edit ")]
        same = softmax(self.encoder.scores(signals, "edit", ["says more", "says the same"]))[:, 1]
        names = ("has a near-copy", "probability of saying the same", *members)
        echoes = dict.fromkeys(self.contexts, Block(np.zeros(len(names), np.float32), names))
        rows = np.column_stack([np.ones(len(same)), same, self.encoder.scores(signals, "edit", members)])
        for (number, (weight, _)), row in zip(edits.items(), rows, strict=True):
            echoes[number] = Block((weight * row).astype(np.float32), names)
        return echoes

    def _sentence(self, revision: Revision) -> dict[str, Block]:
        text = judged_text(revision)
        return {
            "operation": Block.of({op: revision["op"] == op for op in ("delete", "modify")}),
            "sentence": Block.of(sentence_features(text)),
            "signals": Block(self.signals[text], self.encoder.signals),
            "part": Block(softmax(self.encoder.scores(self.signals[text], "part", PARTS)), PARTS),
            "form": Block(self.form[text]),
            "meaning": Block(self.meaning[text]),
        }

    def _setting(self, revision: Revision) -> dict[str, Block]:
        """Where the revision stands, and what was added or deleted around it."""
        side, draft, index = side_of(revision), self.pair.draft(revision), own_indices(revision)[0]
        paragraph = draft.paragraph_of[index]
        around = range(max(paragraph.start, index - 8), min(paragraph.stop, index + 9))
        unheard = [len(content_words(revision[each]).difference(self._mentions[_OTHER[each]])) for each in SIDES]
        setting = {
            "previous added or deleted": index - 1 in paragraph and (side, index - 1) in self.whole,
            "next added or deleted": index + 1 in paragraph and (side, index + 1) in self.whole,
            "share of passage added or deleted": sum((side, each) in self.whole for each in around) / len(around),
            "passage length": math.log(len(around)),
            "share of revisions that add or delete": len(self.whole) / len(self.pair.revisions),
            "share of draft changed": len(draft.changed) / len(draft),
            "few revisions": 1 / len(self.pair.revisions),
            "most words that the other draft lacks": math.log1p(max(unheard)),
            "fewest words that the other draft lacks": math.log1p(min(unheard)),
        }
        return {"place": Block.of(sentence_place(draft.paragraphs, paragraph, index)), "setting": Block.of(setting)}

    def _edit(self, revision: Revision) -> dict[str, Block]:
        edit = revision["old"], revision["new"]
        regrouped = len(revision["old_index"]) + len(revision["new_index"]) > 2
        return {
            "edit": Block.of(edit_features(*edit, self.encoder.knows) | {"split or merge": regrouped}),
            "edit signals": Block(self.signals[edit], self.encoder.signals),
            "edit meaning": Block(self.meaning[edit]),
        }

    def _novelty(self, revision: Revision) -> Block:
        own, mentions = content_words(judged_text(revision)), self._mentions[side_of(revision)]
        elsewhere = [mentions[word] - 1 for word in own if mentions[word] > 1]
        sentences = len(self.pair.draft(revision))
        novelty = {
            "share of words used elsewhere": len(elsewhere) / max(len(own), 1),
            **logarithms({"words used elsewhere": len(elsewhere), "words used only here": len(own) - len(elsewhere)}),
            "names the topic": math.sqrt(max(elsewhere, default=0) / sentences),
            "draft length": math.log(min(sentences, 40)),
        }
        return Block.of(novelty)

    def _change(self, revision: Revision) -> Block:
        """How much really changed. What is added here may have been deleted there, and the reverse."""
        own, other, number = content_words(judged_text(revision)), _OTHER[side_of(revision)], self.pair.number(revision)
        nearby = range(max(0, number - _NEARBY_REVISIONS), min(len(self.pair.revisions), number + _NEARBY_REVISIONS))
        offered = [content_words(self.pair.revisions[each][other]) for each in nearby if each != number]
        kept = max((share(own, first | second) for first, second in pairwise([*offered, frozenset()])), default=0)
        twin = max((share(own, each) for each in offered), default=0)
        is_edit, before = revision["op"] == "modify", content_words(revision["old"])
        gained, lost = len(own - before), len(before - own)
        edit = logarithms({"words gained": gained, "words lost": lost}) | {
            "growth": math.log((len(revision["new"]) + 1) / (len(revision["old"]) + 1)),
            "gains little": gained < 2,
            "gains more than it loses": gained > lost + 1,
        }
        moved = {
            "share from another revision": twin,
            "mostly from another revision": max(0, twin - 0.5),
            "wholly from another revision": twin > 0.85,
            "mostly from two revisions": max(0, kept - 0.5),
        }
        return Block.of(moved | {name: value * is_edit for name, value in edit.items()})

    def _contexts(self, revision: Revision) -> dict[str, Block]:
        contexts = self.contexts[self.pair.number(revision)]
        return {f"context {kind}": self._against(judged_text(revision), each) for kind, each in contexts.items()}

    def _against(self, text: str, context: list[str]) -> Block:
        """How a sentence stands to one context. The thresholds single out near-copies and unrelated sentences."""
        vectors: Array = np.array([self.meaning[each] for each in context or [text]])
        likeness = vectors @ self.meaning[text]
        best, mean, closest = likeness.max(), likeness.mean(), int(likeness.argmax())
        own, theirs = content_words(text), [content_words(each) for each in context or [text]]
        said, unsaid, close = [share(own, each) for each in theirs], own.difference(*theirs), max(0, best - 0.5)
        likenesses = {
            "best likeness": best,
            "mean likeness": mean,
            "likeness to first": likeness[0],
            "likeness to last": likeness[-1],
            "likeness within": (vectors @ vectors.T).mean(),
        }
        features = likenesses | {
            "much like one": max(0, best - 0.6),
            "near-copy of one": max(0, best - 0.75),
            "like none": max(0, 0.4 - best),
            "unlike on average": max(0, 0.3 - mean),
            "most words shared": max(said),
            "mostly the same words": max(0, max(said) - 0.5),
            "words shared with first": said[0],
            "words shared with last": said[-1],
            "covers one": max(share(each, own) for each in theirs),
            "share of words in context": 1 - len(unsaid) / max(len(own), 1),
            # Like in meaning yet longer or with figures of its own: a detail for a claim, and no repeat.
            "close but longer": close * math.log((len(own) + 1) / (len(theirs[closest]) + 1)),
            "close in words too": close * said[closest],
            "close with new figures": close * any(word[0].isdigit() for word in unsaid),
            "closest to first": close * (closest == 0),
            "close to one alone": close * (best - mean),
        }
        if not context:  # An ordinary likeness, and no words in common.
            features = dict.fromkeys(features, 0.0) | dict.fromkeys(likenesses, 0.4) | {"best likeness": 0.5}
        return Block.of(features)
