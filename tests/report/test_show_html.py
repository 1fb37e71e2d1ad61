import re
import shutil
from urllib.parse import unquote

import pytest
from reports import Page, ana, ben, everywhere, pair
from support import rev

import revtools


def pages(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_pair_is_one_file_that_fetches_nothing(tmp_path):
    assert rev("show", "--html", tmp_path / "r.html", stdin=[ana()]).out == ""
    [source] = pages(tmp_path).values()
    page = Page(source)
    assert "Already said: One bus holds fifty riders." in page.text and "a model's estimates" in page.text
    ids = [attributes["id"] for _, attributes in page.elements if "id" in attributes]
    assert len(ids) == len(set(ids)) and page.links and {link.removeprefix("#") for link in page.links} <= set(ids)
    assert "default-src 'none'" in source and not re.search(r"src=|url\(|@import|https?:", source)
    assert rev("show", "--html", "-", stdin=[ana()]).out == source == revtools.show([ana()], html=True)


@pytest.mark.parametrize(
    ("path", "front", "folder"),
    [("a b#.html", "a b#.html", "a b#-students"), ("out", "out/index.html", "out/students")],
)
def test_each_student_has_a_page_with_no_one_else_on_it(tmp_path, path, front, folder):
    revtools.show([ana(), ben(), {"id": "cy", "writer": "Cy", "error": "no partner."}], html=tmp_path / path)
    found = pages(tmp_path)
    assert set(found) == {front, f"{folder}/ana-ruiz.html", f"{folder}/ben-okoye.html"}
    overview = Page(found[front])
    assert "cy: no partner." in overview.text
    assert {((tmp_path / front).parent / unquote(link)) for link in overview.links} == set(
        (tmp_path / folder).iterdir()
    )
    assert not re.search("Ben|Okoye|Trains|no partner", found[f"{folder}/ana-ruiz.html"])
    assert not re.search("Ana|Ruiz|Buses|no partner", found[f"{folder}/ben-okoye.html"])
    assert all(link.startswith("#") for link in Page(found[f"{folder}/ana-ruiz.html"]).links)


NAMES = [
    "Ana",
    "ana",
    "Aná",
    "ana_2",
    "../../up",
    "/etc/x",
    "index",
    "CON",
    "王",
    "李",
    "प्रिया",
    "😀",
    "x" * 400,
    ".",
    "a\0b",
]


def essays(folder):
    return {name: set(re.findall(r"number\d+x", source)) for name, source in pages(folder).items()}


def test_every_name_has_a_file_of_its_own_that_never_passes_to_another(tmp_path):
    records = [pair(f"Essay number{number}x.", writer=name) for number, name in enumerate(NAMES)]
    records += [pair(f"Essay number{number}x.", id="same") for number in (98, 99)]
    revtools.show(records, html=tmp_path / "r.html")
    first = essays(tmp_path / "r-students")
    assert len(first) == len(records) and {"王.html", "李.html", "प्रिया.html"} <= set(first) and "con.html" not in first
    assert all(len(found) == 1 and "/" not in name for name, found in first.items())
    for part in (records[::-1], records[1:], records[2::2], records):
        revtools.show(part, html=tmp_path / "r.html")
        now = essays(tmp_path / "r-students")
        assert len(now) == len(part) and all(first.get(name, found) == found for name, found in now.items())


def test_a_newcomer_does_not_take_over_the_file_of_a_near_namesake(tmp_path):
    revtools.show([ana(writer="José"), ben()], html=tmp_path / "r.html")
    revtools.show([ben(writer="Jose"), ana(writer="José")], html=tmp_path / "r.html")
    assert "Buses" in pages(tmp_path)["r-students/jose.html"] and len(pages(tmp_path)) == 3


@pytest.mark.parametrize(("option", "suffix"), [("html", ".html"), ("docx", ".docx")])
def test_a_namesake_in_another_class_does_not_replace_a_students_file(tmp_path, option, suffix):
    def run(*records):
        revtools.show(records, **{option: tmp_path / "out"})
        return {path.name: path.read_bytes() for path in tmp_path.rglob(f"alex*{suffix}")}

    run(ana(writer="Alex"), ben())
    first = run(ana(writer="Alex", new_score=99), ben())
    assert first.keys() == {f"alex{suffix}"}
    for _ in range(2):
        both = run(ben(writer="Alex"), ana())
        assert len(both) == 2 and both[f"alex.earlier{suffix}"] == first[f"alex{suffix}"] != both[f"alex{suffix}"]


def test_a_rerun_removes_only_its_own_untouched_pages(tmp_path, caplog):
    students, report = tmp_path / "r-students", tmp_path / "r.html"
    revtools.show([ana(), ben(), ben(writer="Cy"), ben(writer="Dee")], html=report)
    shutil.copy(students / "ana-ruiz.html", students / "ana-ruiz copy.html")
    for path in (students / "ben-okoye.html", students / "dee.html", report):
        path.write_text(path.read_text().replace("</h1>", "</h1>Well done!"))
    before = pages(tmp_path)
    for _ in range(2):
        revtools.show([ana(new_score=99), ben()], html=report)
        after = pages(tmp_path)
        assert before.keys() - after.keys() == {"r-students/cy.html"}
        assert after.keys() - before.keys() == {"r.new.html", "r-students/ben-okoye.new.html"}
        assert [name for name in before if after.get(name, before[name]) != before[name]] == [
            "r-students/ana-ruiz.html"
        ]
    assert "ben-okoye.new.html" in after["r.new.html"] and "ben-okoye.html was edited" in caplog.text


def test_a_run_on_one_essay_or_on_nothing_leaves_the_class_its_pages(tmp_path):
    revtools.show([ana(), ben()], html=tmp_path / "r.html")
    before = pages(tmp_path)
    for records in ([], [{"id": "ana", "error": "locked."}]):
        assert "nothing was written" in rev("show", "--html", "r.html", stdin=records, cwd=tmp_path, code=1).err
    assert pages(tmp_path) == before
    revtools.show([ana(), {"writer": "Ben Okoye", "error": "locked."}], html=tmp_path / "r.html")
    revtools.show([ben(writer="Cy")], html=tmp_path / "r.html")
    assert pages(tmp_path).keys() == {*before, "r.earlier.html"}
    assert "Class overview" in pages(tmp_path)["r.earlier.html"]


def linked_essays(overview):
    return [
        re.search(r"number\d+x", (overview.parent / unquote(link)).read_text())[0]
        for link in Page(overview.read_text()).links
    ]


@pytest.mark.parametrize("front", ["r.html", "out/index.html"])
@pytest.mark.parametrize(
    "second",
    [
        {"Eli": 5, "Flo": 6},
        {"Ana": 5, "Flo": 6},
        {"Ana": 0, "Flo": 6},
        {"Ana": 0, "Ben": 1},
        {"Ana": 5, "Ben": 6, "Cy": 7, "Dee": 8, "Zoë": 9},
    ],
    ids=["strangers", "a namesake", "a student in both", "two late students", "the next assignment"],
)
def test_another_class_at_the_same_path_leaves_the_first_its_overview_and_pages(tmp_path, front, second):
    def run(essays):
        records = [pair(f"Essay number{number}x.", writer=name) for name, number in essays.items()]
        revtools.show(records, html=tmp_path / front.removesuffix("/index.html"))

    run({"Ana": 0, "Ben": 1, "Cy": 2, "Dee": 3, "Zoë": 4})
    before = linked_essays(overview := tmp_path / front)
    for _ in range(2):
        run(second)
        assert linked_essays(overview.with_suffix(".earlier.html")) == before
        assert set(linked_essays(overview)) == {f"number{number}x" for number in second.values()}
    assert not list(tmp_path.rglob("*.earlier2.html"))


def test_a_page_from_before_the_seal_is_kept_beside_the_new_one(tmp_path):
    earlier = '<!doctype html><meta name="generator" content="revtools report"><p>Perhaps edited'
    (tmp_path / "r.html").write_text(earlier)
    page = revtools.show([ana()], html=tmp_path / "r.html")
    assert pages(tmp_path) == {"r.html": page, "r.earlier.html": earlier}


@pytest.mark.parametrize("name", ["r.html", "r-students"])
def test_a_file_that_is_not_ours_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("<p>My essay</p>")
    with pytest.raises(revtools.UsageError, match="give --html another path"):
        revtools.show([ana(), ben()], html=tmp_path / "r.html")
    assert pages(tmp_path) == {name: "<p>My essay</p>"}


def test_o_writes_what_its_suffix_says(tmp_path):
    rev("show", "-o", "r.html", stdin=[ana()], cwd=tmp_path)
    assert pages(tmp_path) == {"r.html": revtools.show([ana()], html=True)}


def test_a_page_names_no_path_and_no_id(tmp_path):
    files = {"old_file": "/home/me/my class/draft1.txt", "new_file": "/home/me/my class/Zoos final.txt"}
    warned = {"align": {"warnings": [f"{files['old_file']} has a picture."]}}
    text = Page(revtools.show([ben(id="0123456789ab", writer=None, provenance=warned, **files)], html=True)).text
    assert "Revision report: Zoos" in text and "Draft1.txt has a picture." in text
    assert not re.search("/|0123|my class", text)
    failure = {"id": "Cy:1-2", "writer": "Cy", "error": f"{files['new_file']} is locked.", **files}
    assert "Cy (drafts 1 and 2): Zoos final.txt is locked." in Page(revtools.show([ana(), failure], html=True)).text


@pytest.mark.parametrize("edit", [False, True])
def test_markup_in_any_field_stays_text(tmp_path, edit):
    def render(text, folder):
        revtools.show([everywhere(text), ana(), {"id": text, "error": text}], html=tmp_path / folder, edit=edit)
        return sorted(map(Page, pages(tmp_path / folder).values()), key=lambda page: len(page.elements))

    hostile = """</title></script><img src=x onerror=alert(1)>"'><b>{{7*7}}&amp;"""
    for harmless, page in zip(render("Some plain words", "a"), render(hostile, "b"), strict=True):
        assert [(tag, set(each)) for tag, each in page.elements] == [
            (tag, set(each)) for tag, each in harmless.elements
        ]
        assert page.text.count(hostile) == harmless.text.count("Some plain words")
