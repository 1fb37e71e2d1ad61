"""The tests against shuffled purposes and shuffled order, both ways, and the vocabulary with verdicts."""

import json
import random

import numpy as np
import pytest
from histories import PAPERS, draw, pair, table
from support import ROOT, rev

import revtools
from revtools.labels import PURPOSES
from revtools.records import cleared
from revtools.roles import markov, shuffled_purposes
from revtools.roles.model import load_model
from revtools.roles.vocabulary import WORDS, history


def shuffled(records, seed=0):
    """The same pairs with all their purposes dealt out afresh."""
    purposes = [revision["purpose"] for record in records for revision in record["revisions"]]
    random.Random(seed).shuffle(purposes)
    return [
        record | {"revisions": [revision | {"purpose": purposes.pop()} for revision in record["revisions"]]}
        for record in records
    ]


PLANTED = draw([PAPERS[role] for role in ("proofreader", "copy-editor", "analytical", "persuasive")], 24)[1]


def test_fit_finds_planted_roles_and_none_once_they_are_shuffled(tmp_path, caplog):
    (planted,) = table(revtools.roles_fit(PLANTED, topics=3, method="plain"), "support")
    assert planted["supported"] and planted["gain"] > 0.1 and "supports no roles" not in caplog.text
    result = rev("roles", "fit", "--save", tmp_path / "m", "--prior", 200, stdin=shuffled(PLANTED))
    (row,) = table(result.records, "support")
    assert row["supported"] is False and abs(row["gain"]) < 0.05 and "this corpus supports no roles" in result.err
    assert {row["from"] for row in table(result.records, "top words")} == {"prior"} and "no finding" in result.err
    list(revtools.roles(PLANTED[0], model=tmp_path / "m"))
    assert "supported no roles" in caplog.text


def test_validate_finds_planted_roles_and_none_once_they_are_shuffled(caplog):
    planted, dealt = revtools.roles_validate(PLANTED), revtools.roles_validate(shuffled(PLANTED))
    assert [table(rows, "support")[0]["supported"] for rows in (planted, dealt)] == [True, False]
    assert caplog.text.count("supports no roles") == 1
    assert table(dealt, "variance explained", "purpose")["grammar"]["r2_shuffled"] > 0.8


def test_no_false_alarms_when_pairs_differ_only_in_where_they_add_and_cut(monkeypatch):
    monkeypatch.setattr(shuffled_purposes, "SHUFFLES", 19)
    habits = [("+", "mid"), ("-", "end"), ("", "beg")]
    found = []
    for seed in range(20):
        dice = random.Random(seed)
        histories = [
            history(pair(writer, [f"{sign}{dice.choice(PURPOSES)}_{place}" for _ in range(12)]))
            for writer, (sign, place) in zip("abcdefghijkl", habits * 4, strict=True)
        ]
        found.append(shuffled_purposes.corpus_support(histories, 3, 0, seed)["p"])
    assert 0.4 < np.mean(found) < 0.7 and found.count(0.05) <= 4


def test_pairs_that_the_model_saw_cannot_show_support():
    seen = [
        record | {"provenance": {"roles": record["provenance"]["roles"] | {"trained_on": True}}}
        for record in revtools.roles(PLANTED[:12])
    ]
    (alone,), (mixed,) = (table(revtools.roles_validate(each), "support") for each in (seen, seen + PLANTED[12:]))
    assert (alone["supported"], alone["n"], alone["trained_on"]) == (None, 12, 12) and alone["p"] < 0.01
    assert (mixed["supported"], mixed["n"], mixed["trained_on"]) == (True, 12, 0)


def test_what_is_outside_the_body_or_has_no_purpose_takes_no_part():
    record, foreign = pair("a", ["grammar_beg", "+claim_mid"]), pair("b", ["+claim_mid"], provenance={"label": {}})
    record["revisions"][0]["body"] = False
    del foreign["revisions"][0]["purpose"]
    headed, plain, unread = revtools.roles([record, pair("a", ["+claim_mid"]), foreign])
    assert headed["roles"] == plain["roles"] and headed["provenance"]["roles"]["revisions"] == 1
    assert not unread.keys() & {"roles", "error"}


def order(records):
    rows = revtools.roles_validate(records, order=True)
    return {(row["steps"], row["shuffle"]): row for row in table(rows, "order")}, table(rows, "transitions")


@pytest.fixture
def few_shuffles(monkeypatch):
    monkeypatch.setattr(markov, "ORDER_SHUFFLES", 199)
    monkeypatch.setattr(shuffled_purposes, "SHUFFLES", 1)


def test_a_planted_order_of_revisions_is_found_and_a_mere_mix_is_not(few_shuffles):
    tests, steps = order(
        [pair(str(n), ["+claim_mid", "+evidence_mid", "+reasoning_mid"] * (1 + n % 3)) for n in range(12)]
    )
    assert tests["revisions", "order"]["supported"] and tests["rounds", "order"]["supported"] is None
    (step,) = (row for row in steps if (row["from"], row["to"]) == ("claim", "evidence"))
    assert (step["n"], step["probability"], step["p"]) == (24, 1, 0.005)
    # Strong roles make neighbours alike too, and must not pass for order.
    tests, steps = order(PLANTED)
    assert not tests["revisions", "order"]["supported"] and min(row["p"] for row in steps) > 0.05


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (lambda writer, turn: ["+claim_mid", "grammar_mid"][turn], {"order": True, "essays": False}),
        (lambda writer, turn: ["+claim_mid", "grammar_mid"][writer % 2], {"order": False, "essays": True}),
    ],
    ids=["content first", "writers keep their role"],
)
def test_rounds(words, expected, few_shuffles):
    records = [
        pair(f"{writer}{topic}{turn}", [words(writer, turn)] * 3, writer=writer, topic=topic, drafts=drafts)
        for turn, drafts in ((1, "2-3"), (0, "1-2"))
        for writer in range(10)
        for topic in "ab"
    ]
    tests, _ = order(records)
    assert {name: tests["rounds", name]["supported"] for name in expected} == expected
    assert tests["rounds", "order"]["n"] == 20


def test_rounds_follow_one_another_by_their_text_where_numbers_do_not_tell():
    drafts = ["ab", "xy", "bc", "yz", "cd", "qr"]
    for fields in (
        [{}] * 6,
        [{"writer": "ana", "drafts": each} for each in ("1-2", "1-2", "2-3", "2-3", "3-4", "1-2")],
    ):
        rounds = [
            markov.round_of({"old": old, "new": new, **each}) for (old, new), each in zip(drafts, fields, strict=True)
        ]
        assert list(markov._essays(rounds)) == [[0, 2, 4], [1, 3]]


def judged(writer, verdict):
    dice = random.Random(writer)
    record = pair(f"{writer}", dice.choices(WORDS[9:36], k=15), provenance={"predict": {}})
    return record | {"revisions": [revision | {"verdict": verdict} for revision in record["revisions"]]}


def test_only_the_verdict_vocabulary_tells_writers_apart_by_their_verdicts(tmp_path):
    records = [judged(writer, ["helped", "did-not-help"][writer % 2]) for writer in range(12)]
    assert not table(revtools.roles_fit(records, topics=2, method="plain"), "support")[0]["supported"]
    rows = revtools.roles_fit(records, topics=2, vocabulary="verdict", save=tmp_path / "m")
    assert table(rows, "support")[0]["supported"] and json.dumps(rows, allow_nan=False)
    worse, better = sorted(table(rows, "top words"), key=lambda row: row["helped"])
    assert min(better["helped"], worse["did_not_help"]) > 0.85 and better["words"][0].endswith(":helped")
    assert not any("help" in row["role"] for row in (worse, better))
    mixed, unjudged = revtools.roles([judged(20, "helped"), pair("a", ["+claim_mid"])], model=tmp_path / "m")
    assert mixed["roles"][better["role"]] > 0.85 and "`rev predict`" in unjudged["error"]["message"]
    assert "roles" not in cleared(mixed, "predict") and "roles" in cleared(next(revtools.roles(mixed)), "predict")


def test_a_stored_model_with_verdicts_opens():
    model = load_model(ROOT / "tests/fixtures/verdict-roles")
    assert (model.vocabulary, model.supported, model.topics.shape) == ("verdict", True, (2, 189))
    assert np.allclose(model.topics.sum(axis=1), 1)
