"""How often the verdicts that are shown are right, on the held-out writers and topics. Prints summary rows.

With --choose it first sets each reason's threshold in settings.json, which bundle.py then puts in the card.

python thresholds.py DATA material.pickle [--choose]
"""

import json
import pickle
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from held_out import planted_pairs, real_pairs

import revtools
from revtools.contexts.pair import Pair
from revtools.judges.bundled.counterparts import Counterparts
from revtools.judges.bundled.verdicts import candidate_reasons
from revtools.labels import VERDICT_OF_REASON
from revtools.models.encoder import bundled_encoder
from revtools.readers import jsonl
from revtools.records import Record, Row

SETTINGS = Path(__file__).with_name("settings.json")
PLANTED = 900
WANTED = {"helped": 0.85, "did-not-help": 0.9}
# Where a mistake would be the opposite verdict, and not just an idle one, the search starts higher.
LOWEST = {"supports": 0.88, "corrects": 0.7} | dict.fromkeys(("unrelated", "contradicts", "repetitive"), 0.96)
LEAST_TO_COUNT = 5
Offers = dict[str, list[tuple[float, bool]]]
"""For each reason, its probability each time that it was the likeliest, and whether its verdict was right."""


def offers(labelled: Iterable[Record]) -> Offers:
    found = defaultdict(list)
    for record in labelled:
        counterparts = Counterparts(Pair(record, bundled_encoder("cpu")))
        read = {n: each for n, each in enumerate(record["revisions"]) if "code" in each.get("probabilities", {})}
        for number, offered in candidate_reasons(read, counterparts).items():
            if offered and (expected := read[number].get("expected") or record.get("expected")):
                found[offered[0].reason].append(
                    (offered[0].probability, VERDICT_OF_REASON[offered[0].reason] == expected)
                )
    return found


def shown(offered: list[tuple[float, bool]], threshold: float) -> list[bool]:
    return [right for probability, right in offered if probability >= threshold]


def lowest_safe(reason: str, real: Offers, planted: Offers) -> float:
    """Right often enough on writers' own revisions, and with the planted ones. Past 1, it is never shown."""
    verdict = VERDICT_OF_REASON[reason]
    for threshold in np.arange(LOWEST.get(reason, 0.75), 1, 0.01).round(2):
        own, both = shown(real[reason], threshold), shown(real[reason] + planted[reason], threshold)
        if both and all(np.mean(each) >= WANTED[verdict] for each in (own, both) if len(each) >= LEAST_TO_COUNT):
            return float(threshold)
    return 1.01


def rows(real: Offers, planted: Offers, thresholds: dict[str, float]) -> Iterator[Row]:
    for reason, verdict in VERDICT_OF_REASON.items():
        row = {"table": "reasons", "verdict": verdict, "reason": reason, "threshold": thresholds[reason]}
        for name, offered in (("writers' own", real), ("planted", planted)):
            right = shown(offered[reason], thresholds[reason])
            row |= {f"{name}: shown": len(right), f"{name}: right": sum(right)}
        yield row


def points(labelled: list[Record]) -> Row:
    found = [
        (each.get("serves"), each["point"], min(n for n, span in enumerate(spans) if span["paragraph"] == paragraph))
        for record in revtools.predict(labelled)
        for spans in [record["new_sentences"]]
        for each in record["revisions"]
        if "point" in each
        for paragraph in [spans[each["new_index"][0]]["paragraph"]]
    ]
    named = [(served == point, first == point) for served, point, first in found if served is not None]
    right, baseline = np.mean(named, axis=0)
    figures = {"n": len(found), "named": len(named) / len(found), "right": right}
    return {"table": "points", **figures, "the paragraph's first sentence": baseline}


if __name__ == "__main__":
    material, settings = pickle.loads(Path(sys.argv[2]).read_bytes()), json.loads(SETTINGS.read_text())
    labelled = list(revtools.label(real_pairs(Path(sys.argv[1]))))
    real, planted = offers(labelled), offers(revtools.label(revtools.align(planted_pairs(material, PLANTED))))
    if "--choose" in sys.argv:
        settings["thresholds"] |= {reason: lowest_safe(reason, real, planted) for reason in VERDICT_OF_REASON}
        SETTINGS.write_text(json.dumps(settings, indent=1) + "\n")
    jsonl.write([*rows(real, planted, settings["thresholds"]), points(labelled)], sys.stdout.buffer)
