"""Tables of drafts, gradebooks, and the table of codes."""

import shutil

import pytest
from office import write, xlsx
from support import rev

import revtools

PAIR = {"id": "Zoë:1-2", "writer": "Zoë", "class": "7B", "drafts": "1-2", "old": "Yes, one.", "new": 'Say "two";\nok.'}
NEW = '"Say ""two"";\nok."'


def read(folder, name, content, **options):
    return list(revtools.read_drafts(write(folder, {name: content}), **options))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'writer,class,old,new,old_score,new_score\nZoë,7B,"Yes, one.",{NEW},6.5,8\n'),
        (
            "a.csv",
            f"sep=;\nA, B\n\nWRITER;Class;New;Old;Old Score;NewScore\n;\nZoë;7B;{NEW};Yes, one.;6,5;8,0".encode(
                "cp1252"
            ),
        ),
        (
            "a.tsv",
            f"Writer\tclass\tDraft 1\tDraft 2\tScore 1\tScore 2\r\nZoë\t7B\tYes, one.\t{NEW}\t6.5\t8\r\n".encode(
                "utf-16"
            ),
        ),
        ("a.csv", f'writer,class,draft,text,score\nZoë,7B,2,{NEW},8\nZoë,7B,1,"Yes, one.",6.5\n'),
        ("a.csv", f'```csv\nwriter,class,draft,text,score\nZoë,7B,2,{NEW},8\nZoë,7B,1,"Yes, one.",6.5\n```\n'),
        ("a.csv", f'Student,Class,Version,Essay,Score\nZoë,7B,Final,{NEW},8\nZoë,7B,Rough draft,"Yes, one.",6.5\n'),
        (
            "a.xlsx",
            xlsx(
                [
                    ["Essays"],
                    [],
                    [None, "Writer", "Class", "Original", "Revised", "Original score", "Revised score"],
                    [],
                    [None, "Zoë", "7B", PAIR["old"], PAIR["new"], 6.5, "8"],
                ]
            ),
        ),
    ],
    ids=range(7),
)
def test_one_table_saved_in_many_ways(tmp_path, name, content):
    assert read(tmp_path, name, content) == [PAIR | {"old_score": 6.5, "new_score": 8}]


def test_drafts_follow_their_numbers_and_each_assignment_stands_apart(tmp_path):
    rows = "writer,assignment,draft,text\na,cars,10,C\na,cars,2,B\na,pets,1,X\na,cars,1,A\na,pets,2,Y\nb,cars,1,Z\n"
    found = [(each["id"], each["old"], each["new"]) for each in read(tmp_path, "a.csv", rows)]
    assert found == [("a:cars:1-2", "A", "B"), ("a:cars:2-10", "B", "C"), ("a:pets:1-2", "X", "Y")]


def test_a_bad_row_costs_that_row(tmp_path):
    write(
        tmp_path, {"a.csv": 'id,old,new,new_score,gold\na,Yes, no.,B.,1,\nb,A.,B.,"1,234",\nc,A.,,,\nd,A.,B.,17/20,x\n'}
    )
    result = rev("align", "a.csv", cwd=tmp_path, code=1)
    good = result.records[-1]
    assert (good["new_score"], good["score_range"], good["table_gold"]) == (17, [0, 20], "x") and "gold" not in good
    assert "row 3: the score is left out: '1,234' could" in result.err and "row 4: c is left out" in result.err


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("who,what\na,b\n", "needs a column for each draft.*It has: who, what"),
        ('old,new\nA,B\n"Open,B\nC,D\n', "row 3 has a double quote"),
        ("old,new,Old\nA,B,C\n", "two columns are called 'Old'"),
        ("writer,draft,text\na,01/02/2027,A\na,02/01/2027,B\n", "does not say which draft"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(tmp_path, content, words):
    with pytest.raises(revtools.RevtoolsError, match=words):
        read(tmp_path, "a.csv", content)


def test_two_rows_for_one_draft_are_not_guessed_between(tmp_path):
    (record,) = read(tmp_path, "a.csv", "writer,draft,text\na,1,A\na,1,B\na,2,C\n")
    assert "rows 2 and 3" in record["error"]["message"]


def test_namesakes_with_different_ids_are_not_paired(tmp_path):
    rows = "name,student id,draft,text\nLi Wei,7,1,A\nLi Wei,8,2,B\nLi Wei,8,3,C\n"
    assert [(each["id"], each["old"], each["new"]) for each in read(tmp_path, "a.csv", rows)] == [
        ("Li Wei (8):2-3", "B", "C")
    ]


def test_namesakes_in_two_classes_are_two_writers(tmp_path):
    wide = read(tmp_path, "a.csv", "name,class,old,new\nAlex,7A,A,B\nAlex,7B,C,D\nw1,7A,E,F\nw1,7B,G,H\n")
    assert [each["writer"] for each in wide] == ["Alex (7A)", "Alex (7B)", "w1 (7A)", "w1 (7B)"]
    long = read(tmp_path, "a.csv", "name,class,draft,text\nAlex,7A,1,A\nAlex,7B,2,B\nBo Li,7A,1,C\nbo li,,2,D\n")
    assert [(each["writer"], each["old"], each["new"]) for each in long] == [("Bo Li", "C", "D")]


def test_two_essays_or_a_placeholder_make_no_pair(tmp_path):
    rows = "name,topic,draft,text\nAl,Zoos,1,A\nAl,Cars,2,B\nBo,Zoos,1,C\nBo,Zoos,2,D\nCy,Zoos,1,E\nCy,Zoos,2,N/A\n"
    assert [each["id"] for each in read(tmp_path, "a.csv", rows)] == ["Bo:1-2"]
    assert [each["id"] for each in read(tmp_path, "a.csv", "name,old,new\nAl,A,-\nBo,C,D\n")] == ["Bo:1-2"]


def test_a_gradebook_is_not_taken_for_the_drafts(tmp_path):
    (record,) = read(tmp_path, "a.csv", "name,draft 1,draft 2\nAl,12.5,17\n")
    assert "--scores" in record["error"]["message"]


CANVAS = """Student,ID,SIS Login ID,Section,Quiz 1 (500),Essay Final (502),Essay Draft (501),Current Score,Final Score
    Points Possible,,,,5.00,50.00,20.00,(read only),(read only)
"Ruiz, Ana",4411,aruiz,1,5,41.50,12.00,70,70
"Li, Wei",7,wli,1,4,30,EX,60,60
"Li, Wei",8,wli2,1,3,,15,50,50
"Ott, Ben",9,bott,1,3,44,11,50,50
"""


def scores(folder, names, gradebook, **options):
    write(folder, {f"{side}/{name}.txt": "Text." for side in "ab" for name in names} | {"g.csv": gradebook})
    records = revtools.read_drafts([folder / "a", folder / "b"], scores=folder / "g.csv", **options)
    return {each["writer"]: {key: value for key, value in each.items() if "score" in key} for each in records}


def test_a_canvas_gradebook_joins_by_the_students_id(tmp_path):
    names = ["ruizana_4411_901_a", "liwei_7_902_a", "liwei_8_903_a", "ottben_10_904_a"]
    assert scores(tmp_path, names, CANVAS) == {
        "ruizana": {"old_score": 12, "new_score": 41.5, "old_score_range": [0, 20], "new_score_range": [0, 50]},
        "liwei (7)": {"new_score": 30, "score_range": [0, 50]},
        "liwei (8)": {"old_score": 15, "score_range": [0, 20]},
        "ottben": {},
    }


def test_namesakes_get_no_scores_without_an_id(tmp_path, caplog):
    found = scores(tmp_path, ["Ana Ruiz", "Wei Li"], CANVAS, score_columns=["quiz 1", "Essay Draft"])
    assert (found["Ana Ruiz"]["old_score"], found["Ana Ruiz"]["new_score"], found["Wei Li"]) == (5, 12, {})
    assert "several rows for Wei Li" in caplog.text


@pytest.mark.parametrize(
    "gradebook",
    [
        "Grades\n\nNAME;After;Before\nRUIZ, ANA;8;6,5\n",
        "First name,Last name,ID number,Assignment: Cars 1 (Real),Assignment: Cars 2 (Real),"
        "Course total (Real)\nAna,Ruiz,,6.5,8,14.5\n",
        "name,Essay 2 Final (502),Final Exam (503),Essay 2 Rough Draft (501)\nAna Ruiz,8,90,6.5\n",
        "name,Cars v2,Quiz,Cars\nAna Ruiz,8,3,6.5\n",
        "student,draft,score\nAna Ruiz,2,8\nAna Ruiz,1,6.5\n",
        "email,period,old_score,new_score\nana.ruiz@school.example,3,6.5,8\n",
    ],
)
def test_other_gradebooks(tmp_path, gradebook):
    assert scores(tmp_path, ["ana_ruiz"], gradebook) == {"ana_ruiz": {"old_score": 6.5, "new_score": 8}}


@pytest.mark.parametrize(
    "columns", ["Essay Draft,Final Exam", "Quiz 1,Test 2", "Essay 1 Final,Essay 2 Draft", "Absences,Grade"]
)
def test_columns_that_are_not_drafts_of_one_essay_are_not_taken_for_them(tmp_path, columns):
    with pytest.raises(revtools.UsageError, match="--score-columns"):
        scores(tmp_path, ["ana"], f"name,{columns}\nana,6,8\n")


def test_scores_join_jsonl_and_unclear_columns_must_be_named(tmp_path):
    write(tmp_path, {"g.csv": "name,Cars,Pets,Zoos\nana,1,2,3\n"})
    records = [{"writer": "Ana", "old": "A.", "new": "B."}]
    assert "--score-columns" in rev("align", "--scores", "g.csv", stdin=records, cwd=tmp_path, code=2).err
    (record,) = rev("align", "--scores", "g.csv", "--score-columns", "zoos,cars", stdin=records, cwd=tmp_path).records
    assert (record["old_score"], record["new_score"]) == (3, 1)


def test_the_table_of_codes_is_read_like_any_other(data, tmp_path):
    (tmp_path / "annotations/A/12").mkdir(parents=True)
    shutil.copy(next(data.glob("argrewrite/annotations/A/12/A*argrewrite_1_*")), tmp_path / "annotations/A/12")

    def codes(row):
        (table,) = write(tmp_path, {"rer.csv": f"Codes\nWriter;Drafts;Old Index;New Index;RER\n\n{row}\n"})
        (record,) = revtools.import_("argrewrite", tmp_path, rer=table)
        return [(each["new_index"], each["rer"]) for each in record["gold"]["revisions"] if "rer" in each]

    assert codes("1.0;1-2;4;5;Not LCE") == [([4], "not-lce")]
    with pytest.raises(revtools.RevtoolsError, match="row 4: 'good' is not a code"):
        codes("1;12;4;5;good")
    with pytest.raises(revtools.RevtoolsError, match="row 4: the pair has no revision"):
        codes("1;12;40;5;lce")
