"""What tells a sentence's part in the argument: its wording, its neighbours and its place."""

from collections.abc import Sequence

import numpy as np

from revtools.models.heads import Array, softmax


def part_features(scores: Array, centrality: Array, paragraphs: Sequence[range]) -> Array:
    """A row a sentence. `scores` are the encoder's, for each part."""
    own = softmax(scores)
    around = np.pad(own, ((2, 1), (0, 0)))
    places = np.array([list(sentence_place(paragraphs, each, index).values()) for each in paragraphs for index in each])
    opens, closes = places[:, :1], places[:, 1:2]
    opener = own[[paragraph.start for paragraph in paragraphs for _ in paragraph]]
    neighbours = [around[:-3], around[1:-2] * (1 - opens), around[3:] * (1 - closes), opener * (1 - opens)]
    return np.hstack([scores, own, *neighbours, places, (centrality - centrality.mean())[:, None]])


def sentence_place(paragraphs: Sequence[range], paragraph: range, index: int) -> dict[str, float]:
    """Where a sentence stands in its paragraph and in its draft."""
    count = paragraphs[-1].stop
    # A title or a sign-off may stand outside the first or last real paragraph.
    first = next((each for each in paragraphs[:5] if len(each) > 1), paragraphs[0])
    last = next((each for each in paragraphs[:-6:-1] if len(each) > 1), paragraphs[-1])
    opens, closes = index == paragraph.start, index == paragraph[-1]
    in_first, in_last = index < first.stop and first != last, index >= last.start and first != last
    return {
        "opens paragraph": opens,
        "closes paragraph": closes,
        "is a paragraph": opens and closes,
        "second in paragraph": index == paragraph.start + 1,
        "depth in paragraph": (index - paragraph.start) / len(paragraph),
        "in introduction": in_first,
        "in conclusion": in_last,
        "opens introduction": in_first and opens,
        "closes introduction": in_first and closes,
        "opens conclusion": in_last and opens,
        "closes conclusion": in_last and closes,
        "depth in draft": index / count,
        "near start": max(0, 1 - index / 4),
        "near end": max(0, 1 - (count - 1 - index) / 4),
    }
