"""One draft of an aligned record, with what the encoder makes of its sentences."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

from revtools.models.encoder import Reading, bundled_encoder
from revtools.records import Record, paragraphs, sentences
from revtools.schema import SIDES


class Essay:
    def __init__(self, record: Record, side: str, device: str = "cpu") -> None:
        self.sentences = sentences(record, side)
        self.changed = {index for revision in record["revisions"] for index in revision[f"{side}_index"]}
        self.device = device
        self.paragraphs = [range(run[0], run[-1] + 1) for run in paragraphs(record, side)]
        self.paragraph_of = [paragraph for paragraph in self.paragraphs for _ in paragraph]

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def reading(self) -> Reading:
        return bundled_encoder(self.device).read(self.sentences)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for index, sentence in enumerate(self.sentences):
            places.setdefault(sentence, []).append(index)
        return places

    def nearest(self, sentence: str, own: Sequence[int]) -> int | None:
        """Where a sentence stands, apart from `own`; of several places, the closest to it."""
        places = self._places.get(sentence, [])
        middle = bisect_left(places, own[0])
        others = (index for index in places[max(0, middle - 1) : middle + len(own) + 1] if index not in own)
        return min(others, key=lambda index: abs(index - own[0]), default=None)

    def text(self, indices: Iterable[int]) -> str:
        return " ".join(self.sentences[index] for index in indices)


def essays(record: Record, device: str = "cpu") -> dict[str, Essay]:
    return {side: Essay(record, side, device) for side in SIDES}
