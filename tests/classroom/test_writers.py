"""Namesakes, strangers, and drafts that are named by date."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from office import write
from support import ESSAYS, rev

import revtools

ZOOS, ZOOS_2, BUSES, BUSES_2 = (
    (ESSAYS / name / f"draft{number}.txt").read_text() for name in ("zoos", "transit") for number in (1, 2)
)


def read(folder, *tables, **options):
    paths = write(folder, dict(zip(("7B.csv", "7C.csv"), tables, strict=False)))
    return list(revtools.read_drafts(paths, **options))


@pytest.mark.parametrize(
    ("heading", "one", "other", "writers"),
    [
        ("id,name", "101,Al", "102,Al", ["Al (101)", "Al (102)"]),
        ("name,student number", "Al,1", "Al,2", ["Al (1)", "Al (2)"]),
        ("name,Email Address", "Al,a@x.example", "al,b@x.example", ["Al (a@x.example)", "Al (b@x.example)"]),
        ("name,surname", "Al,Kim", "Al,Ott", ["Al Kim", "Al Ott"]),
        ("First Name,Last Name", "Al,Kim", "Al,Ott", ["Al Kim", "Al Ott"]),
        ("student,last name", "Al,Kim", "Al,Ott", ["Al (Kim)", "Al (Ott)"]),
        ("name,Matrikel,year", "Al,77,9", "Al,78,9", ["Al (77)", "Al (78)"]),
        ("name,student id", "Al,5", "Al,5", None),
        ("name,assignment", "Al,zoos", "Al,buses", None),
        ("writer,id", "w1,a", "w1,b", None),
    ],
)
def test_namesakes_are_told_apart_in_either_layout(tmp_path, heading, one, other, writers):
    wide = read(tmp_path, f"{heading},old,new\n{one},A,B\n{other},C,D\n")
    if writers is None:
        assert wide[0]["writer"] == wide[1]["writer"] and wide[0]["id"] != wide[1]["id"]
        return
    long = read(tmp_path, f"{heading},draft,text\n{one},1,A\n{other},1,C\n{other},2,D\n{one},2,B\n")
    for records in (wide, long):
        assert [(each["writer"], each["old"], each["new"]) for each in records] == list(
            zip(writers, "AC", "BD", strict=True)
        )


@pytest.mark.parametrize("table", ["name,old,new\nAl,{0}1,{0}2\n", "name,draft,text\nAl,1,{0}1\nAl,2,{0}2\n"])
def test_another_file_tells_namesakes_apart(tmp_path, table):
    assert [each["writer"] for each in read(tmp_path, table.format("A"), table.format("B"))] == ["Al (7B)", "Al (7C)"]


def test_a_row_that_goes_on_from_another_is_the_same_writers(tmp_path):
    assert [each["writer"] for each in read(tmp_path, "name,old,new\nAl,A,B\nAl,B,C\n")] == ["Al", "Al"]


@given(
    st.lists(st.tuples(*(st.sampled_from(cells) for cells in (["Al", "Bo"], ["", "7B", "7C"]))), min_size=1), st.data()
)
def test_each_row_has_its_own_writer_in_any_order(tmp_path_factory, people, data):
    rows = [f"{name},{group},Old {number},New {number}\n" for number, (name, group) in enumerate(people)]
    folder = tmp_path_factory.mktemp("class")
    first, second = (
        {each["old"]: each["writer"] for each in read(folder, "name,class,old,new\n" + "".join(order))}
        for order in (rows, data.draw(st.permutations(rows)))
    )
    assert first == second and len(set(first.values())) == len(rows)


def test_a_namesake_gets_only_their_own_scores(tmp_path):
    (book,) = write(tmp_path, {"g.csv": "name,class,score 1,score 2\nAl,7C,3,4\n"})
    records = read(tmp_path, "name,class,old,new\nAl,7B,A,B\nAl,7C,C,D\n", scores=book)
    assert [each.get("old_score") for each in records] == [None, 3]


@pytest.mark.parametrize(
    ("old", "new", "paired"),
    [
        ("School Uniforms.txt", "School Uniforms.txt", False),
        ("Fahrenheit 451.txt", "Fahrenheit 451.txt", False),
        ("Al Kim_1_assignsubmission_file_/e.txt", "Al Kim_9_assignsubmission_file_/e.txt", False),
        ("kimal_41_900_e.txt", "kimal_41_950_e.txt", True),
        ("A_akim_attempt_2027-01-02-10-00-00_e.txt", "B_akim_attempt_2027-02-02-10-00-00_e.txt", True),
    ],
)
def test_only_an_id_vouches_for_drafts_with_little_in_common(tmp_path, caplog, old, new, paired):
    write(tmp_path, {f"a/{old}": ZOOS, f"b/{new}": BUSES, "a/Bo.txt": ZOOS, "b/Bo.txt": ZOOS_2})
    folders = [tmp_path / "a", tmp_path / "b"]
    assert len(list(revtools.read_drafts(folders))) == 1 + paired
    assert ("--trust-names" in caplog.text) != paired
    assert len(list(revtools.read_drafts(folders, trust_names=True))) == 2
    assert len(list(revtools.read_drafts([tmp_path / "a" / old, tmp_path / "b" / new]))) == 1


def test_numbered_files_and_rows_are_ids(tmp_path):
    write(tmp_path, {"a/s1.txt": ZOOS, "b/s1.txt": BUSES, "a/s2.txt": BUSES, "b/s2.txt": ZOOS})
    assert len(list(revtools.read_drafts([tmp_path / "a", tmp_path / "b"]))) == 2
    zoos, buses = (text.replace('"', "") for text in (ZOOS, BUSES))
    rows = "".join(f'{who},1,"{zoos}"\n{who},2,"{buses}"\n' for who in ("w1,", "Al,", "Bo,7"))
    assert [each["writer"] for each in read(tmp_path, f"name,student id,draft,text\n{rows}")] == ["w1", "Bo"]


def test_a_stranger_does_not_join_two_peoples_drafts(tmp_path):
    write(tmp_path, {f"{n}/Al.txt": text for n, text in enumerate((ZOOS, ZOOS_2, BUSES, BUSES_2))})
    result = rev("align", *"0123", "--dry-run", cwd=tmp_path)
    assert [each["writer"] for each in result.records] == ["Al", "Al (from draft 3)"] and "2/Al.txt" in result.err


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Jan 31", "Feb 14"),
        ("31-Jan", "14-Feb"),
        ("January 31st, 2027", "February 14, 2027"),
        ("Dec 5", "Jan 9"),
        ("12/5", "1/9"),
        ("31.01.2027", "14.02.2027"),
        ("12/31/26", "1/2/27"),
        ("2027-01-31", "2027-02-14"),
        ("Draft Jan 31", "Draft Feb 14"),
        ("Draft 31 Jan", "Draft 14 Feb"),
    ],
)
def test_drafts_named_by_date_come_in_order(tmp_path, first, second):
    for table in (f'name,draft,text\nAl,"{second}",B\nAl,"{first}",A\n', f'name,"{second}","{first}"\nAl,B,A\n'):
        assert [(each["drafts"], each["old"], each["new"]) for each in read(tmp_path, table)] == [("1-2", "A", "B")]


def test_dates_that_a_spreadsheet_saved_as_numbers(tmp_path):
    assert [each["id"] for each in read(tmp_path, "name,draft,text\nAl,46432,B\nAl,46418,A\n")] == ["Al:1-2"]


def test_each_students_own_dates_and_times_count_from_one(tmp_path):
    rows = "name,draft,text\nAl,1/31/2027 1:05 PM,B\nAl,1/31/2027 11:30 AM,A\nBo,2/1/2027,C\nBo,2/3/2027,D\n"
    assert [(each["id"], each["old"]) for each in read(tmp_path, rows)] == [("Al:1-2", "A"), ("Bo:1-2", "C")]


@pytest.mark.parametrize(("one", "other"), [("31 enero", "14 febrero"), ("3/4", "4/3"), ("Jan 31", "later")])
def test_an_order_that_is_unclear_is_refused(tmp_path, one, other):
    with pytest.raises(revtools.RevtoolsError, match="Number the drafts"):
        read(tmp_path, f"name,draft,text\nAl,{one},A\nAl,{other},B\n")


def test_files_that_a_wildcard_put_in_the_wrong_order_get_a_warning(tmp_path, caplog):
    revtools.read_drafts(write(tmp_path, {"Al Feb 14.txt": "B.", "Al Jan 31.txt": "A."}))
    assert "suggest Al Jan 31, then Al Feb 14" in caplog.text


def test_an_empty_draft_and_a_missing_last_draft_are_listed(tmp_path, caplog):
    files = {f"{n}/{name}.txt": "Text." for n in "123" for name in ("Al", "Bo")} | {"1/Cy.txt": "A.", "2/Cy.txt": "B."}
    write(tmp_path, files | {"3/Bo.txt": " \n"})
    assert [each["id"] for each in revtools.read_drafts(tmp_path / n for n in "123")] == [
        "Al:1-2",
        "Al:2-3",
        "Bo:1-2",
        "Cy:1-2",
    ]
    read(tmp_path, "name,draft,text\nAl,1,A\nAl,2,B\nAl,3,C\nDi,1,A\nDi,2,B\n")
    assert all(
        words in caplog.text for words in ("Bo.txt is left out: it is empty", "Cy has no draft 3", "Di has no draft 3")
    )
    with pytest.raises(revtools.RevtoolsError, match=r"Bo\.txt: it is empty"):
        revtools.read_drafts([tmp_path / "2/Bo.txt", tmp_path / "3/Bo.txt"])


@pytest.mark.parametrize("respelled", ["ZOË LI", "Zoe\u0308  Li", "Ｚoë Li"])
def test_a_name_that_is_typed_in_two_ways_is_one_writers(tmp_path, respelled):
    rows = f"name,assignment,draft,text\nZoë Li,Zoos,Jan 31,A\n{respelled},,Feb 14,B\nBo,Zoos,Feb 1,C\nBo,,Feb 2,D\n"
    assert [(each["id"], each["new"]) for each in read(tmp_path, rows)] == [("Zoë Li:1-2", "B"), ("Bo:1-2", "D")]
