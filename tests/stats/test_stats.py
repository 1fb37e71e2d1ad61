"""`rev stats`."""

import json
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from histories import PAPERS, draw, pair, table
from hypothesis import given
from hypothesis import strategies as st
from support import rev

import revtools
from revtools.export.summary import render
from revtools.roles.vocabulary import WORDS

ANA = pair(
    "ana",
    ["grammar_beg", "+evidence_mid=successful", "+evidence_mid=unsuccessful", "-reasoning_end=successful"],
    old_score=62,
    new_score=71,
    grade=7,
)
BO = pair("bo", ["grammar_mid"] * 6, grade=10)


def counts(rows, name, key):
    return {value: row["n"] for value, row in table(rows, name, key).items()}


def without(record, *fields):
    revisions = [{key: value for key, value in each.items() if key not in fields} for each in record["revisions"]]
    return record | {"revisions": revisions}


def test_counts_and_cross_tables():
    rows = rev("stats", stdin=list(revtools.roles([ANA, BO, pair("same", [])]))).records
    assert all({"table", "n", "labels"} <= row.keys() for row in rows)
    assert (rows[0]["pairs"], rows[0]["n"]) == (3, 10)
    assert counts(rows, "operation", "op") == {"add": 2, "delete": 1, "modify": 7}
    assert counts(rows, "position", "position") == {"beg": 1, "mid": 8, "end": 1}
    assert counts(rows, "type", "type") == {"surface": 7, "content": 3}
    grammar = table(rows, "purpose", "purpose")["grammar"]
    assert [grammar[column] for column in ("n", "share", "add", "modify", "beg", "mid")] == [7, 0.7, 0, 7, 1, 6]
    successful = table(rows, "quality", "quality")["successful"]
    assert [successful[column] for column in ("n", "evidence", "reasoning", "add", "delete")] == [2, 1, 1, 1, 1]
    roles = table(rows, "roles", "role")
    assert [roles["proofreader"][column] for column in ("leads", "n", "few_revisions")] == [1, 2, 1]
    assert sum(row["share"] for row in roles.values()) == pytest.approx(1)
    assert [table(rows, "scores")[0][column] for column in ("old_score", "gain", "n")] == [62, 9, 1]


def test_missing_stages_are_left_out():
    aligned = without(BO, "purpose")
    assert {row["table"] for row in revtools.stats([aligned])} == {"overview", "operation", "position"}
    for options, command in (({"by": "purpose"}, "label"), ({"where": "quality=successful"}, "predict")):
        with pytest.raises(revtools.RevtoolsError, match=f"Run `rev {command}`"):
            revtools.stats([aligned], **options)
    assert "`gade`, which no record" in rev("stats", "--by", "gade", stdin=[ANA], code=2).err
    assert rev("stats").records[0]["pairs"] == 0


def test_only_revisions_that_align_found_are_called_predicted(tmp_path):
    (tmp_path / "edits.csv").write_text("old,new,purpose\nIt are good.,It is good.,grammar\n")
    imported = revtools.import_("table", tmp_path / "edits.csv")
    aligned = revtools.align([{"old": "It are good.", "new": "It is good."}])
    assert [revtools.stats(each)["operation"][0]["labels"] for each in (imported, aligned)] == ["given", "predicted"]


def test_close_calls_are_counted_beside_the_plain_counts():
    record = json.loads(json.dumps(ANA)) | {"provenance": {"predict": {"unsure": [0.4, 0.6]}}}
    for revision, chance in zip(record["revisions"][1:], (0.55, 0.1, 0.9), strict=True):
        revision["probability"] = {"successful": chance}
    assert [(row["n"], row["unsure"]) for row in table(revtools.stats([record]), "quality")] == [(2, 1), (1, 0)]


def test_gold_and_schemes():
    gold = {"old_index": [0], "new_index": [], "purpose": "reasoning", "rer": "lce"}
    record = pair("a", ["-general_mid", "+claim_end"], gold={"revisions": [gold], "source": {"rer": "model"}})
    assert counts(revtools.stats([record]), "purpose", "purpose") == {"claim": 1, "general": 1}
    for scheme, quality in ((None, "unsuccessful"), ("liu-college", "successful")):
        rows = revtools.stats([record], labels="gold", scheme=scheme)
        assert counts(rows, "purpose", "purpose") == {"reasoning": 1} and rows[0]["no_purpose"] == 1
        assert [(row["quality"], row["labels"]) for row in table(rows, "quality")] == [(quality, "gold (model)")]
    with pytest.raises(revtools.RevtoolsError, match="Choose one with --scheme"):
        revtools.stats([ANA, ANA | {"provenance": {"predict": {"scheme": "liu-college"}}}])


@given(st.lists(st.tuples(st.sampled_from("ab"), st.lists(st.sampled_from(WORDS), max_size=6)), min_size=1, max_size=5))
def test_a_cross_table_counts_each_revision_once(histories):
    records = [pair(str(number), words, room=room) for number, (room, words) in enumerate(histories)]
    rows = table(revtools.stats(records, by="room,op,position"), "revisions")
    expected = Counter((room, word.op, word.position) for room, words in histories for word in words)
    assert {(row["room"], row["op"], row["position"]): row["n"] for row in rows} == expected


def test_by_and_where():
    records = list(revtools.roles([BO, ANA]))
    assert list(counts(revtools.stats(records, by="grade"), "overview", "grade").items()) == [(7, 4), (10, 6)]
    assert counts(revtools.stats(records, by="role"), "overview", "role") == {"persuasive": 4, "proofreader": 6}
    rows = revtools.stats(records, where=["grade=7", "op=add"])
    assert (rows[0]["pairs"], counts(rows, "purpose", "purpose")) == (1, {"evidence": 2})
    assert revtools.stats(records, where="op=add")[0]["pairs"] == 2
    assert revtools.stats([BO | {"n": ["x"]}], by="n")[0]["by_n"] == '["x"]'


def test_a_bad_record_stops_it():
    assert "--skip-errors" in rev("stats", stdin=[ANA, {"old": "A."}], code=1).err
    assert rev("stats", "--skip-errors", stdin=[ANA, {"old": "A."}]).records[0]["pairs"] == 1


@pytest.fixture(scope="module")
def course():
    """Evidence raises the score, and each writer's second pair has four more grammar fixes."""
    random, records = np.random.default_rng(0), []
    for number in range(60):
        evidence, grammar, claims = random.integers(1, 6, size=3)
        words = ["+evidence_mid=successful"] * evidence + ["grammar_mid"] * (grammar + number % 2 * 4)
        old = random.uniform(2, 4)
        scores = {"old_score": old, "new_score": old + evidence / 4 + random.normal(0, 0.3), "score_range": [1, 6]}
        fields = {"writer": number // 2, "drafts": ("1-2", "2-3")[number % 2], **scores}
        records.append(pair(str(number), words + ["+claim_end"] * claims, **fields))
    return list(revtools.roles(records))


def test_links_with_scores(course):
    rows = revtools.stats(course)
    purposes = table(rows, "score by purpose", "purpose")
    assert purposes["evidence"]["p_holm"] < 0.001 and purposes["grammar"]["p"] > 0.05
    assert table(rows, "score by quality")[0]["r"] == pytest.approx(purposes["evidence"]["r"])
    validated = table(revtools.roles_validate(course), "score by role")
    assert [row["p"] for row in table(rows, "score by role")] == pytest.approx([row["p"] for row in validated])


def test_an_unlabelled_pair_is_not_a_pair_with_no_evidence(course):
    records = [without(record, "purpose", "quality") for record in course[:10]] + course[10:]
    links = counts(revtools.stats(records), "score by purpose", "purpose")
    assert (links["revisions"], links["evidence"]) == (60, 50)


def test_groups_are_compared(course):
    rows = table(revtools.stats(course, by="drafts"), "comparison", "measure")
    assert (rows["grammar"]["highest"], rows["grammar"]["difference"]) == ("2-3", pytest.approx(4, abs=1))
    assert rows["grammar"]["p_holm"] < 0.001 and rows["claim"]["p_holm"] > 0.05
    result = rev("stats", "--by", "writer", stdin=course)
    assert not table(result.records, "comparison") and "5 writers or more" in result.err


@pytest.mark.parametrize("change", [{"new_score": 3}, {"old_score": 3, "new_score": 3}, {"writer": "ana"}])
def test_degenerate_scores_give_no_figures(course, change):
    rows = revtools.stats([record | change for record in course], by="drafts")
    assert json.dumps(rows, allow_nan=False) and all(row["p"] is None for row in table(rows, "score by role"))


def test_tables_fit_a_terminal(course, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    pages = [render(revtools.stats(course, by=by), "table") for by in (None, "drafts")]
    for page in [*pages, rev("stats", "--format", "table", stdin=course[:1], env={"COLUMNS": "80"}).out]:
        assert max(map(len, page.splitlines())) <= 80 and "evidence" in page


def test_records_are_not_held():
    (record,) = draw(PAPERS.values(), 1, length=5)[1]
    revtools.stats([record])
    tracemalloc.start()
    rows = revtools.stats(record | {"id": str(number), "essay": "x" * (50_000 + number)} for number in range(500))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows[0]["pairs"] == 500 and peak < 2_000_000


def test_argrewrite_totals(argrewrite):
    rows = revtools.stats(argrewrite)
    assert (rows[0]["pairs"], rows[0]["writers"], rows[0]["n"], rows[0]["no_purpose"]) == (128, 64, 2550, 3)
    assert sum(counts(rows, "quality", "quality").values()) == 656
