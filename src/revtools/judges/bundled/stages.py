"""The two judges, as `label` and `predict` call them."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

from revtools.contexts.pair import Pair
from revtools.judges.bundled.counterparts import Counterparts
from revtools.judges.bundled.pair_reading import PairReading
from revtools.judges.bundled.purposes import PurposeHeads, examples
from revtools.judges.bundled.verdicts import Candidate, candidate_reasons
from revtools.judges.label_sets import LABEL_SETS, Fields
from revtools.judges.recipe import Judge, Judgement
from revtools.labels import CODES, DEFAULT_SCHEME, JUDGED, PURPOSES, VERDICT_OF_REASON, Scheme
from revtools.models.cross_encoder import CrossEncoder, bundled_cross_encoder
from revtools.models.cross_tokens import EFFECTS, FUNCTIONS
from revtools.records import Revision, fingerprints, judged_text, own_indices

_FIELD_OF_FUNCTION = {"supports": "serves", "explains": "serves", "answers": "serves", "repetitive": "repeats"}
_POINT_REACH = 3


class _Bundled(Judge):
    explains = False

    def __init__(self, device: str, network: CrossEncoder | None = None) -> None:
        self.device, self.network = device, network or bundled_cross_encoder(device)
        self.card = self.network.card

    def explaining(self) -> Self:
        self.explains = True
        return self

    def read(self, pair: Pair) -> Judgement:
        reading = PairReading(pair, self.network)
        found = reading.fields()
        for fields in found.values():
            read = fields["probabilities"]
            read |= {name: {each: round(value, 3) for each, value in read[name].items()} for name in read}
        thesis = reading.thesis() if found else {}
        return Judgement(found, self.provenance(pair), {"thesis": thesis} if thesis else {})

    def provenance(self, pair: Pair) -> Fields:
        trained_on = not self.network.trained_on.isdisjoint(fingerprints(pair.record))
        return {"model": self.network.name, "trained_on": trained_on or None, "device": self.device}


class PurposeJudge(_Bundled):
    target = "purpose"
    workers = 2  # The next pair keeps the cores busy between one pair's edits and its passages.

    @cached_property
    def _purposes(self) -> PurposeHeads:
        return PurposeHeads()

    def judge(self, pair: Pair, revisions: Sequence[Revision], scheme: Scheme | None = None) -> Judgement:
        judgement = self.read(pair)
        blocks = examples(pair, judgement.revisions, self.network)
        found = {number: {"purpose": "general"} for number in range(len(revisions))}  # Those not body become surface.
        for number, fields in judgement.revisions.items():
            read, revision = fields["probabilities"], revisions[number]
            opinion, example = read["purpose"], blocks.get(number)
            if (reverses := read.get("effect", {}).get("reverses", 0)) > 0.5:
                opinion, example = _only("claim", PURPOSES, reverses), None
            elif "twin" in fields and read["effect"]["same"] > 0.5:
                opinion = _only("word-usage", PURPOSES, read["effect"]["same"])
            elif read.get("function", {}).get("repetitive", 0) > 0.5 and "effect" not in read:
                # The network was never told the purpose of a repeat. The paper codes one as evidence or reasoning.
                opinion, example = {name: chance * (name in JUDGED) for name, chance in opinion.items()}, None
            if reverses >= self.card["thresholds"]["reverses"] and revision["op"] != "delete":
                fields["reverses"] = True
            chosen = self._purposes.fields(revision, opinion, example, self.explains)
            found[number] = chosen | fields | {"probabilities": read | chosen["probabilities"]}
        return judgement._replace(revisions=found)


class VerdictJudge(_Bundled):
    target = "rer"

    def judge(self, pair: Pair, revisions: Sequence[Revision], scheme: Scheme | None = None) -> Judgement:
        scheme, counterparts = scheme or DEFAULT_SCHEME, Counterparts(pair)
        # A revision that gold leaves unlabelled is skipped.
        body = {number: each for number, each in enumerate(revisions) if each.get("body", True) and "purpose" in each}
        if not all(_was_read(each) for each in body.values()):
            body = {
                number: body[number] | fields for number, fields in self.read(pair).revisions.items() if number in body
            }
        found = {}
        for number, offered in candidate_reasons(body, counterparts).items():
            revision, found[number] = body[number], self._verdict(offered)
            copied = counterparts.copies.get(number)
            found[number] |= self._pointer(pair, revision) if copied is None else {"repeats": copied}
            if LABEL_SETS["rer"].applies(revision):
                quality = self._quality(pair, revision, copied is not None, scheme)
                quality["probability"] |= found[number]["probability"]
                found[number] |= quality
        return Judgement(found, self.provenance(pair) | LABEL_SETS["rer"].provenance(self.card, scheme))

    def _verdict(self, offered: list[Candidate]) -> Fields:
        leaning = {each.helped: each.probability for each in reversed(offered)}
        helped = round((1 + leaning.get(True, 0) - leaning.get(False, 0)) / 2, 3)
        fields: Fields = {"verdict": "unsure", "probability": {"helped": min(1, max(0, helped))}}
        if offered and offered[0].probability >= self.card["thresholds"][offered[0].reason]:
            fields |= {"verdict": VERDICT_OF_REASON[offered[0].reason], "reason": offered[0].reason}
        if self.explains:
            weights = {
                each.reason: round(each.probability, 2) for each in reversed(offered) if each.probability >= 0.005
            }
            fields["features"] = {"verdict": dict(reversed(weights.items()))}
        return fields

    def _pointer(self, pair: Pair, revision: Revision) -> Fields:
        read, draft, own = revision["probabilities"], pair.draft(revision), own_indices(revision)[0]
        effect, function = read.get("effect", {}), read.get("function", {})
        # A clause that an edit cut points into the old draft, and an edit's pointers count in the new.
        if effect.get("shortens", 0) > effect.get("extends", 0) or not function:
            return {}
        field, start = _FIELD_OF_FUNCTION.get(max(function, key=function.__getitem__)), draft.paragraph_of[own].start
        # In an essay, a point that it finds anywhere else is wrong more often than right.
        anywhere = field == "repeats" or len(draft.paragraphs) == 1
        allowed = range(len(draft)) if anywhere else {start, *range(max(start, own - _POINT_REACH), own)}
        sure = (
            int(index) for index, chance in read["points-to"].items() if chance >= self.card["thresholds"]["points-to"]
        )
        found = [index for index in sure if index in allowed]
        return {field: found[0]} if field and found else {}

    def _quality(self, pair: Pair, revision: Revision, is_copy: bool, scheme: Scheme) -> Fields:
        codes = dict(revision["probabilities"]["code"])
        if is_copy:
            codes = _only("repeated", CODES)
        if not pair.given.get("sources"):  # With no source text to keep to, a personal example is ordinary evidence.
            codes |= {"relevant": codes["relevant"] + codes["non-text-based"], "non-text-based": 0}
        # The paper's experts credit reasoning that speaks to the question. Other labels show no such link.
        if scheme != DEFAULT_SCHEME and revision["purpose"] == "reasoning" and (question := pair.given.get("question")):
            asked, said = pair.encoder.read([question, judged_text(revision)]).meaning
            pull = self.card["question"]
            for code in ("lce", "relevant"):
                codes[code] *= math.exp(pull["weight"] * (float(asked @ said) - pull["usual_likeness"]))
        total = sum(codes.values())
        return LABEL_SETS["rer"].fields(revision, {code: codes[code] / total for code in codes}, self.card, scheme)


def _was_read(revision: Revision) -> bool:
    """Whether it holds, whole, what the bundled `label` leaves."""
    read = revision.get("probabilities", {})
    classes = {"code": CODES, "effect": EFFECTS, "function": FUNCTIONS}
    return (
        "code" in read
        and ("effect" in read or "function" in read)
        and ("function" in read) == ("points-to" in read)
        and all(
            set(read[name]) == set(names) and any(read[name].values())
            for name, names in classes.items()
            if name in read
        )
        and all(index.isdecimal() and len(index) < 9 for index in read.get("points-to", ()))
    )


def _only(name: str, classes: Sequence[str], probability: float = 1) -> dict[str, float]:
    return dict.fromkeys(classes, (1 - probability) / (len(classes) - 1)) | {name: probability}
