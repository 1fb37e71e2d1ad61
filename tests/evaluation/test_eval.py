import io
import json
import random
from statistics import fmean, stdev

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import bootstrap, ttest_rel
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier
from support import jsonl, rev, shell

import revtools
from revtools.evaluation.page_layout import for_reading
from revtools.labels import PURPOSES, QUALITIES

GOOD, BAD = QUALITIES
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def pair(name, gold, predicted, *, writer=None, source=None, size=None, **provenance):
    """Revisions are (old indices, new indices, labels). Sentences that none of the predicted uses are unchanged."""
    record = {"id": name, "writer": writer or name, "provenance": provenance}
    rest = []
    for column, side in enumerate(("old", "new")):
        used = {index for revision in predicted for index in revision[column]}
        count = size[column] if size else len(used)
        record[side] = "".join(f"S{index:03}. " for index in range(count))
        record[f"{side}_sentences"] = [{"start": 6 * n, "end": 6 * n + 5, "paragraph": 0} for n in range(count)]
        rest.append(sorted(set(range(count)) - used))
    record["unchanged"] = [list(each) for each in zip(*rest, strict=True)]
    record["revisions"] = [
        {"op": "add" if not old else "modify" if new else "delete", "old": "", "new": ""}
        | {"old_index": old, "new_index": new, **labels}
        for old, new, labels in predicted
    ]
    record["gold"] = {
        "revisions": [{"old_index": old, "new_index": new, **labels} for old, new, labels in gold],
        "source": source or {"alignment": "human", "purpose": "human", "quality": "model"},
    }
    return record


def additions(name, gold, predicted, **options):
    return pair(name, *([([], [n], each) for n, each in enumerate(side)] for side in (gold, predicted)), **options)


def verdict(chance):
    return {"quality": GOOD if chance >= 0.5 else BAD, "probability": {"successful": chance}}


def cross_validated(run, seed, skill, folds=4):
    """24 writers with the same gold in every run."""
    truth, noise = random.Random(0), random.Random(f"{run}{seed}")
    dealt = random.Random(seed).sample(range(24), 24)
    records = []
    for writer in range(24):
        gold = [{"purpose": "reasoning", "quality": truth.choice(QUALITIES)} for _ in range(truth.randint(2, 7))]
        chances = [round(noise.random() * (1 - skill) + skill * (each["quality"] == GOOD), 1) for each in gold]
        train = {"target": "quality", "run": run, "seed": seed, "fold": dealt[writer] % folds}
        records.append(additions(f"w{writer}", gold, map(verdict, chances), train=train, predict={}))
    return records


def columns(records, field="quality"):
    return [
        [revision[field] for record in records for revision in side(record)["revisions"]]
        for side in (lambda record: record["gold"], lambda record: record)
    ]


def fold_scores(*runs):
    return [
        metrics.precision_recall_fscore_support(
            *columns([record for record in run if record["provenance"]["train"]["fold"] == fold]),
            average="macro",
            zero_division=0,
        )[:3]
        for run in runs
        for fold in range(4)
    ]


def one(rows, table, **fields):
    (found,) = (row for row in rows if row["table"] == table and fields.items() <= row.items())
    return found


def macro(row):
    return row["precision"], row["recall"], row["macro_f1"]


def saved(folder, name, records):
    (path := folder / name).write_text(jsonl(records))
    return path


LABEL_PAIRS = st.lists(st.tuples(st.sampled_from(PURPOSES), st.sampled_from(PURPOSES)), min_size=1, max_size=30)


@given(LABEL_PAIRS)
def test_scores_classes_and_confusion_agree_with_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    rows = revtools.eval(additions("a", *([{"purpose": each} for each in side] for side in (gold, predicted))))
    row = one(rows, "purpose")
    assert macro(row) == approx(metrics.precision_recall_fscore_support(gold, predicted, average="macro")[:3])
    assert (row["n"], row["accuracy"], row["gold"]) == (len(gold), metrics.accuracy_score(gold, predicted), "human")
    report = metrics.classification_report(gold, predicted, output_dict=True)
    for name in {*gold, *predicted}:
        row = one(rows, "purpose classes", **{"class": name})
        assert [row[field] for field in ("precision", "recall", "f1", "n")] == approx(list(report[name].values()))
    cells = {(row["class"], row["predicted"]): row["n"] for row in rows if row["table"] == "purpose confusion"}
    assert cells == {cell: pairs.count(cell) for cell in pairs}


@given(st.lists(st.tuples(st.sampled_from(QUALITIES), st.integers(0, 20)), min_size=1, max_size=40))
def test_auc_and_calibration_agree_with_scikit_learn_even_with_ties(cases):
    truth, chances = [quality == GOOD for quality, _ in cases], [step / 20 for _, step in cases]
    record = additions("a", [{"quality": quality} for quality, _ in cases], map(verdict, chances))
    row = one(revtools.eval(record), "quality probabilities")
    assert row["auc"] == (approx(metrics.roc_auc_score(truth, chances)) if len(set(truth)) == 2 else None)
    successful, said = calibration_curve(truth, chances, pos_label=True, n_bins=10)
    _, sizes = np.unique(np.searchsorted(np.linspace(0, 1, 11)[1:-1], chances), return_counts=True)
    assert row["calibration_error"] == approx(np.average(abs(successful - said), weights=sizes))


def test_calibration_and_the_unsure_band():
    gold = [{"quality": quality} for quality in (GOOD, BAD, GOOD, BAD, BAD)]
    record = additions("a", gold, map(verdict, (0.95, 0.95, 0.55, 0.45, 0.05)), predict={"unsure": [0.4, 0.6]})
    row = one(revtools.eval(record), "quality probabilities")
    assert row["calibration_error"] == approx((2 * 0.45 + 0.45 + 0.45 + 0.05) / 5)
    assert (row["sure_share"], row["sure_accuracy"]) == approx((3 / 5, 2 / 3))


def test_seeds_are_averaged_over_files_and_runs_kept_apart(tmp_path):
    seeds, other = [cross_validated("ours", seed, 0.3) for seed in range(3)], cross_validated("other", 0, 0.1)
    files = saved(tmp_path, "a", seeds[0] + other), saved(tmp_path, "b", seeds[1] + seeds[2])
    rows = rev("eval", *files).records
    mean, pooled = (one(rows, "quality", run="ours", figure=name) for name in ("mean over folds", "pooled"))
    assert macro(mean) == approx(np.mean(fold_scores(*seeds), axis=0))
    assert mean["sd"] == approx(stdev(scores[2] for scores in fold_scores(*seeds)))
    assert (mean["n"], mean["folds"], mean["seeds"], mean["gold"]) == (len(columns(other)[0]), 4, 3, "model")
    assert pooled["macro_f1"] == approx(fmean(metrics.f1_score(*columns(run), average="macro") for run in seeds))
    assert macro(one(rows, "quality", run="other", figure="mean over folds")) == approx(np.mean(fold_scores(other), 0))
    assert all({"n", "gold"} <= set(row) for row in rows)
    assert not any(isinstance(value, dict | list) for row in rows for value in row.values())


def test_the_interval_draws_whole_writers():
    # Each writer is wholly right or wholly wrong, so drawing revisions would give a third of the width.
    gold = [{"quality": quality} for quality in QUALITIES * 5]
    right = [number % 3 > 0 for number in range(30)]
    records = [additions(f"w{n}", gold, gold if each else gold[::-1]) for n, each in enumerate(right)]
    row = one(revtools.eval(records), "quality")
    expected = bootstrap([np.array(right, float)], np.mean, method="percentile", rng=0).confidence_interval
    assert (row["low"], row["high"]) == approx(expected, abs=0.04)
    assert one(revtools.eval(records[::-1]), "quality") == row
    assert one(revtools.eval(records[:1]), "quality")["low"] is None


def test_the_paired_t_test_agrees_with_scipy(tmp_path):
    ours, theirs = ([cross_validated(run, seed, skill) for seed in (0, 1)] for run, skill in (("a", 0.3), ("b", 0.1)))
    baselines = [f"--baseline={saved(tmp_path, str(seed), theirs[seed][::-1])}" for seed in (1, 0)]
    rows = rev("eval", *baselines, stdin=ours[0] + ours[1]).records
    left, right = np.array(fold_scores(*ours)), np.array(fold_scores(*theirs))
    for column, measure in enumerate(("precision", "recall", "macro_f1")):
        row = one(rows, "quality against the baseline", figure="mean over folds", measure=measure)
        expected = ttest_rel(left[:, column], right[:, column])
        assert (row["t"], row["df"], row["p"]) == approx((expected.statistic, expected.df, expected.pvalue))
        assert row["difference"] == approx((left - right)[:, column].mean())
    pooled = one(rows, "quality against the baseline", figure="pooled")
    assert pooled["low"] < pooled["difference"] < pooled["high"]


def test_a_run_against_itself_has_no_p():
    run = cross_validated("a", 0, 0.3)
    row = one(revtools.eval(run, baseline=run), "quality against the baseline", measure="recall")
    assert (row["difference"], row["p"]) == (0, None)


@pytest.mark.parametrize(
    ("baseline", "cause"),
    [
        (cross_validated("b", 1, 0.1), "seeds differ"),
        (cross_validated("b", 0, 0.1, folds=3), "folds differ"),
        (cross_validated("b", 0, 0.1)[1:], "different revisions"),
        (cross_validated("b", 0, 0.1) + cross_validated("c", 0, 0.1), "holds 2 runs"),
    ],
)
def test_a_baseline_that_does_not_pair_up_is_refused(baseline, cause):
    with pytest.raises(revtools.RevtoolsError, match=cause):
        revtools.eval(cross_validated("a", 0, 0.3), baseline=baseline)


def test_a_move_counts_as_a_deletion_and_an_addition():
    gold = [([0], [], {"purpose": "organization"}), ([], [2], {"purpose": "claim"})]
    move = [([0], [2], {"moved": True, "purpose": "organization"})]
    rows = revtools.eval(pair("a", gold, move, size=(3, 3), align={}))
    assert (one(rows, "alignment")["f1"], one(rows, "purpose", figure="end to end")["accuracy"]) == (1, 0.5)
    rows = revtools.eval(pair("a", [([0], [2], {})], move, size=(3, 3), align={}))
    assert (one(rows, "alignment")["f1"], one(rows, "alignment")["n"]) == (1, 1)


def test_end_to_end_counts_the_missed_the_unjudged_and_the_spurious():
    evidence = {"purpose": "evidence", "quality": GOOD}
    gold = [
        ([], [0], evidence),
        ([], [1], evidence),  # taken for a claim, so not judged
        ([0], [2], evidence),  # taken for a deletion and an addition
        ([], [3], {"purpose": "claim"}),  # judged, though it is no evidence
        ([], [4], {"purpose": "evidence"}),  # has no gold quality, which is nobody's fault
    ]
    predicted = [([], [n], {"purpose": "claim"} if n == 1 else evidence) for n in range(5)]
    record = pair("a", gold, [*predicted, ([0], [], {"purpose": "general"})], align={})
    rows = revtools.eval(record)
    assert [one(rows, "alignment")[name] for name in ("precision", "recall", "f1")] == approx([4 / 6, 4 / 5, 8 / 11])
    assert macro(one(rows, "quality", figure="matched")) == (1, 1, 1)
    whole = one(rows, "quality", figure="end to end")
    assert (whole["n"], whole["missed"], whole["spurious"], *macro(whole)) == approx((3, 2, 2, 1 / 3, 1 / 3, 1 / 3))
    assert one(revtools.eval(record, where="purpose=evidence"), "quality", figure="end to end") == whole
    for revision in record["revisions"]:
        revision["position"] = "mid"
    assert {row["figure"] for row in revtools.eval(record, where="position=mid", brief=True)} == {"matched"}


def test_where_gold_is_partial_other_revisions_are_not_spurious():
    labels = {"purpose": "evidence", "quality": GOOD}
    rows = revtools.eval(additions("a", [labels], [labels] * 3, source={"quality": "human"}, align={}), brief=True)
    assert one(rows, "quality", figure="end to end")["spurious"] == 0
    assert "alignment" not in {row["table"] for row in rows}


def test_what_cross_validation_left_out_is_no_miss():
    gold = [{"purpose": "reasoning", "quality": GOOD}, {"purpose": "evidence", "quality": BAD}]
    train = {"target": "quality", "run": "r", "seed": 0, "where": ["purpose=reasoning"], "revision_folds": [1, None]}
    rows = revtools.eval(additions("a", gold, [{"quality": GOOD}, {}], train=train), brief=True)
    assert [(row["figure"], row["n"], row["macro_f1"]) for row in rows] == [("mean over folds", 1, 1), ("pooled", 1, 1)]


def test_where_and_by_go_by_gold():
    gold = [([0], [0], {"purpose": "grammar"}), ([1], [1], {"purpose": "claim"}), ([], [2], {"purpose": "claim"})]
    record = pair("a", gold, [(old, new, {"purpose": "claim"}) for old, new, _ in gold])
    assert one(revtools.eval(record, where="op=modify"), "type")["macro_f1"] == approx(1 / 3)
    rows = revtools.eval(record, by="purpose")
    assert [one(rows, "type", purpose=name)["accuracy"] for name in ("grammar", "claim")] == [0, 1]
    with pytest.raises(revtools.UsageError, match="spelling"):
        revtools.eval(record, by="porpoise")


def test_the_scheme_comes_from_the_predictions_unless_given():
    gold = [([0], [], {"rer": "lce"}), ([], [0], {"rer": "paraphrase"})]
    predicted = [([0], [], {"rer": "relevant", "quality": GOOD}), ([], [0], {"rer": "lce", "quality": GOOD})]
    record = pair("a", gold, predicted, source={"rer": "human"}, predict={"scheme": "liu-elementary"})
    rows = [one(revtools.eval(record, scheme=scheme), "quality") for scheme in (None, "effect")]
    assert [(row["scheme"], row["accuracy"]) for row in rows] == [("liu-elementary", 1), ("effect", 0.5)]


def test_a_score_on_training_drafts_is_marked():
    labels = [{"purpose": "evidence", "quality": GOOD}]
    result = rev("eval", stdin=[additions("a", labels, labels, label={}, predict={"trained_on": True})])
    assert [one(result.records, table)["trained_on"] for table in ("purpose", "quality")] == [False, True]
    assert "trained on the drafts of 1 pair" in result.err


def test_a_repeated_run_is_not_counted_twice():
    run = cross_validated("a", 0, 0.3)
    rows = revtools.eval(run + run)
    first, second = (one(rows, "quality", figure="pooled", run=name) for name in ("a", "a (2)"))
    assert first | {"run": ""} == second | {"run": ""}


@given(LABEL_PAIRS)
def test_kappa_agrees_with_scikit_learn(pairs):
    first, second = zip(*pairs, strict=True)
    sets = [[additions("a", [{"purpose": each} for each in side], [{}] * len(side))] for side in (first, second)]
    row = one(revtools.eval(sets[0], agreement=sets[1]), "agreement", target="purpose")
    expected = metrics.cohen_kappa_score(first, second)
    assert row["kappa"] == (None if np.isnan(expected) else approx(expected))
    assert row["agreement"] == metrics.accuracy_score(first, second)


def test_agreement_matches_pairs_in_any_order_and_counts_one_sided_labels(tmp_path):
    def annotated(*sheets):
        return [
            additions(f"w{n}", [{"rer": code} if code else {} for code in codes], [{}] * 2, source={"rer": "human"})
            for n, codes in enumerate(sheets)
        ]

    ana = saved(tmp_path, "ana", annotated(["lce", "generic"], ["lce", "lce"]))
    ben = saved(tmp_path, "ben", annotated(["lce", "generic"], ["generic", None])[::-1])
    rows = rev("eval", "--agreement", ana, ben).records
    row = one(rows, "agreement", target="rer")
    assert (row["n"], row["one_only"], row["kappa"], row["gold"]) == (3, 1, approx(0.4), "human")
    assert one(rows, "rer confusion", first="lce", second="generic")["n"] == 1
    assert rev("eval", "--agreement", ben, stdin=ana.read_text()).records == rows
    assert "two files" in rev("eval", "--agreement", code=2).err


def test_bad_records_stop_it_unless_skipped():
    lines = jsonl(cross_validated("a", 0, 0.3)) + "{oops\n"
    result = rev("eval", stdin=lines, code=1)
    assert not result.out and "--skip-errors" in result.err
    assert "left out 1 bad record" in rev("eval", "--skip-errors", stdin=lines).err


def test_imported_gold_is_not_scored_against_itself():
    assert "nothing to score" in rev("eval", stdin=[additions("a", [{"purpose": "claim"}], [{}])], code=1).err


def test_the_whole_pipe_from_raw_drafts(argrewrite, tmp_path):
    gold, judged = argrewrite[:3], tmp_path / "judged"
    shell(f"rev align --resplit | rev label | rev predict -o {judged}", stdin=gold)
    rows = rev("eval", judged).records
    revisions = [revision for record in gold for revision in record["gold"]["revisions"]]
    assert one(rows, "alignment")["n"] == len(revisions)
    for table, field, source in (("purpose", "purpose", "human"), ("quality", "rer", "model")):
        whole, matched = (one(rows, table, figure=name) for name in ("end to end", "matched"))
        assert whole["n"] == sum(field in revision for revision in revisions) == matched["n"] + whole["missed"]
        assert whole["macro_f1"] < matched["macro_f1"] and whole["gold"] == source
    page = rev("eval", judged, "--format", "table", env={"COLUMNS": "80"}).out
    assert max(map(len, page.splitlines())) <= 80 and "purpose confusion" in page
    assert json.dumps(rows) == json.dumps(revtools.eval(revtools.read_records(judged)))


def test_a_code_from_another_system_gives_its_quality_and_by_takes_commas():
    gold = [{"purpose": "evidence", "rer": code} for code in ("relevant", "repeated")]
    record = additions("a", gold, [{"rer": "relevant"}, {"rer": "minimal"}])
    rows = revtools.eval([record], by="op, purpose", brief=True)
    assert [(row["table"], row["op"], row["purpose"], row["accuracy"]) for row in rows] == [
        ("quality", "add", "evidence", 1),
        ("rer", "add", "evidence", 0.5),
    ]


@given(LABEL_PAIRS)
def test_the_simple_baselines_agree_with_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    rows = revtools.eval(additions("a", *([{"purpose": each} for each in side] for side in (gold, predicted))))
    always = DummyClassifier().fit(gold, gold).predict(gold)
    assert one(rows, "purpose")["majority_f1"] == approx(metrics.f1_score(gold, always, average="macro"))
    assert one(rows, "purpose")["majority_accuracy"] == approx(metrics.accuracy_score(gold, always))
    expected = metrics.f1_score(gold, [gold[0]] * len(gold), labels=gold[:1], average="macro")
    assert one(rows, "purpose classes", **{"class": gold[0]})["always_f1"] == approx(expected)
    cell = one(rows, "purpose confusion", **{"class": gold[0]}, predicted=predicted[0])
    assert cell["by_chance"] == approx(gold.count(gold[0]) * predicted.count(predicted[0]) / len(gold))


def test_a_plain_diff_and_length_are_baselines_too():
    # Old: 0 1. New: 0 1 2. The diff finds the addition alone.
    revisions = [([1], [1], {}), ([], [2], {})]
    row = one(revtools.eval(pair("a", revisions, revisions, size=(2, 3), align={})), "alignment")
    assert (row["f1"], row["diff_f1"]) == approx((1, 2 / 3))
    predicted = [verdict(0.9) | {"new": "Short."}, verdict(0.1) | {"new": "Much longer."}]
    row = one(revtools.eval(additions("a", [{"quality": GOOD}, {"quality": BAD}], predicted)), "quality probabilities")
    assert (row["auc"], row["length_auc"]) == (1, 0)


def test_errors_come_most_confident_first_with_their_text():
    gold = [{"quality": quality} for quality in (GOOD, GOOD, BAD, BAD)]
    record = additions("a", gold, map(verdict, (0.9, 0.4, 0.8, 0.3)))
    rows = rev("eval", "--errors", stdin=[record]).records
    shown = [(row["table"], row["class"], row["predicted"], row["confidence"], row["new"], row["n"]) for row in rows]
    assert shown == [("quality errors", BAD, GOOD, 0.8, "S002.", 2), ("quality errors", GOOD, BAD, 0.6, "S001.", 2)]
    assert revtools.eval(record, errors=True, limit=1) == rows[:1]

    other = additions("a", gold, map(verdict, (0.2, 0.4, 0.1, 0.3)))
    rows = revtools.eval(record, baseline=other, errors=True)
    assert [(row["new"], row["predicted"], row["baseline"], row["right"]) for row in rows] == [
        ("S000.", GOOD, BAD, "run"),
        ("S002.", GOOD, BAD, "baseline"),
    ]


def test_errors_of_an_alignment_and_of_several_seeds():
    record = pair("a", [([0], [0], {})], [([0], [], {}), ([], [0], {})], align={})
    rows = revtools.eval(record, errors=True)
    assert [(row["fault"], row["op"], row["old"]) for row in rows] == [
        ("spurious", "delete", "S000."),
        ("spurious", "add", ""),
        ("missed", "modify", "S000."),
    ]
    rows = revtools.eval(cross_validated("a", 0, 0.2) + cross_validated("a", 1, 0.2), errors=True, limit=0)
    assert len({(row["id"], row["new"]) for row in rows}) == len(rows) == rows[0]["n"]
    assert (rows[0]["seeds_wrong"], rows[-1]["seeds_wrong"]) == (2, 1)


def test_a_cross_validated_run_stands_against_a_fixed_model():
    folded = cross_validated("a", 0, 0.4)[1:] + cross_validated("a", 1, 0.4)[1:]
    fixed = [record | {"provenance": {"predict": {"model": "fixed"}}} for record in cross_validated("b", 0, 0.1)]
    rows, turned = revtools.eval(folded, baseline=fixed), revtools.eval(fixed, baseline=folded)
    pooled = one(rows, "quality against the baseline", figure="pooled")
    assert pooled["score"] == one(rows, "quality", figure="pooled")["macro_f1"]
    assert pooled["baseline"] == approx(metrics.f1_score(*columns(fixed[1:]), average="macro"))
    assert 0 < pooled["low"] < pooled["difference"] < pooled["high"]
    assert one(turned, "quality against the baseline", figure="pooled")["difference"] == -pooled["difference"]
    assert one(rows, "quality against the baseline", measure="recall")["df"] == 7
    assert revtools.eval(folded, baseline=fixed, errors=True)[0]["baseline_run"] == "fixed"


def test_each_fold_is_scored_with_a_band_that_the_others_chose():
    def fold(number, wrong_at):
        chances = [0.95] * 20 + [wrong_at] * 20
        gold = [{"quality": GOOD}] * 20 + [{"quality": BAD}] * 20
        train = {"target": "quality", "run": "r", "seed": 0, "fold": number}
        return additions(f"w{number}", gold, map(verdict, chances), train=train, predict={"unsure": [0.15, 0.85]})

    # The records' band hides every mistake. That of fold 0 alone hides its own, and lets those of fold 1 through.
    row = one(revtools.eval([fold(0, 0.6), fold(1, 0.8)]), "quality probabilities")
    assert (row["sure_share"], row["sure_accuracy"]) == approx((60 / 80, 40 / 60))


def test_a_tag_is_scored_like_any_label(tmp_path):
    gold, predicted = ["clarity", "claim", "claim", "n"], ["clarity", "clarity", "claim", "n"]
    record = additions("a", *([{"tags": {"my intent": each}} for each in side] for side in (gold, predicted)))
    record["gold"]["source"] = {"my intent": "model"}
    rows = revtools.eval(record)
    row = one(rows, "my intent")
    assert (row["macro_f1"], row["gold"]) == (approx(metrics.f1_score(gold, predicted, average="macro")), "model")
    assert one(revtools.eval(record, where="my intent=claim"), "my intent")["accuracy"] == 0.5
    assert one(revtools.eval(record, errors=True), "my intent errors")["class"] == "claim"
    assert one(revtools.eval(record, agreement=record), "agreement", target="my intent")["kappa"] == 1
    matrix = [row for row in for_reading(rows) if "confusion" in row["table"]]
    assert [(row["class"], row["n"]) for row in matrix] == [("claim", 2), ("clarity", 1), ("n", 1)]


def train_on_too_few(records):
    with pytest.raises(revtools.RevtoolsError, match="too few"):
        revtools.train(records, target="purpose", folds=2)


@pytest.mark.parametrize(
    "use",
    [
        revtools.eval,
        lambda records: revtools.stats(records, labels="gold"),
        lambda records: list(revtools.roles(records, labels="gold")),
        lambda records: revtools.export(records, io.StringIO(), labels="gold"),
        train_on_too_few,
    ],
)
def test_gold_that_points_at_no_revision_is_named(use, caplog):
    claim = {"purpose": "claim", "position": "mid"}
    use([additions("sound", [claim], [claim])])
    assert "points at no revision" not in caplog.text
    use([pair("stray", [([], [0], claim), ([], [7], claim)], [([], [0], claim)])])
    assert "gold points at no revision 1 time in 1 pair, first in stray" in caplog.text
