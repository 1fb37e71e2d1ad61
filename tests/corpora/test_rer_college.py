from collections import Counter

import openpyxl
import pytest
from support import rev

import revtools
from revtools.records import gold_revisions, resolve, sentences
from revtools.schema import validate

HEADINGS = ["ID", "S1", "S2", "ContextD1", "ContextD2", "Label1"]
OLD = "Phones help us. They are cheap. Mail is slow. That is all."
NEW = "Phones help us all. It‚Äôs so. See Dr. Lee on this. Hence we talk more. Mail is very slow. That is all."
ROWS = [
    ["ana", None, "It‚Äôs so. See Dr. Lee on this.", OLD, NEW, "NOT LCE"],
    ["ana", "They are cheap. ", None, OLD, NEW, "LCE"],
    ["ana", "Mail is slow.", "Mail is very slow.", OLD, NEW, "MINIMAL"],
    ["bo", None, "So it goes.", None, "So it goes. So it goes.", "GENERIC"],
    ["bo", None, "So it goes.", None, "So it goes. So it goes.", "COMMENTARY"],
]


def write(path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "ReasoningSentencePairData.xlsx", HEADINGS, *ROWS)
    write(
        tmp_path / "EvidenceSentencePairData.xlsx", HEADINGS, ["ana", None, "Hence we talk more.", OLD, NEW, "Relevant"]
    )
    write(tmp_path / "score.xlsx", ["ID", "Score2", "Score3"], ["ana", 24, 27.5], ["bo", None, 20])
    return tmp_path


def test_rows_that_share_passages_share_a_record(folder):
    ana, bo = rev("import", "rer-college", folder).records
    validate(ana)
    assert (ana["writer"], ana["excerpt"], ana["old_score"], ana["new_score"]) == ("ana", True, 24, 27.5)
    assert (ana["old"], ana["new"]) == (OLD, NEW)
    assert [(each["op"], each["old"], each["new"], each.get("purpose"), each.get("rer")) for each in resolve(ana)] == [
        ("modify", "Phones help us.", "Phones help us all.", None, None),
        ("delete", "They are cheap.", "", "reasoning", "lce"),
        ("add", "", "It‚Äôs so. See Dr. Lee on this.", "reasoning", "not-lce"),
        ("add", "", "Hence we talk more.", "evidence", "relevant"),
        ("modify", "Mail is slow.", "Mail is very slow.", "reasoning", "minimal"),
    ]
    assert ana["unchanged"] == [[3, 4]]
    assert ana["gold"]["source"] == {"purpose": "human", "rer": "human"}
    assert not any("position" in revision for revision in ana["revisions"])
    assert [(each["new_index"], each["rer"]) for each in bo["gold"]["revisions"]] == [
        ([0], "generic"),
        ([1], "commentary"),
    ]
    assert "old_score" not in bo


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADINGS, ["ana", None, "Not there.", OLD, NEW, "LCE"]], "row 2: S2 is not in ContextD2"),
        ([HEADINGS, ROWS[0], ROWS[0]], "row 3: S2 is not in ContextD2, or another row has it"),
        ([HEADINGS, [*ROWS[0][:5], "Relevant"]], "Choose from: lce, not-lce"),
        ([HEADINGS, ["ana", None, None, OLD, NEW, "LCE"]], "a sentence in S1 or S2"),
        ([HEADINGS[:5], ROWS[0][:5]], "needs the columns ID, S1, S2, ContextD1, ContextD2, Label1"),
    ],
)
def test_a_bad_row_is_named(folder, rows, message):
    write(folder / "ReasoningSentencePairData.xlsx", *rows)
    with pytest.raises(revtools.RevtoolsError, match=message):
        revtools.import_("rer-college", folder)  # Before the first record.


def test_a_damaged_workbook_is_named(folder):
    (folder / "score.xlsx").write_text("not a workbook")
    result = rev("import", "rer-college", folder, code=1)
    assert "score.xlsx" in result.err and not result.out


def test_another_folder_is_refused(tmp_path):
    assert "ReasoningSentencePairData.xlsx" in rev("import", "rer-college", tmp_path, code=2).err


def test_the_benchmark_is_the_papers_table_1(data):
    records = rev("import", "rer-college", data / "rer-college").records
    counts, found = Counter(), Counter()
    for record in records:
        validate(record)
        assert record["old_score"] > 0 < record["new_score"]
        assert sum("rer" in revision for revision in resolve(record)) == len(record["gold"]["revisions"])
        for gold in gold_revisions(record, "liu-college"):
            counts[gold["purpose"], gold["quality"], gold["op"]] += 1
            old, new = (tuple(sentences(record, side)[n] for n in gold[f"{side}_index"]) for side in ("old", "new"))
            found[record["writer"], old, new, gold["quality"] == "successful"] += 1
    assert len({record["id"] for record in records}) == len(records)
    assert counts == {
        ("reasoning", "successful", "add"): 104,
        ("reasoning", "successful", "delete"): 7,
        ("reasoning", "successful", "modify"): 3,
        ("reasoning", "unsuccessful", "add"): 87,
        ("reasoning", "unsuccessful", "delete"): 6,
        ("evidence", "successful", "add"): 23,
        ("evidence", "successful", "delete"): 1,
        ("evidence", "unsuccessful", "add"): 2,
    }
    rows = [
        row
        for file in (data / "rer-college").glob("*PairData.xlsx")
        for row in openpyxl.load_workbook(file).active.iter_rows(min_row=2, values_only=True)
    ]
    assert found == Counter(
        (row[1], *((cell.strip(),) if cell else () for cell in row[2:4]), row[-1] == "Desirable") for row in rows
    )
