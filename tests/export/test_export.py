"""`rev export`, and the annotation loop."""

import csv
import io
from copy import deepcopy

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from office import convert, write
from reports import ana, pair
from support import jsonl, rev

import revtools
from revtools.records import gold_revisions, resolve

FORMULA = '=HYPERLINK("x","Café") is \x1b[31mred _x0041_.'


def aligned(old, new, **fields):
    return next(revtools.align([{"old": old, "new": new, **fields}], lines=True))


@pytest.fixture
def records():
    pairs = [
        aligned(
            "Keep this.\nThe cat sat down.", f"Keep this.\nThe cat sat down here.\n{FORMULA}", id="007", drafts="1-2"
        ),
        aligned("Keep this.\nDogs bark at night.", "Keep this.", id="b", section="+1"),
    ]
    pairs[0]["revisions"][0] |= {"purpose": "word-usage"}
    pairs[0]["revisions"][1] |= {"purpose": "evidence", "rer": "relevant", "quality": "successful"}
    pairs[0]["revisions"][1]["probability"] = {"successful": 0.55}
    pairs[0]["provenance"]["predict"] = {"unsure": [0.4, 0.6], "scheme": "effect"}
    return pairs


def table(records, **options):
    stream = io.BytesIO()
    revtools.export(records, stream, **options)
    return list(csv.DictReader(io.StringIO(stream.getvalue().decode("utf-8-sig"), newline="")))


def test_a_row_a_revision_with_the_source_of_its_labels(records):
    first, second, third = table(records)
    assert (first["op"], first["type"], first["purpose_source"], first["new_draft"]) == (
        "modify",
        "surface",
        "predicted",
        "2",
    )
    assert (second["quality"], second["unsure"], second["new"][:3]) == ("successful", "unsure", "'=H")
    assert (third["old"], third["purpose"], third["section"]) == ("Dogs bark at night.", "", "'+1")
    assert "purpose" not in table(records[1:])[0]
    assert [row["op"] for row in table(records[:1], where="purpose=evidence")] == ["add"]


def test_a_row_a_pair_counts_gold_under_a_scheme(corpus):
    rows = table(corpus[:20], per="pair", scheme="liu-college")
    for record, row in zip(corpus[:20], rows, strict=True):
        codes = [each.get("rer") for each in record["gold"]["revisions"]]
        assert int(row["revisions"]) == len(codes) == int(row["surface"]) + int(row["content"])
        assert int(row["successful"]) == codes.count("relevant") + codes.count("lce")
        assert (row["quality_source"], row["scheme"]) == ("gold (model)", "liu-college")


def test_bad_records_are_listed(records):
    result = rev("export", stdin=jsonl([*records, {"id": "raw", "old": "", "new": ""}]) + "oops\n", code=1)
    assert result.data.startswith(b"\xef\xbb\xbfid,") and "line 4" in result.err
    errors = [row["error"] for row in csv.DictReader(io.StringIO(result.out))]
    assert errors[:3] == ["", "", ""] and "rev align" in errors[3] and "not JSON" in errors[4]


def test_a_spreadsheet_shows_text_as_text(records, tmp_path):
    records.append(aligned("", "😀" * 20_000, id="long"))
    assert "cut to Excel's" in rev("export", "-o", tmp_path / "a.xlsx", stdin=records).err
    convert([tmp_path / "a.xlsx"], "csv:Text - txt - csv (StarCalc):44,34,76", tmp_path)
    rows = list(csv.DictReader((tmp_path / "a.csv").open()))
    assert (rows[1]["id"], rows[1]["new"]) == ("007", FORMULA.replace("\x1b", "\ufffd"))
    assert rows[3]["new"].endswith("😀 [cut]") and len(rows[3]["new"].encode("utf-16-le")) <= 2 * 32_767


@pytest.mark.parametrize(
    "call", [["-o", "a.xls"], ["-o", "a.csv", "--format", "xlsx"], ["--annotate", "--per", "pair"]]
)
def test_wrong_calls(records, tmp_path, call):
    rev("export", *call, stdin=records, cwd=tmp_path, code=2)
    assert not list(tmp_path.iterdir())


def filled(records, path, answers, **options):
    """Export a sheet, type each row's cells, and turn the rows upside down as sorting would."""
    revtools.export(records, path, annotate=True, **options)
    book = openpyxl.load_workbook(path)
    header, *rows = ([cell.value for cell in row] for row in book.active)
    book.active.delete_rows(2, len(rows))
    for number, (row, cells) in enumerate(reversed(list(zip(rows, answers, strict=False))), 2):
        for column, value in enumerate((dict(zip(header, row, strict=True)) | cells).values(), 1):
            book.active.cell(number, column, value).data_type = "s"
    book.save(path)
    return path


def labels(record):
    return [{key: value for key, value in each.items() if "index" not in key} for each in record["gold"]["revisions"]]


def test_the_sheet_has_drop_downs_and_gives_no_prediction_back(records, tmp_path):
    for shown in (None, "predicted"):
        revtools.export(records, tmp_path / "a.xlsx", annotate=True, labels=shown)
        page = openpyxl.load_workbook(tmp_path / "a.xlsx").active
        assert ("word-usage" in [cell.value for cell in page[2]]) == bool(shown)
        assert "grammar,word-usage" in page.data_validations.dataValidation[0].formula1
        assert list(revtools.import_("sheet", tmp_path / "a.xlsx", onto=records)) == records
    revtools.export(records, tmp_path / "plain.csv")
    with pytest.raises(revtools.RevtoolsError, match="--annotate"):
        list(revtools.import_("sheet", tmp_path / "plain.csv", onto=records))


def test_a_sorted_and_retyped_sheet_comes_back_through_libreoffice(records, tmp_path):
    answers = [{"purpose": " Word Usage"}, {"rer": "NON TEXT BASED"}, {"purpose": "Reasoning", "quality": "Successful"}]
    convert([filled(records, tmp_path / "a.xlsx", answers)], "csv:Text - txt - csv (StarCalc):59,34,76", tmp_path)
    write(tmp_path, {"r.jsonl": jsonl(records)})
    first, second = rev("import", "sheet", "a.csv", "--onto", "r.jsonl", cwd=tmp_path).records
    assert labels(first) == [{"purpose": "word-usage"}, {"purpose": "evidence", "rer": "non-text-based"}]
    assert labels(second) == [{"purpose": "reasoning", "quality": "successful"}]
    assert first["gold"]["source"] == {"purpose": "human", "rer": "human"}
    assert first["revisions"] == records[0]["revisions"] and resolve(first, "gold")[1]["quality"] == "unsuccessful"
    for name in ("a.xlsx", "a.csv"):
        assert "filled in" in rev("export", "r.jsonl", "--annotate", "-o", name, cwd=tmp_path, code=2).err


def test_two_annotators_sheets_are_compared_and_learnt_from(corpus, tmp_path):
    pairs = [{key: value for key, value in record.items() if key != "gold"} for record in corpus[:6]]
    purposes = [each["purpose"] for record in corpus[:6] for each in record["gold"]["revisions"]]
    others = ["precision" if purposes[0] != "precision" else "general", *purposes[1:]]
    write(tmp_path, {"pairs.jsonl": jsonl(pairs)})
    for name, answers in (("ana", purposes), ("ben", others)):
        filled(pairs, tmp_path / f"{name}.xlsx", [{"purpose": answer} for answer in answers])
        rev("import", "sheet", f"{name}.xlsx", "--onto", "pairs.jsonl", "-o", f"{name}.jsonl", cwd=tmp_path)
    rows = rev("eval", "--agreement", "ana.jsonl", "ben.jsonl", cwd=tmp_path).records
    row = next(row for row in rows if "kappa" in row)
    assert (row["n"], row["agreement"]) == (len(purposes), pytest.approx(1 - 1 / len(purposes), abs=1e-3))
    revtools.train(revtools.read_records(tmp_path / "ana.jsonl"), target="purpose", save=tmp_path / "model")
    assert "human" in next((tmp_path / "model").glob("card*.json")).read_text()


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"purpose": "evidnce"}, "purpose cannot be 'evidnce'"),
        ({"purpose": "claim", "key": "k1"}, "no revision in the records has its key"),
        ({"purpose": "claim", "old": "Quite another sentence."}, "its sentences are not those of its key"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(records, tmp_path, cells, words):
    filled(records, tmp_path / "a.xlsx", [{"purpose": "grammar"}, {}, cells])
    write(tmp_path, {"r.jsonl": jsonl(records)})
    result = rev("import", "sheet", "a.xlsx", "--onto", "r.jsonl", cwd=tmp_path, code=1)
    assert f"a.xlsx, row 2: {words}" in result.err
    assert labels(result.records[0]) == [{"purpose": "grammar"}] and "gold" not in result.records[1]


def test_rows_that_disagree_or_belong_to_other_drafts_give_no_gold(records, tmp_path):
    unused = []
    sheet = filled(records[1:] * 2, tmp_path / "a.xlsx", [{"purpose": "claim"}, {"purpose": "general"}])
    assert list(revtools.import_("sheet", sheet, onto=records, unused=unused.append)) == records
    assert len(unused) == 2 and "rows 2, 3 give one revision different labels" in unused[0]
    other = aligned("Keep this.\nDogs howl at night.", "Keep this.", id="b")
    with pytest.raises(revtools.RevtoolsError, match="exported from"):
        list(revtools.import_("sheet", sheet, onto=[other]))


def test_earlier_gold_stays_unless_its_source_would_be_misstated(corpus, tmp_path):
    record = deepcopy(corpus[0])
    sheet = filled([record], tmp_path / "a.xlsx", [{"purpose": "organisation"}])
    (over_model,) = revtools.import_("sheet", sheet, onto=[record])
    assert record == corpus[0]
    assert [each["purpose"] for each in labels(over_model) if "purpose" in each] == ["organization"]
    assert over_model["gold"]["source"] == record["gold"]["source"] | {"purpose": "human"}
    record["gold"]["source"]["purpose"] = "human"
    (over_human,) = revtools.import_("sheet", sheet, onto=[record])
    assert labels(over_human) == [{"purpose": "organization"}, *labels(record)[1:]]


def test_labels_for_another_alignment_end_the_claim_to_a_gold_one(tmp_path):
    record = aligned("Keep this.\nGone now.", "Keep this.", id="a")
    given = [{"old_index": [0, 1], "new_index": [0], "purpose": "claim"}]
    record["gold"] = {"revisions": given, "source": {"alignment": "human", "purpose": "human"}}
    (after,) = revtools.import_("sheet", filled([record], tmp_path / "a.xlsx", [{"purpose": "general"}]), onto=[record])
    assert after["gold"]["source"] == {"purpose": "human"}
    assert [(each["old_index"], each["purpose"]) for each in gold_revisions(after)] == [([1], "general")]


@given(st.text(), st.text(min_size=1).filter(str.strip), st.sampled_from(["csv", "xlsx"]))
def test_any_text_goes_round_the_loop(tmp_path_factory, old, new, format):
    record, path = aligned(old, new + "\nOne more line."), tmp_path_factory.mktemp("loop") / f"a.{format}"
    if format == "xlsx":
        filled([record], path, [{"purpose": "claim"}] * len(record["revisions"]))
    else:
        rows = table([record], annotate=True, format="csv")
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())
        with path.open("w", newline="") as stream:
            csv.writer(stream).writerows([rows[0], *((row | {"purpose": "claim"}).values() for row in rows)])
    (after,) = revtools.import_("sheet", path, onto=[record], unused=pytest.fail)
    assert labels(after) == [{"purpose": "claim"}] * len(record["revisions"])


def test_a_row_a_pair_counts_each_verdict_once_as_the_report_does():
    [row] = table([ana()], per="pair")
    assert [int(row[name]) for name in ("helped", "did-not-help", "unsure")] == [1, 2, 1]
    assert [int(row[name]) for name in ("successful", "unsuccessful")] == [1, 2]


def test_a_verdict_is_exported_whatever_the_purpose():
    fixed = {"purpose": "grammar", "verdict": "helped", "reason": "corrects", "explanation": "The verb agrees."}
    [row] = table([pair(("It are.", "It is.", fixed))], where="verdict=helped")
    assert {field: row[field] for field in fixed} == fixed


def test_gold_stands_beside_predictions():
    given = {"old_index": [], "new_index": [3], "purpose": "reasoning", "rer": "lce"}
    record = ana(gold={"revisions": [given], "source": {"purpose": "human", "rer": "human"}})
    row = table([record])[1]
    assert (row["purpose"], row["rer"], row["verdict"]) == ("evidence", "repeated", "did-not-help")
    assert (row["gold_purpose"], row["gold_rer"], row["gold_verdict"]) == ("reasoning", "lce", "helped")
    assert row["gold_source"] == "gold (human)" and "gold_purpose" not in table([record], labels="gold")[1]


def test_a_misspelt_field_is_refused_and_nothing_is_written(records, tmp_path):
    result = rev("export", "--where", "purpse=evidence", "-o", "a.csv", stdin=records, cwd=tmp_path, code=2)
    assert "`purpse`" in result.err and not list(tmp_path.iterdir())
    assert table(records, where="section=none") == [] and len(table(records, where="section=+1")) == 1
    assert len(table([ana()], where="probability.successful=0.9")) == 1


def test_a_text_stream_takes_csv_alone(records):
    revtools.export(records, text := io.StringIO())
    assert list(csv.DictReader(io.StringIO(text.getvalue()))) == table(records)
    with pytest.raises(revtools.UsageError, match="BytesIO"):
        revtools.export(records, io.StringIO(), format="xlsx")


def test_the_command_warns_once_of_gold_that_points_at_no_revision(records):
    records[1]["gold"] = {"revisions": [{"old_index": [], "new_index": [7], "purpose": "claim"}]}
    assert rev("export", "--labels", "gold", stdin=records).err.count("gold points at no revision") == 1
