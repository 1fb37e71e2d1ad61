"""The `train` command: learning from gold, to save a model or to cross-validate."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import numpy as np

from revtools.contexts.kinds import KINDS, parse_kinds
from revtools.errors import UsageError, log, progress, require_choice
from revtools.judges.label_sets import LabelSet, label_set_named, write_fields
from revtools.judges.recipe import Setup
from revtools.judges.registry import RECIPES
from revtools.judges.training_set import TrainingSet
from revtools.judges.unsure_band import unsure_band
from revtools.labels import DEFAULT_SCHEME, Scheme, Split, require_options
from revtools.models import store
from revtools.models.devices import Device, choose_device
from revtools.models.encoder import Encoder, bundled_encoder
from revtools.models.heads import Array
from revtools.records import Record, Where, cleared, fingerprints, label_of, note
from revtools.text.language import is_english


def train(
    records: Iterable[Record],
    *,
    target: str | LabelSet = "quality",
    recipe: str = "fast",
    contexts: Iterable[str] | None = None,
    scheme: Scheme | None = None,
    where: Iterable[str] | None = None,
    save: Path | str | None = None,
    folds: int | None = None,
    split: Split = "writer",
    seed: int = 0,
    encoder: str | Encoder | None = None,
    epochs: int | None = None,
    from_scratch: bool = False,
    explain: bool = False,
    device: Device = "auto",
    skip_errors: bool = False,
) -> list[Record]:
    """Learn from gold labels. `save` writes a model; `folds` returns the records with out-of-fold predictions.

    `encoder` names a hub model or folder to fine-tune, or is an Encoder to read with in place of the bundled one.
    """
    require_choice("--recipe", recipe, RECIPES)
    require_choice("--split", split, get_args(Split))
    require_options(scheme=scheme)
    if save is None and folds is None:
        raise UsageError("training needs a purpose. Pass --save DIR to keep a model, --folds N to test one, or both.")
    if folds is not None and folds < 2:
        raise UsageError("cross-validation needs at least two folds. Try --folds 5.")
    if explain and not (folds and RECIPES[recipe].explains):
        raise UsageError("--explain needs --folds and the fast recipe, whose features have names. Leave it out.")
    if save is not None:
        store.check_destination(save)
    label_set, device = label_set_named(target) if isinstance(target, str) else target, choose_device(device)
    kinds = parse_kinds("--context", contexts, [*KINDS, "none"]) or RECIPES[recipe].contexts * label_set.needs_context
    setup = Setup(
        label_set,
        encoder if isinstance(encoder, Encoder) else bundled_encoder(device),
        tuple(kind for kind in kinds if kind != "none"),
        scheme or DEFAULT_SCHEME,
        device,
        int(seed),  # One of numpy's could not be written to the card or the records.
        None if isinstance(encoder, Encoder) else encoder,
        epochs,
        from_scratch,
    )
    gold = TrainingSet(records, RECIPES[recipe](setup), Where(where), split, skip_errors)
    gold.require_enough(folds)
    predicted, measured = _cross_validate(gold, recipe, folds, explain) if folds else ([], {"scores": {}})
    if save is not None:
        _save(gold, Path(save), {"recipe": recipe} | measured)
    return predicted


def _cross_validate(gold: TrainingSet, recipe: str, folds: int, explain: bool) -> tuple[list[Record], store.Card]:
    """The records with out-of-fold predictions, and what a card should say of them."""
    from sklearn.metrics import f1_score

    setup, items, label_set, dealt = gold.setup, gold.items, gold.setup.label_set, gold.deal(folds)
    results = [cleared(record, label_set.stage) for record in gold.records]
    judged = [results[item.record]["revisions"][item.number] for item in items]
    for fold in range(folds):
        held_out = np.flatnonzero(dealt == fold)
        examples, revisions = [gold.examples[n] for n in held_out], [items[n].revision for n in held_out]
        progress.info(f"fold {fold + 1} of {folds}")
        model = gold.fit(np.flatnonzero(dealt != fold).tolist())
        predictions = (model.explaining() if explain else model).predict(examples, revisions, setup.scheme)
        for number, fields in zip(held_out, predictions, strict=True):
            write_fields(judged[number], fields)
    guesses = [label_of(revision, label_set.name) or "" for revision in judged]
    score = f1_score([item.label for item in items], guesses, average="macro")
    card: store.Card = {"scores": {"macro_f1": round(score, 4), "n": len(items), "folds": folds, "split": gold.split}}
    if "unsure" in label_set.provenance(card, setup.scheme):
        successes = np.array([revision["probability"]["successful"] for revision in judged])
        truths = np.array([item.revision["quality"] == "successful" for item in items])
        card["unsure"] = unsure_band(successes, truths, [item.source for item in items])

    facts = label_set.provenance(card, setup.scheme)
    tuning = {"encoder": setup.pretrained, "epochs": setup.epochs}
    name = [
        label_set.name,
        recipe,
        "+".join(setup.contexts) or "no-context" * label_set.needs_context,
        *gold.where.conditions,
    ]
    name += [*(f"{option}={value}" for option, value in tuning.items() if value), facts.get("scheme", "")]
    name += ["from-scratch"] * setup.from_scratch
    run = {
        "target": label_set.name,
        "recipe": recipe,
        "run": " ".join(filter(None, [*name, f"{folds}x{gold.split}"])),
        "seed": setup.seed,
        "folds": folds,
        "split": gold.split,
        "scheme": facts.get("scheme"),
        "contexts": list(setup.contexts),
        "where": gold.where.conditions or None,
    }
    for result, placing in zip(results, _placings(gold, dealt, folds), strict=True):
        seen = any(draft in gold.recipe.trained_on for draft in fingerprints(result))
        note(result, label_set.stage, model="out-of-fold", **facts, trained_on=seen or None, device=setup.device)
        note(result, "train", **run, **placing)
    return results, card


def _placings(gold: TrainingSet, dealt: Array, folds: int) -> list[dict[str, Any]]:
    """Where each record stood. One with nothing to learn from goes with the rest of its group."""
    fold_of = {item.group: int(fold) for item, fold in zip(gold.items, dealt, strict=True)}
    if gold.split == "revision":
        return [
            {"revision_folds": [fold_of.get(gold.group_of(place, n)) for n in range(len(record["revisions"]))]}
            for place, record in enumerate(gold.records)
        ]
    return [{"fold": fold_of.setdefault(gold.group_of(n), len(fold_of) % folds)} for n in range(len(gold.records))]


def _save(gold: TrainingSet, folder: Path, facts: store.Card) -> None:
    setup, model = gold.setup, gold.fit(range(len(gold.items)))
    inherited = model.card.get("training", {})
    card = {
        "target": setup.label_set.name,
        **facts,
        "contexts": list(setup.contexts),
        "scheme": setup.scheme,
        "seed": setup.seed,
        "english_only": sum(is_english(each["new"] or each["old"]) for each in gold.used) > 0.9 * len(gold.used),
        **model.card,
        "training": {
            "pairs": len(gold.used),
            "revisions": len(gold.items),
            "labels": dict(Counter(item.label for item in gold.items).most_common()),
            "sources": dict(Counter(item.source for item in gold.items).most_common()),
            "where": gold.where.conditions,
            "started_from": inherited.get("started_from"),
            "drafts": sorted(gold.drafts.union(inherited.get("drafts", ()))),
        },
    }
    store.save(folder, card | setup.label_set.provenance(card, setup.scheme), model.save)
    log.info(f"saved a model of {setup.label_set.name}, learned from {len(gold.items):,} revisions, in {folder}")
