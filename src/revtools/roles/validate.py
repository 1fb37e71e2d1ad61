"""`rev roles validate`: whether roles explain what writers revise, and whether they go with better scores."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from revtools.errors import RevtoolsError, log
from revtools.labels import PURPOSES, Labels
from revtools.models.heads import Array
from revtools.records import Record, Row, has_run, note_of
from revtools.results import Tables
from revtools.roles import permutation
from revtools.roles.markov import RoundInEssay, order_rows, round_of
from revtools.roles.mix import with_roles
from revtools.roles.model import RoleModel, load_model
from revtools.roles.regression import FEWEST_WRITERS, link_rows, r_squared
from revtools.roles.score_scale import ScoreBook
from revtools.roles.shuffled_purposes import model_support, with_shuffles
from revtools.roles.topics import infer
from revtools.roles.vocabulary import History, history, source_of_words
from revtools.streams import sound

_R2_SHUFFLES = 10


class _Mix(NamedTuple):
    history: History
    roles: dict[str, float]
    trained_on: bool
    round: RoundInEssay


def roles_validate(
    records: Iterable[Record],
    *,
    model: Path | str | None = None,
    order: bool = False,
    seed: int = 0,
    labels: Labels | None = None,
    score_range: Sequence[float] | str | None = None,
    skip_errors: bool = False,
) -> Tables:
    """Test the roles of `model`, else the records' own, else the bundled model's. `order` adds the Markov models."""
    book, loaded = ScoreBook(score_range), load_model(model)

    def check(record: Record) -> None:
        history(record, labels, loaded.vocabulary)
        book.check(record)

    pairs: list[_Mix] = []
    models, sources, mix_sources = set(), set(), set()
    for record in sound(records, skip_errors=skip_errors, check=check, labels=labels):
        if model is not None or not has_run(record, "roles"):
            record = with_roles(record, loaded, labels)
        if record.get("roles") and len((revisions := history(record, labels, loaded.vocabulary)).labels):
            made, source = note_of(record, "roles"), str(source_of_words(record, labels, loaded.vocabulary))
            seen = made.get("trained_on", False)
            pairs.append(_Mix(revisions, record["roles"], seen, round_of(record)))
            book.add(record)
            models.add((made.get("model", "unknown"), frozenset(record["roles"])))
            sources.add(source)
            mix_sources.add(str(made.get("labels", source)))
    if not pairs:
        raise RevtoolsError("no pair has roles to test. Give it pairs of whole drafts with labelled revisions.")
    if len(models) > 1:
        raise RevtoolsError("the roles come from different models. Pass --model, or run `rev roles` on all the pairs.")
    if seen := sum(pair.trained_on for pair in pairs):
        log.warning(
            f"the model was fitted on {seen} of these {len(pairs)} pairs, so this is no test on unseen writers."
        )
    facts = {"model": models.pop()[0], "labels": " + ".join(sorted(sources))}
    if mix_sources != sources:
        facts["role_labels"] = " + ".join(sorted(mix_sources))
    if (maker := loaded if facts["model"] == loaded.name else None) is None:
        log.warning(
            f"the tests against shuffled purposes need the model of these roles, {facts['model']}. Pass --model."
        )
    mixes: dict[str, Array] = {role: np.array([pair.roles[role] for pair in pairs], float) for role in pairs[0].roles}
    rows = _variance_rows(pairs, mixes, maker, seed) + _score_rows(pairs, mixes, book.scaled()[0])
    if maker:
        rows.append(_support_row(pairs, maker, seed))
    if order:
        rows += order_rows([pair.history for pair in pairs], [pair.round for pair in pairs], mixes, seed)
    return Tables(row | facts for row in rows)


def _support_row(pairs: list[_Mix], model: RoleModel, seed: int) -> Row:
    """On the pairs that the model never saw. If those are too few, the corpus can fail the test but not pass it."""
    unseen = [pair for pair in pairs if not pair.trained_on]
    tested = unseen if len(unseen) >= permutation.FOLDS else pairs
    row = model_support([pair.history for pair in tested], model.topics, model.smoothing, seed)
    seen = sum(pair.trained_on for pair in tested)
    if seen and row["supported"]:
        log.warning("a model beats shuffled purposes on its own pairs even by chance. `rev roles fit` has a fair test.")
        row["supported"] = None
    return row | {"trained_on": seen}


def _variance_rows(pairs: list[_Mix], mixes: dict[str, Array], model: RoleModel | None, seed: int) -> list[Row]:
    counts = np.array([np.bincount(pair.history.purposes, minlength=len(PURPOSES)) for pair in pairs], np.float64)
    # Shares sum to 1, so beside an intercept the last would add nothing but its rounding error.
    predictors = np.column_stack(list(mixes.values()))[:, :-1]
    by_chance = _shuffled_r_squared(pairs, model, seed) if model else [None] * len(PURPOSES)
    return [
        {
            "table": "variance explained",
            "purpose": purpose,
            "revisions": int(made.sum()),
            "r2": r_squared(made, predictors),
            "r2_shuffled": shuffled,
            "r2_share": r_squared(made / counts.sum(axis=1), predictors),
            "n": len(pairs),
            "trained_on": sum(pair.trained_on for pair in pairs),
        }
        for purpose, made, shuffled in zip(PURPOSES, counts.T, by_chance, strict=True)
    ]


def _shuffled_r_squared(pairs: list[_Mix], model: RoleModel, seed: int) -> list[float | None]:
    """A mix is made from the very counts that it explains, so even shuffled purposes get a high R²."""
    histories = permutation.sample([pair.history for pair in pairs], np.random.default_rng(seed))
    found = []
    for joined, owners in list(with_shuffles(histories, _R2_SHUFFLES, seed))[1:]:
        words = permutation.cell_counts((owners, joined.words), (len(histories), joined.width))
        purposes = permutation.cell_counts((owners, joined.purposes), (len(histories), len(PURPOSES)))
        mixes = infer(words.astype(float), model.topics, model.smoothing)
        found.append([r_squared(made, mixes[:, :-1]) for made in purposes.astype(float).T])
    known = ([r2 for r2 in column if r2 is not None] for column in zip(*found, strict=True))
    return [fmean(each) if each else None for each in known]


def _score_rows(pairs: list[_Mix], mixes: dict[str, Array], scores: Array) -> list[Row]:
    scored = [pair for pair, row in zip(pairs, scores, strict=True) if not np.isnan(row).any()]
    rows = link_rows("role", mixes, scores, [pair.history.writer for pair in pairs])
    if not scored:
        log.info("no pair has both `old_score` and `new_score`, so roles cannot be linked with scores.")
    elif all(row["p"] is None for row in rows):
        log.info(f"a test of links with scores needs {FEWEST_WRITERS} writers or more, whose mixes and gains vary.")
    return [{"table": "score by role", **row, "trained_on": sum(pair.trained_on for pair in scored)} for row in rows]
