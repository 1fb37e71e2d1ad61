"""A researcher's own labels, from a table through every command that honours tags."""

import csv
import io
import json

import pytest
from support import rev

import revtools
from revtools.records import resolve

THINGS = "cats dogs buses trains parks schools libraries phones gardens rivers museums bridges".split()


def rows():
    for number, thing in enumerate(THINGS):
        old, writer = f"Many {thing} are good for the town.", f"w{number % 6}"
        yield old.replace("good", "godo"), old, "Typo", writer
        yield old, old.replace("town.", f"town, where {number + 20} percent of people use them daily."), "Fact", writer
        yield "", f"A survey in 20{number + 10} counted 400 {thing}. It was repeated.", "fact ", writer
        yield f"I love {thing}!", "", "None", writer


def table(folder, lines, header=("old", "new", "intent", "writer")):
    with (folder / "edits.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([header, *lines])
    return folder / "edits.csv"


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    path = table(tmp_path_factory.mktemp("table"), rows(), ("Before", "After", "Label", "Doc"))
    columns = [f"--column={each}" for each in ("old=before", "new=After", "intent=Label", "writer=Doc")]
    return rev("import", "table", path, "--tag", "intent", *columns, "--labelled-by", "model").records


@pytest.fixture(scope="module")
def tagged(gold, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model") / "intent"
    revtools.train(gold, target="intent", save=folder)
    assert json.loads((folder / "card.json").read_text())["classes"] == ["Fact", "None", "Typo"]
    return list(revtools.label(revtools.label(gold), model=folder, explain=True))


def exported(records, **options):
    revtools.export(records, stream := io.StringIO(), format="csv", **options)
    return list(csv.DictReader(io.StringIO(stream.getvalue())))


def test_a_row_is_one_revision_with_its_gold(gold):
    found = [(each["op"], each["tags"]["intent"]) for record in gold[:4] for each in resolve(record)]
    assert found == [("modify", "Typo"), ("modify", "Fact"), ("add", "Fact"), ("delete", "None")]
    assert (gold[0]["writer"], gold[0]["excerpt"], gold[0]["gold"]["source"]) == ("w0", True, {"intent": "model"})


def test_our_own_labels_import_as_themselves_and_other_columns_pass(tmp_path):
    path = table(tmp_path, [("", "Hi.", "Word Usage", "4", "x")], ("old", "new", "Purpose", "quality", "error"))
    [record] = revtools.import_("table", path)
    assert record["gold"]["revisions"] == [{"old_index": [], "new_index": [0], "purpose": "word-usage"}]
    assert (record["quality"], record["table_error"], record["gold"]["source"]) == ("4", "x", {"purpose": "unknown"})


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        (("", "", "a", "w"), {"tags": "intent"}, "row 2: both `old` and `new` are empty"),
        (("a", "b", "c", "w"), {"tags": "tone"}, "needs the columns old, new, tone"),
        (("a", "b", "c", "w"), {"tags": "type"}, "--tag my_type --column my_type=type"),
        (("a", "b", "c", "w"), {"tags": "purpose", "columns": {"purpose": "intent"}}, "row 2: purpose cannot be 'c'"),
        (("a", "b", "c", "w"), {"columns": ["before=old"]}, "NAME is one of"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(tmp_path, line, options, message):
    with pytest.raises(revtools.RevtoolsError, match=message):
        list(revtools.import_("table", table(tmp_path, [line]), **options))


def test_a_tag_and_the_purposes_leave_each_other_alone(gold, tagged):
    for before, record in zip(gold, revtools.label(tagged), strict=True):
        [revision] = record["revisions"]
        assert revision["tags"] == before["gold"]["revisions"][0]["tags"] and "purpose" in revision
        assert sum(revision["probabilities"]["intent"].values()) == pytest.approx(1, abs=0.01)
        assert 0 < len(revision["features"]["intent"]) <= 5
        assert record["provenance"]["tags"]["intent"]["model"].startswith("intent@")


def test_folds_predict_a_tag_and_a_misspelt_one_is_named(gold):
    records = revtools.train(gold, target="intent", folds=3)
    assert [resolve(each)[0]["tags"] for each in records] == [resolve(each)[0]["tags"] for each in gold]
    assert all("tags" in each["revisions"][0] for each in records)
    with pytest.raises(revtools.UsageError, match="Choose from: quality, rer, purpose, intent"):
        revtools.train(gold, target="intnet", folds=3)


@pytest.mark.parametrize("field", ["intent", "tags.intent"])
def test_tags_count_filter_and_group(gold, field):
    counts = {row["class"]: (row["n"], row["labels"]) for row in revtools.stats(gold) if row["table"] == "tags"}
    assert counts == {"Fact": (24, "gold (model)"), "None": (12, "gold (model)"), "Typo": (12, "gold (model)")}
    cells = {row[field]: row["n"] for row in revtools.stats(gold, by=[field]) if row["table"] == "revisions"}
    assert cells == {"Fact": 24, "None": 12, "Typo": 12}
    assert [row["tags_intent"] for row in exported(gold, where=[f"{field}=Typo"])] == ["Typo"] * 12


def test_exports_hold_tags_beside_their_gold(tagged):
    first = exported(tagged)[0]
    assert (first["tags_intent"], first["gold_tags_intent"], first["tags_intent_source"]) == (
        "Typo",
        "Typo",
        "predicted",
    )
    assert [row["tags_intent=Typo"] for row in exported(tagged[:2], per="pair")] == ["1", "0"]


def test_the_annotation_sheet_takes_tags_old_and_new(gold, tmp_path):
    sheet = exported(gold[:2], annotate=True)
    assert sheet[0]["tags_intent"] == ""
    sheet[0] |= {"tags_intent": "typo", "tags_Tone": "warm"}
    with (tmp_path / "sheet.csv").open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(sheet[0]))
        writer.writeheader()
        writer.writerows(sheet)
    first, second = revtools.import_("sheet", tmp_path / "sheet.csv", onto=gold[:2])
    assert first["gold"]["revisions"][0]["tags"] == {"intent": "Typo", "Tone": "warm"}
    assert first["gold"]["source"] == {"intent": "human", "Tone": "human"} and second == gold[1]
    assert gold[0]["gold"]["revisions"][0]["tags"] == {"intent": "Typo"}


@pytest.mark.parametrize(
    ("last", "edits"),
    [
        ([("Total", "", "", "")], 0),
        ([("TOTAL:", "", "1", "-")], 0),
        ([("", "Grand total", "1,204", "")], 0),
        ([("Total (12 edits)", "", "", "")], 0),
        ([("Total", "", "", "7"), ("Average", "", "", "3.5")], 0),
        ([("Total", "", "Fact", "")], 1),
        ([("Total", "Sum", "", "")], 1),
        ([("Total costs rose by 5.", "", "", "")], 1),
        ([("Total", "", "", ""), ("Three.", "", "", "")], 2),
    ],
)
def test_closing_totals_are_no_edits(tmp_path, last, edits):
    records = revtools.import_("table", table(tmp_path, [("One.", "Two.", "Fact", "ana"), *last]), tags="intent")
    assert [record["old"] for record in records] == ["One.", *(row[0] for row in last[:edits])]
