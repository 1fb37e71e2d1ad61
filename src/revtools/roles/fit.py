"""`rev roles fit`: learn roles from revision histories."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from revtools.errors import RevtoolsError, UsageError, counted, log, progress, require_choice
from revtools.labels import Labels
from revtools.models import store
from revtools.models.heads import Array
from revtools.records import Record, Row, fingerprints, note_of, without
from revtools.results import Tables
from revtools.roles.model import save_model
from revtools.roles.names import DESCRIPTIONS, Name, name_topics
from revtools.roles.selection import score, top_words
from revtools.roles.shuffled_purposes import corpus_support
from revtools.roles.topics import FEW_PAIRS, PRIOR, SMOOTHING, STABLE, Method, fit_topics, infer
from revtools.roles.vocabulary import ALL_WORDS, VOCABULARIES, WORDS, Vocabulary, history, source_of_words
from revtools.streams import sound

_MOST_TOPICS = 20


class _Candidate(NamedTuple):
    topics: Array
    names: list[Name]
    prior: float
    scores: Row


def roles_fit(
    records: Iterable[Record],
    *,
    save: Path | str | None = None,
    topics: int | str = 5,
    method: Method = "stable",
    prior: float | None = None,
    vocabulary: Vocabulary = "paper",
    seed: int = 0,
    labels: Labels | None = None,
    skip_errors: bool = False,
) -> Tables:
    """Learn roles. The rows say if the corpus supports any, score each number of `topics` (5, "2-10") and name them."""
    from threadpoolctl import threadpool_limits

    sizes = _sizes(topics)
    require_choice("--method", method, get_args(Method))
    require_choice("--vocabulary", vocabulary, VOCABULARIES)
    if prior is not None and not 0 <= prior <= 1e9:
        raise UsageError(f"--prior cannot be {prior:g}. Give a number of revisions, such as {PRIOR:g}, or 0 for none.")
    if prior and (method == "plain" or sizes[-1] < len(DESCRIPTIONS)):
        raise UsageError("--prior needs --method stable and five topics or more. Leave it out.")
    if save is not None:
        store.check_destination(save)
    histories, drafts, sources, origins = [], set(), set(), set()
    read = partial(history, labels=labels, vocabulary=vocabulary)
    for record in sound(records, skip_errors=skip_errors, check=read, labels=labels):
        if len((revisions := read(record)).labels):
            histories.append(revisions)
            drafts.update(fingerprints(record))
            sources.add(str(source_of_words(record, labels, vocabulary)))
            origins.add(str(note_of(record, "import").get("format", "records")))
    counts, writers = np.array([each.counts for each in histories]), [each.writer for each in histories]
    if len(counts) < sizes[-1]:
        raise RevtoolsError(
            f"{sizes[-1]} roles cannot be learnt from {counted(len(counts), 'pair')} of whole drafts "
            "with labelled revisions. Give it more pairs, or use the bundled model with `rev roles`."
        )
    if len(counts) < FEW_PAIRS:
        log.warning(f"{len(counts)} pairs say little about roles. The bundled model may serve you better.")
    # The matrices are so small that threads only get in each other's way.
    with threadpool_limits(1):
        candidates = [_candidate(counts, writers, size, method, prior, seed) for size in sizes]
        chosen = max(candidates, key=_merit)
        support = corpus_support(histories, len(chosen.topics), chosen.prior, seed)
    if chosen.prior:
        log.info(
            "the paper's descriptions guided these roles, so their names and stability are no finding: shuffled "
            "purposes give the same. --prior 0 lets the data alone decide."
        )
    if (stability := chosen.scores["stability"]) is not None and stability < STABLE:
        log.warning(f"these roles change with the writers at hand (stability {stability:.2f}).")
    source = " + ".join(sorted(sources))
    if save is not None:
        training = {"pairs": len(counts), "writers": len(set(writers)), "revisions": int(counts.sum())}
        card = {
            "roles": [name.role for name in chosen.names],
            "method": method,
            "prior": chosen.prior,
            "smoothing": SMOOTHING,
            "seed": seed,
            "training": {**training, "data": sorted(origins), "labels": source},
            "scores": chosen.scores,
            "support": without(support, ["table", "topics"]),
            "fingerprints": sorted(drafts),
        }
        save_model(save, chosen.topics, card)
    facts = {"n": len(counts), "labels": source, "method": method, "seed": seed}
    size_rows = [
        {"table": "sizes", "topics": len(each.topics), **each.scores, "prior": round(each.prior)}
        | ({"chosen": each is chosen} if len(candidates) > 1 else {})
        for each in candidates
    ]
    return Tables(row | without(facts, row) for row in (*size_rows, *_role_rows(chosen, counts), support))


def _sizes(topics: int | str) -> range:
    ends = re.fullmatch(r"(\d{1,3})(?:\s*[-–]\s*(\d{1,3}))?", str(topics).strip())
    if not ends or not 2 <= int(ends[1]) <= int(ends[2] or ends[1]) <= _MOST_TOPICS:
        raise UsageError(
            f"--topics cannot be {topics!r}. Give a number from 2 to {_MOST_TOPICS}, or a range like 2-10."
        )
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1)


def _candidate(
    counts: Array, writers: list[str], size: int, method: Method, prior: float | None, seed: int
) -> _Candidate:
    progress.info(f"fitting {size} topics")
    topics, weight = fit_topics(counts, size, method, seed, prior)
    # A fixed order, so that neither the numbering of like-named topics nor the order of the roles follows the seed.
    topics = topics[np.argsort(-infer(counts, topics).mean(axis=0), kind="stable")]
    names = name_topics(topics)
    ranks = {role: rank for rank, role in enumerate(DESCRIPTIONS)}
    order = sorted(range(size), key=lambda number: (ranks.get(names[number].role, len(ranks)), names[number].role))
    scores = score(topics, counts, writers, lambda part: fit_topics(part, size, method, seed, weight).topics, seed)
    return _Candidate(topics[order], [names[number] for number in order], weight, scores)


def _merit(candidate: _Candidate) -> tuple[float, float]:
    """Of the stable sizes, the one that best predicts unseen writers wins. If none is stable, the most nearly so."""
    return min(candidate.scores["stability"] or 0, STABLE), candidate.scores["held_out_likelihood"] or 0


def _role_rows(model: _Candidate, counts: Array) -> list[Row]:
    rows = []
    shares = infer(counts, model.topics).mean(axis=0).tolist()
    for name, topic, share in zip(model.names, model.topics, shares, strict=True):
        row: Row = {"table": "top words", "role": name.role, "share": share, "match": name.match}
        row["from"] = "prior" if model.prior and name.role in DESCRIPTIONS else "data"
        if len(topic) > len(WORDS):
            _, row["helped"], row["did_not_help"] = topic.reshape(-1, len(WORDS)).sum(axis=1).tolist()
        row["words"] = [str(ALL_WORDS[word]) for word in top_words(topic)]
        if name.role not in DESCRIPTIONS:
            row["note"] = f"another topic fits {name.closest} better" if name.good else "fits no role well"
            log.info(f"{name.role} is named from its own words: {row['note']}.")
        rows.append(row)
    return rows
