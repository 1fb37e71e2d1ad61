"""What holds for every reader: no lost text, no crash on damaged files, and a quick refusal past the limits."""

import csv
import io
import zipfile
import zlib
from contextlib import suppress
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from office import docx, write, xlsx, zipped
from support import shell

import revtools
from revtools import limits

PRINTABLE = st.characters(exclude_categories=("Cc", "Cs", "Cn"), exclude_characters="\ufeff")
PARAGRAPHS = st.lists(st.text(PRINTABLE, min_size=1).map(lambda text: f"A {text}."), min_size=1, max_size=4)


def pdf(stream, filter=b""):
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F<</Type/Font"
        b"/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<</Length %d%s>>stream\n%s\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>"
    ) % (len(stream), filter, stream)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("readers")


def as_csv(text):
    table = io.StringIO()
    csv.writer(table, delimiter=";").writerows([["old", "new"], [text, text]])
    return table.getvalue()


WRITERS = {
    "txt": "\n".join,
    "md": lambda paragraphs: "\n\n".join(
        "".join(c if c.isalnum() or c > "~" or c == " " else f"\\{c}" for c in p) for p in paragraphs
    ),
    "html": lambda paragraphs: "".join(f"<p>{escape(each)}</p>" for each in paragraphs),
    "docx": lambda paragraphs: docx("".join(f"<w:p><w:r><w:t>{escape(each)}</w:t></w:r></w:p>" for each in paragraphs)),
    "csv": lambda paragraphs: as_csv("\n".join(paragraphs)),
    "xlsx": lambda paragraphs: xlsx([["old", "new"], ["\n".join(paragraphs)] * 2]),
}


@pytest.mark.parametrize("form", WRITERS)
@given(paragraphs=PARAGRAPHS)
def test_no_text_is_lost(folder, form, paragraphs):
    paths = write(folder, {f"a.{form}": WRITERS[form](paragraphs)})
    (record,) = revtools.read_drafts(paths if form in ("csv", "xlsx") else paths * 2)
    assert record["new"].split() == " ".join(paragraphs).split()


@given(st.text(st.characters(exclude_categories=("Cs",), exclude_characters="\0\r\ufeff")))
def test_utf8_with_control_characters_is_read_as_it_is(folder, text):
    assert next(revtools.read_drafts(write(folder, {"a.txt": f"A {text}"}) * 2))["new"] == f"A {text}"


@given(
    st.lists(
        st.tuples(st.integers(72, 300), st.integers(8, 40), st.text("abAB .,", min_size=1)), min_size=1, max_size=12
    )
)
def test_no_letter_of_a_pdf_is_lost_wherever_its_lines_stand(folder, lines):
    stream, height = b"", 700
    for left, size, text in lines:
        height -= size + 2
        stream += b"BT /F %d Tf %d %d Td (x%s) Tj ET\n" % (size, left, height, text.encode())
    (record,) = revtools.read_drafts(write(folder, {"a.pdf": pdf(stream)}) * 2)
    assert "".join(record["new"].split()) == "".join(f"x{text}" for *_, text in lines).replace(" ", "")


def test_a_pdf_in_which_no_line_wraps_has_a_paragraph_a_line(folder):
    stream = b"BT /F 12 Tf 72 700 Td (This is the longest line.) Tj 0 -14 Td (Next one.) Tj ET"
    assert next(twice(*write(folder, {"a.pdf": pdf(stream)})))["new"] == "This is the longest line.\n\nNext one."


SAMPLE = ["One sentence.", "And another."]
GRADES = "Student,ID,Draft 1,Final\nPoints Possible,,10,10\nana,1,5,EX\n"
RECORD = next(revtools.align([{"id": "a", "old": "One.", "new": "One. Two."}]))


def sheet():
    stream = io.BytesIO()
    revtools.export([RECORD], stream, annotate=True, format="csv")
    return stream.getvalue().replace(b"Two.,,", b"Two.,claim,")


def twice(path):
    return revtools.read_drafts([path, path])


READERS = {
    **{f"a.{form}": (WRITERS[form](SAMPLE), twice) for form in WRITERS},
    "a.pdf": (pdf(b"BT /F 12 Tf 72 700 Td (One sen-) Tj 0 -14 Td (tence 1.) Tj 0 -14 Td (1 Note.) Tj ET"), twice),
    "a.zip": (zipped({"ana.txt": "One.", "ben/b.docx": WRITERS["docx"](SAMPLE)}), twice),
    "long.csv": ("writer,draft,text,score\na,1,One.,5\na,2,Two.,6/10\n", twice),
    "grades.csv": (GRADES, lambda path: revtools.read_drafts(write(path.parent, {"ana.txt": "A"}) * 2, scores=path)),
    "sheet.csv": (sheet(), lambda path: revtools.import_("sheet", path, onto=[RECORD])),
    "corpus.txt": (
        "@ a | topic: t\n= claim | One.\n~ claim grammar | [-T-]{+t+}wo.\n",
        lambda path: revtools.import_("corpus", path),
    ),
    "a.jsonl": ('{"old": "One.", "new": "Two.", "old_score": 1}\n', revtools.read_records),
}
SCRAPS = st.binary(max_size=4) | st.sampled_from(
    [b'"', b",", b"\n", b"<", b"<![", b"&#", b"/", b"9" * 5000, "²".encode()]
)
DAMAGE = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), SCRAPS), min_size=1, max_size=4)


def damaged(data, damage):
    for share, length, scrap in damage:
        place = int(share * len(data))
        data = data[:place] + scrap + data[place + length :]
    return data


@pytest.mark.parametrize("name", READERS)
@given(damage=DAMAGE, inside=st.booleans())
def test_a_damaged_file_gives_records_or_a_message(folder, name, damage, inside):
    content, read = READERS[name]
    data = content.encode() if isinstance(content, str) else content
    if inside and data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = {part: archive.read(part) for part in archive.namelist()}
        data = zipped(
            parts | {part: damaged(parts[part], damage) for part in parts if "sheet1" in part or "word/" in part}
        )
    else:
        data = damaged(data, damage)
    with suppress(revtools.RevtoolsError):
        for record in revtools.align(read(*write(folder, {name: data}))):
            assert "revisions" in record or record["error"]["message"].endswith(".")


@given(st.lists(st.text(st.sampled_from("aB1²_ ,.-()/é") | PRINTABLE, max_size=12), max_size=5, unique=True))
def test_any_names_in_a_zip(folder, names):
    (path,) = write(folder, {"names.zip": zipped({f"{name}.txt": name for name in names})})
    with suppress(revtools.RevtoolsError):
        assert all(record["old"] == record["new"] for record in twice(path))


def swollen(part, mebibytes, filler=b" "):
    data = io.BytesIO()
    with (
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(part, "w") as stream,
    ):
        for _ in range(mebibytes):
            stream.write(filler * (2**20 // len(filler)))
    return data.getvalue()


def swollen_pdf():
    packer = zlib.compressobj(1)
    return pdf(b"".join(packer.compress(bytes(2**20)) for _ in range(501)) + packer.flush(), b"/Filter/FlateDecode")


LAUGHS = "<!DOCTYPE d [<!ENTITY e0 'ha'>" + "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(10)) + "]>"
PAST_LIMITS = {
    "unpacked.zip": (lambda: swollen("ana.txt", 501), "limit of 500 MiB"),
    "unpacked.docx": (lambda: swollen("word/document.xml", 101), "limit of 100 MiB"),
    "unpacked.xlsx": (lambda: swollen("xl/sharedStrings.xml", 101), "limit of 100 MiB"),
    "unpacked.pdf": (swollen_pdf, "limit of 500 MiB"),
    "tags.docx": (lambda: swollen("word/document.xml", 20, b"<p/>"), "3,000,000 tags"),
    "tags.xlsx": (lambda: swollen("xl/worksheets/sheet1.xml", 20, b"<c/>"), "3,000,000 tags"),
    "deep.docx": (lambda: docx("<w:p>" * 10_000), "nests deeper"),
    "entities.docx": (lambda: zipped({"word/document.xml": f"{LAUGHS}<d><t>&e10;</t></d>"}), "damaged"),
    "long.txt": (lambda: "a" * (limits.DRAFT_CHARACTERS + 1), "2,000,000 characters"),
}


@pytest.mark.parametrize("name", [*PAST_LIMITS, "/dev/zero"])
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, name):
    make, words = PAST_LIMITS.get(name, (None, "limit of 100 MiB"))
    if make:
        write(tmp_path, {name: make()})
    result = shell(
        f"ulimit -d 400000 -t 10; rev align {name} {name}", cwd=tmp_path, code=1, env={"OMP_NUM_THREADS": "1"}
    )
    assert f"{name}: " in result.err and words in result.err


def test_a_line_that_breaks_off_in_a_string_says_where(tmp_path):
    (tmp_path / "cut.jsonl").write_text('{"old": "Zoos')
    [record] = revtools.read_records(tmp_path / "cut.jsonl")
    assert "(Unterminated string starting at column 9)" in record["error"]["message"]
