"""What the fast recipe knows of a revision: named blocks of numbers, few of which depend on the topic."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from revtools.classify.pair import Pair, judged_text, own_indices
from revtools.classify.wording import edit_features, ideas, sentence_features, share
from revtools.contexts.parts import place
from revtools.labels import PARTS
from revtools.models.encoder import Array, Input, bundled_encoder
from revtools.models.heads import softmax
from revtools.records import Revision, side_of
from revtools.schema import SIDES

Blocks = dict[str, ArrayLike]


class Features:
    def __init__(self, pair: Pair, revisions: Sequence[Revision], kinds: Sequence[str]) -> None:
        self.pair, self.kinds = pair, kinds
        self.encoder = bundled_encoder(pair.device)
        self.owner = {(side, i): each for each in pair.revisions for side in SIDES for i in each[f"{side}_index"]}
        self.contexts = {id(each): {kind: pair.context_sentences(each, kind) for kind in kinds} for each in revisions}
        inputs = list(dict.fromkeys(source for each in revisions for source in self._inputs(each)))
        self.reading = self.encoder.read(inputs)
        self.row = {source: number for number, source in enumerate(inputs)}

    def _inputs(self, revision: Revision) -> Iterator[Input]:
        yield judged_text(revision)
        if revision["op"] == "modify":
            yield revision["old"], revision["new"]
        for sentences in self.contexts[id(revision)].values():
            yield from sentences

    def sentence(self, revision: Revision) -> Blocks:
        essay, index, text = self.pair.essay(revision), own_indices(revision)[0], judged_text(revision)
        row = self.row[text]
        return {
            "place": place(essay, index),
            "sentence": sentence_features(text),
            "signals": self.reading.signals[row],
            "form": self.reading.form[row],
        }

    def edit(self, revision: Revision) -> Blocks:
        row = self.row[revision["old"], revision["new"]]
        regrouped = len(revision["old_index"]) + len(revision["new_index"]) > 2
        return {
            "edit": [*edit_features(revision["old"], revision["new"], self.encoder.tokenizer), regrouped],
            "edit signals": self.reading.signals[row, len(PARTS) :],
        }

    def context(self, revision: Revision) -> Blocks:
        text, blocks = judged_text(revision), {}
        for kind, sentences in self.contexts[id(revision)].items():
            rows = [self.row[each] for each in sentences]
            likeness = self.reading.meaning[rows] @ self.reading.meaning[self.row[text]] if rows else np.zeros(1)
            overlap = [share(ideas(text), ideas(each)) for each in sentences] or [0.0]
            blocks[kind] = [
                likeness.max(),
                likeness.mean(),
                likeness[0],
                max(overlap),
                max(likeness.max() - 0.7, 0),
                max(0.3 - likeness.max(), 0),
            ]
        return blocks
