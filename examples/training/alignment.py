"""Train the bundled pair score for alignment from gold records, or cross-validate it.

python alignment.py argrewrite.jsonl corpus.jsonl
python alignment.py --evaluate argrewrite.jsonl corpus.jsonl
"""

import argparse
import difflib
import random
import sys
import warnings
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import revtools
from revtools.alignment import link_features as features
from revtools.alignment.assemble import assemble
from revtools.alignment.boundaries import share_boundaries
from revtools.alignment.candidates import candidates
from revtools.alignment.chain import Link, heaviest_chain
from revtools.alignment.link_features import Columns
from revtools.alignment.scorer import FOLDER, LinkScorer, Perceptron
from revtools.alignment.search import Alignment, search, searchable
from revtools.alignment.word_index import Drafts, IndexedDraft
from revtools.export import summary
from revtools.models.heads import Array
from revtools.records import Group, Record, Row, cleared, fingerprints, group_of, note, writer_of
from revtools.schema import SIDES
from revtools.streams import sound
from revtools.text.sentences import split

FOLDS = 5
SEED = 0
NETWORKS = 5
MODEL_WRITTEN_WEIGHT = 0.2
JOINTS = (", and ", ", but ", ", so ", " because ", " and ", "; ", ", ", " ", ", which means ")
OPENERS = ("", "", "", "", "Also, ", "This means ", "However, ")


class LinkExample(NamedTuple):
    """The candidate links of one pair."""

    drafts: Drafts
    links: list[Link]
    wording: Columns
    in_gold: Array
    settled: Array
    """Whether gold says if the link's passages are versions of each other, wherever they stand."""
    weight: float


def examples_of(record: Record) -> list[LinkExample]:
    gold = {group_of(revision) for revision in record["gold"]["revisions"]}
    weight = 1 if record["gold"]["source"]["alignment"] == "human" else MODEL_WRITTEN_WEIGHT
    found = [example(*searchable(record), gold, weight), example(*made_splits(record), MODEL_WRITTEN_WEIGHT)]
    return [each for each in found if each]


def example(old, new, old_paragraphs, new_paragraphs, gold: set[Group], weight: float) -> LinkExample | None:
    drafts = Drafts(IndexedDraft(old, old_paragraphs), IndexedDraft(new, new_paragraphs))
    if not (links := candidates(drafts)):
        return None
    wording = features.wording(drafts, links)
    in_gold = np.array([link.group in gold for link in links])
    # Gold links never cross, so a close pair that it calls a deletion and an addition may well be a move.
    unlinked = [link.size == 2 and {((link.old,), ()), ((), (link.new,))} <= gold for link in links]
    return LinkExample(
        drafts, links, wording, in_gold, ~(np.array(unlinked) & (wording["weight of both"] > 0.5)), weight
    )


def made_splits(record: Record) -> tuple[list[str], list[str], list[int], list[int], set[Group]]:
    """A draft, and a copy with some runs of sentences joined and a few dropped: real splits are too few to go on."""
    chance = random.Random(f"{SEED}{record['id']}")
    _, parts, _, paragraphs = searchable(record)
    joined, joined_paragraphs, gold, start = [], [], set(), 0
    while start < len(parts):
        wanted = chance.choices((0, 1, 2, 3, 4), (2, 24, 2, 1, 0.5))[0]
        run = [
            index for index in range(start, min(start + wanted, len(parts))) if paragraphs[index] == paragraphs[start]
        ]
        if run:
            text = parts[start]
            for index in run[1:]:
                text = text.rstrip(".!?") + chance.choice(JOINTS) + parts[index][0].lower() + parts[index][1:]
                parts[index] = chance.choice(OPENERS) + parts[index]
            if len(run) > 1:
                gold.add(((len(joined),), tuple(run)))
            joined.append(text)
            joined_paragraphs.append(paragraphs[start])
        start += len(run) or 1
    if chance.random() < 0.5:
        return joined, parts, joined_paragraphs, paragraphs, gold
    return parts, joined, paragraphs, joined_paragraphs, {group[::-1] for group in gold}


def fit(examples: Sequence[LinkExample]) -> LinkScorer:
    in_gold, settled = (np.concatenate([getattr(each, field) for each in examples]) for field in ("in_gold", "settled"))
    weights = np.concatenate([np.full(len(each.links), each.weight) for each in examples])
    wording = joined([each.wording for each in examples])
    first = fit_network({name: column[settled] for name, column in wording.items()}, in_gold[settled], weights[settled])
    place = joined([features.place(each.drafts, each.links, first.probabilities(each.wording)) for each in examples])
    return LinkScorer(first, fit_network(wording | place, in_gold, weights))


def joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def fit_network(columns: Columns, truth: Array, weights: Array) -> Perceptron:
    """Several small networks side by side, as one that averages their logits and takes unscaled features."""
    rows = np.column_stack(list(columns.values()))
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    settings = {"alpha": 0.2, "batch_size": 512, "learning_rate_init": 0.01, "max_iter": 25}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stopping early is the point.
        members = [
            MLPClassifier((16,), random_state=SEED + number, **settings).fit((rows - mean) / spread, truth, weights)
            for number in range(NETWORKS)
        ]
    hidden = np.hstack([member.coefs_[0] for member in members]) / spread[:, None]
    return Perceptron(
        list(columns),
        hidden,
        np.hstack([member.intercepts_[0] for member in members]) - mean @ hidden,
        np.hstack([member.coefs_[1][:, 0] for member in members]) / NETWORKS,
        np.mean([member.intercepts_[1] for member in members], axis=0),
    )


def completed(record: Record, pairs: Sequence[tuple[int, int]]) -> Alignment:
    """One-to-one links as an alignment, with every other sentence deleted or added."""
    old, new, _, _ = searchable(record)
    unchanged = [(left, right) for left, right in pairs if old[left].split() == new[right].split()]
    changed: list[Group] = [((left,), (right,)) for left, right in set(pairs).difference(unchanged)]
    changed += [((index,), ()) for index in set(range(len(old))).difference(left for left, _ in pairs)]
    changed += [((), (index,)) for index in set(range(len(new))).difference(right for _, right in pairs)]
    return Alignment(unchanged, changed, set())


def by_difflib(record: Record) -> Alignment:
    steps = difflib.SequenceMatcher(None, *searchable(record)[:2], autojunk=False).get_opcodes()
    pairs = (pair for _, i, old_end, j, new_end in steps for pair in zip_longest(range(i, old_end), range(j, new_end)))
    return completed(record, [pair for pair in pairs if None not in pair])


def by_shared_words(record: Record) -> Alignment:
    old, new, _, _ = searchable(record)
    drafts = Drafts(IndexedDraft(old, None), IndexedDraft(new, None))
    links = [link for link in candidates(drafts) if link.size == 2]
    shares = features.wording(drafts, links)["weight of both"].tolist() if links else []
    links += drafts.identical
    chosen = heaviest_chain(links, [share - 0.3 for share in shares + [1] * len(drafts.identical)])
    return completed(record, [(links[number].old, links[number].new) for number in chosen])


def aligned(record: Record, alignment: Alignment) -> Record:
    record = assemble(cleared(record, "align"), *alignment)
    note(record, "align")
    return record


def evaluate(sets: dict[str, list[Record]]) -> Iterator[Row]:
    """A set whose records name topics is folded by topic, which keeps its writers apart too."""
    apart = {
        name: "topics" if all("topic" in each for each in records) else "writers" for name, records in sets.items()
    }
    folded = []
    for name, records in sets.items():
        keys = [record["topic"] if apart[name] == "topics" else writer_of(record) for record in records]
        folds = {key: number % FOLDS for number, key in enumerate(sorted(set(keys)))}
        folded += [(name, folds[key], record, examples_of(record)) for key, record in zip(keys, records, strict=True)]
    scorers = [
        fit([each for _, fold, _, examples in folded if fold != held_out for each in examples])
        for held_out in range(FOLDS)
    ]
    for name in sets:
        runs: dict[tuple[str, str], list[Record]] = {}
        for record, scorer in ((record, scorers[fold]) for own, fold, record, _ in folded if own == name):
            raw = share_boundaries(record | {f"{side}_sentences": split(record[side]) for side in SIDES})
            for run, source, alignment in (
                (("difflib", "gold"), record, by_difflib(record)),
                (("shared words, no learning", "gold"), record, by_shared_words(record)),
                (("learned", "gold"), record, search(*searchable(record), scorer=scorer)),
                (("learned", "our own"), raw, search(*searchable(raw), scorer=scorer)),
            ):
                runs.setdefault(run, []).append(aligned(source, alignment))
        for (method, sentences), results in runs.items():
            (row,) = revtools.eval(results)
            about = {"table": "alignment", "data": name, "apart": apart[name], "method": method, "sentences": sentences}
            yield about | {field: row[field] for field in ("gold", "n", "f1", "low", "high")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="JSONL records with a gold alignment")
    parser.add_argument("--evaluate", action="store_true", help="print cross-validated rows, and save nothing")
    parser.add_argument("--save", type=Path, default=FOLDER, help="the model's folder (default: the bundled one)")
    options = parser.parse_args()
    sets = {path.stem: list(sound(revtools.read_records(path))) for path in options.files}
    for name, records in sets.items():
        if not records or not all("alignment" in each.get("gold", {}).get("source", {}) for each in records):
            parser.error(f"{name} lacks a gold alignment. Give records from `rev import argrewrite` or `corpus`.")
    rows = list(evaluate(sets))
    if options.evaluate:
        sys.stdout.write(summary.render(rows, "jsonl"))
        return
    everything = [record for records in sets.values() for record in records]
    card = {
        "data": {
            name: {"pairs": len(records), "labels": records[0]["gold"]["source"]["alignment"]}
            for name, records in sets.items()
        },
        "seed": SEED,
        "scores": [row for row in rows if row["method"] == "learned"],
        "drafts": sorted({fingerprint for record in everything for fingerprint in fingerprints(record)}),
    }
    fit([each for record in everything for each in examples_of(record)]).save(options.save, card)


if __name__ == "__main__":
    main()
