"""Each sentence's part in the argument, from its wording, its neighbours and its place."""

from functools import cache

import numpy as np

from revtools.contexts.essay import Essay
from revtools.labels import PARTS
from revtools.models import store
from revtools.models.encoder import Array
from revtools.models.heads import Head, load_heads, softmax

FOLDER = store.BUNDLED / "parts"


@cache
def _head() -> Head:
    with store.opened(FOLDER, "parts"):
        return load_heads(FOLDER / "heads.npz")["parts"]


def part_chances(essay: Essay) -> Array:
    """A row a sentence, a column for each of PARTS."""
    return _head().probabilities({"sentence": part_features(essay)})


def centrality(essay: Essay) -> Array:
    """How like the whole draft each sentence is."""
    centre = essay.reading.meaning.sum(axis=0)
    likeness: Array = essay.reading.meaning @ centre / max(np.linalg.norm(centre), 1e-9)
    return likeness


def part_features(essay: Essay) -> Array:
    scores = essay.reading.signals[:, : len(PARTS)]
    own = softmax(scores)
    around = np.pad(own, ((2, 1), (0, 0)))
    places = np.array([place(essay, index) for index in range(len(essay))])
    opens, closes = places[:, :1], places[:, 1:2]
    opener = own[[paragraph.start for paragraph in essay.paragraph_of]]
    central = centrality(essay)
    neighbours = [around[:-3], around[1:-2] * (1 - opens), around[3:] * (1 - closes), opener * (1 - opens)]
    return np.hstack([scores, own, *neighbours, places, (central - central.mean())[:, None]])


def place(essay: Essay, index: int) -> list[float]:
    """Where a sentence stands in its paragraph and in its draft."""
    paragraph, count = essay.paragraph_of[index], len(essay)
    # A title or a sign-off may stand outside the first or last real paragraph.
    first = next((each for each in essay.paragraphs[:5] if len(each) > 1), essay.paragraphs[0])
    last = next((each for each in essay.paragraphs[:-6:-1] if len(each) > 1), essay.paragraphs[-1])
    opens, closes = index == paragraph.start, index == paragraph[-1]
    in_first, in_last = index < first.stop and first != last, index >= last.start and first != last
    return [
        opens,
        closes,
        opens and closes,
        index == paragraph.start + 1,
        (index - paragraph.start) / len(paragraph),
        in_first,
        in_last,
        in_first and opens,
        in_first and closes,
        in_last and opens,
        in_last and closes,
        index / count,
        max(0, 1 - index / 4),
        max(0, 1 - (count - 1 - index) / 4),
    ]
