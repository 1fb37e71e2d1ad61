import copy
import json

import numpy as np
import pytest
from sklearn.metrics import f1_score
from support import rev, shell

import revtools
from revtools.models.store import BUNDLED
from revtools.records import fold_of, resolve


@pytest.fixture(scope="module")
def gold(corpus):
    """Twenty-four pairs by twelve writers."""
    return [{**record, "writer": f"w{number // 2}"} for number, record in enumerate(corpus[::20][:24])]


def scored(records, field):
    pairs = [
        (truth[field], guess[field])
        for record in records
        for truth, guess in zip(resolve(record, "gold"), record["revisions"], strict=True)
        if field in truth
    ]
    return f1_score(*zip(*pairs, strict=True), average="macro")


def relabelled(records, rule):
    """Gold that gives a quality of its own, and no code."""
    records = copy.deepcopy(records)
    for record in records:
        for revision, gold in zip(record["revisions"], record["gold"]["revisions"], strict=True):
            if gold.pop("rer", None):
                gold["quality"] = "successful" if rule(revision) else "unsuccessful"
    return records


def test_folds_keep_writers_together_and_repeat(gold):
    assert rev("train", "--folds", "4", "--seed", "3", stdin=gold[:8]).records == revtools.train(
        gold[:8], folds=4, seed=3
    )
    records = revtools.train(gold, folds=4, seed=3)
    assert [record["id"] for record in records] == [record["id"] for record in gold]
    notes = [record["provenance"]["train"] for record in records]
    assert [note["fold"] for note in notes[::2]] == [note["fold"] for note in notes[1::2]]
    assert {note["fold"] for note in notes} == {0, 1, 2, 3} and {note["seed"] for note in notes} == {3}
    assert scored(records, "quality") > 0.7
    other = revtools.train(gold, folds=4, seed=4)
    assert [fold_of(record, 0) for record in other] != [note["fold"] for note in notes]


def test_a_fold_never_sees_its_own_labels(gold):
    coin = relabelled(gold, lambda revision: len(revision["old"] + revision["new"]) % 2)
    assert scored(revtools.train(coin, folds=4), "quality") < 0.62


def test_where_and_split_by_revision(gold):
    records = revtools.train(gold, folds=3, split="revision", where=["purpose=reasoning"], scheme="liu-college")
    for record in records:
        for number, (truth, guess) in enumerate(zip(resolve(record, "gold"), record["revisions"], strict=True)):
            assert ("quality" in guess) == (truth["purpose"] == "reasoning") == (fold_of(record, number) is not None)
    assert any(len(set(record["provenance"]["train"]["revision_folds"]) - {None}) > 1 for record in records)


@pytest.mark.parametrize(("target", "stage"), [("purpose", "label"), ("rer", "predict"), ("quality", "predict")])
def test_a_saved_model_opens_and_knows_what_it_saw(gold, corpus, target, stage, tmp_path):
    revtools.train(gold, target=target, save=tmp_path / "model", contexts=["long"] if target == "quality" else None)
    card = json.loads((tmp_path / "model" / "card.json").read_text())
    assert (card["revtools_format"], card["target"], card["seed"]) == (1, target, 0)
    assert card["contexts"] == {"purpose": [], "rer": ["related", "short"], "quality": ["long"]}[target]
    assert list(card["training"]["sources"]) == ["corpus: gold (model)"]
    records = list(getattr(revtools, stage)(gold, model=tmp_path / "model"))
    assert scored(records, target) > 0.5 and all(record["provenance"][stage]["trained_on"] for record in records)


def test_a_model_starts_from_the_bundled_one_unless_that_saw_the_drafts(gold, tmp_path):
    unseen = copy.deepcopy(gold)
    for record in unseen:
        for side in ("old", "new"):
            record[side] = "Q" + record[side][1:]
    for name, records in (("unseen", unseen), ("seen", gold)):
        revtools.train(records, save=tmp_path / name)
    assert (tmp_path / "unseen" / "start.npz").exists() and not (tmp_path / "seen" / "start.npz").exists()
    assert scored(revtools.predict(unseen, model=tmp_path / "unseen"), "quality") > 0.8
    # The user's own labels still rule.
    asks = relabelled(unseen, lambda revision: len((revision["new"] or revision["old"]).split()) < 20)
    assert scored(revtools.train(asks, folds=4, scheme="liu-college"), "quality") > 0.7


def test_a_model_of_quality_keeps_to_its_scheme_and_names_the_contexts_it_needs(gold, tmp_path):
    given = copy.deepcopy(gold)
    for revision in (revision for record in given for revision in record["revisions"]):
        revision["context"] = {"claim-cot": "The essay argues a point. It gives reasons."}
    revtools.train(given, save=tmp_path / "model", contexts=["claim-cot"], scheme="liu-college")
    with pytest.raises(revtools.UsageError, match="--target rer"):
        revtools.predict(given, model=tmp_path / "model", scheme="effect")
    assert "rev context --kind claim-cot" in next(revtools.predict(gold, model=tmp_path / "model"))["error"]["message"]
    with pytest.raises(revtools.RevtoolsError, match="rev context --kind claim-cot"):
        revtools.train(gold, folds=2, contexts=["claim-cot"])


@pytest.mark.parametrize(
    ("choose", "folds", "message"),
    [
        (lambda gold: gold[:1], 2, "too few examples"),
        (
            lambda gold: list(revtools.check({"old": each["old"], "new": each["new"]} for each in gold[:2])),
            2,
            "0 revisions",
        ),
        (lambda gold: relabelled(gold, lambda _: True), 2, "only one class"),
        (lambda gold: gold, 13, "too few writers: 12, for 13 folds"),
    ],
)
def test_hopeless_data_is_refused_before_any_long_work(gold, choose, folds, message):
    with pytest.raises(revtools.RevtoolsError, match=message):
        revtools.train(choose(gold), folds=folds, recipe="liu", encoder="never/loaded")


def test_saving_destroys_nothing(gold, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(revtools.UsageError, match=r"notes\.txt"):
        revtools.train(gold, save=tmp_path)
    revtools.train(gold, save=tmp_path / "model")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    full = shell("ulimit -f 2; rev train --target rer --save model", stdin=gold[:8], cwd=tmp_path, code=1)
    assert "Free some space" in full.err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
    revtools.train(gold, target="rer", save=tmp_path / "model")
    assert json.loads((tmp_path / "model" / "card.json").read_text())["target"] == "rer"


def test_a_place_that_cannot_be_written_is_refused_before_any_long_work(gold, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(revtools.UsageError, match="cannot save in"):
        revtools.train(gold, save=tmp_path / "file" / "model", recipe="finetune", encoder="never/loaded")


def test_a_changed_card_is_damage(gold, tmp_path):
    revtools.train(gold, target="rer", save=tmp_path, seed=np.int64(1))
    assert "error" not in next(revtools.predict(gold, model=tmp_path))
    card = json.loads((tmp_path / "card.json").read_text())
    for change in ({"contexts": ["long"]}, {"classes": card["classes"][::-1]}):
        (tmp_path / "card.json").write_text(json.dumps(card | change))
        with pytest.raises(revtools.RevtoolsError, match=r"damaged \(card.json has changed"):
            revtools.predict(gold, model=tmp_path)


def test_codes_are_learned_from_gold_that_names_no_purposes(gold):
    coded = copy.deepcopy(gold)
    for revision in (revision for record in coded for revision in record["gold"]["revisions"]):
        del revision["purpose"]
    records = revtools.train(coded, target="rer", folds=3)
    assert {"relevant", "lce"} <= {revision.get("rer") for record in records for revision in record["revisions"]}


def test_a_model_of_modifications_alone_leaves_additions_to_the_bundled_one(gold, tmp_path):
    revtools.train(gold, target="purpose", where=["op=modify"], save=tmp_path)
    records = [list(revtools.label(gold[:3], model=model)) for model in (tmp_path, BUNDLED / "purpose")]
    ours, bundled = (
        [each["purpose"] for r in run for each in r["revisions"] if each["op"] == "add"] for run in records
    )
    assert ours == bundled and len(set(ours)) > 1
    assert "no add or delete revisions" in records[0][0]["provenance"]["label"]["warnings"][0]


def test_no_context_and_a_context_that_nothing_supplies(gold):
    train = revtools.train(gold, contexts=["none"], folds=2, from_scratch=True)[0]["provenance"]["train"]
    assert (train["contexts"], train["run"]) == ([], "quality fast no-context effect from-scratch 2xwriter")
    with pytest.raises(revtools.RevtoolsError, match=r"no record has `given\.sources`"):
        revtools.train(gold, contexts=["source"], folds=2)


@pytest.mark.parametrize("target", ["purpose", "rer", "quality"])
def test_explain_names_the_heaviest_features_beside_every_probability(gold, target):
    records = revtools.train(gold, target=target, folds=2, explain=True)
    judged = [each for record in records for each in record["revisions"] if target in each and not each["moved"]]
    assert all(sum(each["probabilities"][target].values()) == pytest.approx(1, abs=0.01) for each in judged)
    weights = [list(each["features"][target].values()) for each in judged if "features" in each]
    assert len(weights) > 0.9 * len(judged) and all(each == sorted(each, reverse=True) for each in weights)
    if target == "purpose":
        typos = [each for each in judged if each["purpose"] == "grammar"]
        assert any("edit: only mechanical" in each["features"][target] for each in typos)


def test_first_figures_on_argrewrite(argrewrite):
    """It comes last, because it pushes the sentences of `gold` out of the encoder's memory."""
    assert scored(revtools.train(argrewrite, target="purpose", folds=5), "purpose") > 0.45
    assert scored(revtools.train(argrewrite, folds=5), "quality") > 0.69
