"""How a revised sentence stands to the sentences of its `related` context."""

from revtools.classify.pair import Pair, judged_text, own_indices
from revtools.models.encoder import bundled_encoder
from revtools.records import Revision


class Support:
    def __init__(self, pair: Pair, revision: Revision) -> None:
        self.pair, self.revision = pair, revision

    def pointers(self, code: str | None) -> dict[str, int]:
        """The claim that the revision serves and, if it says something again, the sentence that said it."""
        essay, own = self.pair.essay(self.revision), own_indices(self.revision)
        sentences = self.pair.context_sentences(self.revision, "related")
        indices = [essay.nearest(sentence, own) for sentence in sentences]
        if not indices or None in indices:
            return {}
        meaning = bundled_encoder(self.pair.device).read([judged_text(self.revision), *sentences]).meaning
        alike = indices[int((meaning[1:] @ meaning[0]).argmax())]
        found = {"serves": indices[0], "repeats": alike if code in ("repeated", "paraphrase") else None}
        return {name: index for name, index in found.items() if index is not None}
