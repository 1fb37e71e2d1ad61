"""What a model can learn, and how its probabilities become a revision's fields."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from revtools.errors import UsageError
from revtools.judges.unsure_band import UNMEASURED_BAND
from revtools.labels import CODES, CODES_BY_PURPOSE, JUDGED, PURPOSES, Scheme, purposes_of, quality_of, type_of
from revtools.models.store import Card
from revtools.records import Revision, require_tag_name, stage_of
from revtools.text.normalise import plain, same

Fields = dict[str, Any]
Probabilities = Mapping[str, float]


@dataclass(frozen=True)
class LabelSet:
    """A tag: labels of the user's own, for any revision."""

    name: str
    classes: tuple[str, ...] = ()
    """Empty to take them from the data."""

    needs_context = False

    @property
    def stage(self) -> str:
        return stage_of(self.name)

    def ordered(self, labels: Collection[str]) -> list[str]:
        """The classes of a model that learns from these labels."""
        return [name for name in self.classes if name in labels] or sorted(set(labels))

    def applies(self, revision: Revision) -> bool:
        return True

    def learns_from(self, revision: Revision) -> Revision | None:
        """A revision with gold labels as a model should see it, or None to leave it out."""
        return revision

    def fields(self, revision: Revision, probabilities: Probabilities, card: Card, scheme: Scheme) -> Fields:
        return {"tags": {self.name: _favourite(probabilities, probabilities, card)}} | self._kept(probabilities)

    def provenance(self, card: Card, scheme: Scheme) -> Fields:
        return {}

    def require_scheme(self, learned: Scheme, asked: Scheme) -> None:
        """Raise unless a model that learned under one scheme can judge under the other."""

    def _kept(self, probabilities: Probabilities) -> Fields:
        return {"probabilities": {self.name: {name: round(value, 3) for name, value in probabilities.items()}}}


def _favourite(among: Collection[str], probabilities: Probabilities, card: Card) -> str:
    """The likeliest class, once a card's `emphasis` has favoured the rare ones."""
    emphasis = dict(zip(probabilities, card.get("emphasis", ()), strict=False))
    return max(among, key=lambda name: probabilities[name] * emphasis.get(name, 1))


class Purposes(LabelSet):
    def fields(self, revision: Revision, probabilities: Probabilities, card: Card, scheme: Scheme) -> Fields:
        """The type is settled first, since the likeliest purpose may belong to the unlikelier type."""
        content = [purpose for purpose in probabilities if type_of(purpose) == "content"]
        is_content = sum(probabilities[purpose] for purpose in content) > card.get("content_above", 0.5)
        best = _favourite([each for each in probabilities if (each in content) == is_content], probabilities, card)
        return {"purpose": best, "probability": {"purpose": round(probabilities[best], 3)}} | self._kept(probabilities)


class Qualities(LabelSet):
    """The paper's task: whether an evidence or reasoning revision succeeded."""

    needs_context = True

    def applies(self, revision: Revision) -> bool:
        return revision.get("purpose") in JUDGED

    def learns_from(self, revision: Revision) -> Revision | None:
        if len(purposes := purposes_of(revision.get("rer"))) == 1:  # A code all but names its purpose.
            revision = {"purpose": purposes[0]} | revision
        return revision if "purpose" not in revision or self.applies(revision) else None

    def fields(self, revision: Revision, probabilities: Probabilities, card: Card, scheme: Scheme) -> Fields:
        success = round(probabilities["successful"], 3)
        quality = "successful" if success >= 0.5 else "unsuccessful"
        return {"quality": quality, "probability": {"successful": success}} | self._kept(probabilities)

    def provenance(self, card: Card, scheme: Scheme) -> Fields:
        return {"scheme": scheme, "unsure": list(card.get("unsure", UNMEASURED_BAND))}

    def require_scheme(self, learned: Scheme, asked: Scheme) -> None:
        if asked != learned:
            raise UsageError(
                f"the model learned quality under {learned}, and cannot judge under {asked}. "
                "Leave out --scheme, or train with --target rer, which serves every scheme."
            )


# Each code's nearest in the other purpose, so that a model's belief is not lost when the purpose is the other one.
_COUNTERPARTS = {
    "relevant": "lce",
    "irrelevant": "commentary",
    "repeated": "paraphrase",
    "non-text-based": "not-lce",
    "lce": "relevant",
    "not-lce": "irrelevant",
    "paraphrase": "repeated",
    "generic": "minimal",
    "commentary": "irrelevant",
}


class Codes(Qualities):
    def fields(self, revision: Revision, probabilities: Probabilities, card: Card, scheme: Scheme) -> Fields:
        """The quality is settled first, and then the likeliest code of those that agree with it."""
        codes = dict.fromkeys(CODES_BY_PURPOSE.get(revision.get("purpose", ""), probabilities), 0.0)
        for code, probability in probabilities.items():
            codes[code if code in codes else _COUNTERPARTS[code]] += probability
        good = [code for code in codes if quality_of(code, revision["op"], scheme) == "successful"]
        success = round(sum(codes[code] for code in good), 3)
        best = max((code for code in codes if (code in good) == (success >= 0.5)), key=codes.__getitem__)
        quality = quality_of(best, revision["op"], scheme)
        return {"quality": quality, "rer": best, "probability": {"successful": success}} | self._kept(codes)

    def require_scheme(self, learned: Scheme, asked: Scheme) -> None:
        """Every scheme turns a code into a quality."""


LABEL_SETS = {
    each.name: each
    for each in (
        Qualities("quality", ("unsuccessful", "successful")),
        Codes("rer", CODES),
        Purposes("purpose", PURPOSES),
    )
}


def label_set_named(name: str) -> LabelSet:
    if name not in LABEL_SETS:
        require_tag_name("--target", name, f"Choose from: {', '.join(LABEL_SETS)}, or name a tag of your own")
    return LABEL_SETS.get(name) or LabelSet(name)


def write_fields(revision: Revision, fields: Fields) -> None:
    """Put a judge's fields into a revision. What alignment knows for certain overrules any judge's purpose."""
    if "purpose" in fields:
        if (certain := _certain_purpose(revision, fields["purpose"])) is not None:
            others = fields.get("probabilities", {})
            fields = {"purpose": certain, "probability": {"purpose": 1.0}}
            fields["probabilities"] = others | {"purpose": {certain: 1.0}}
        fields = {"type": type_of(fields["purpose"])} | fields
        if fields["type"] == "surface":
            revision.pop("context", None)
            revision.pop("context_index", None)
    for name, value in fields.items():
        revision[name] = revision.get(name, {}) | value if isinstance(value, dict) else value


def _certain_purpose(revision: Revision, guess: str) -> str | None:
    if revision.get("moved") and same(plain(revision["old"]), plain(revision["new"])):
        return "organization"
    if revision.get("body") is False and type_of(guess) == "content":
        return "word-usage" if revision["op"] == "modify" else "organization"
    return None
