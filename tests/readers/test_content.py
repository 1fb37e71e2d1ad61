"""What counts as a document's text, and the comments that come with it."""

import pytest
from office import WORD, convert, docx, fodt, write

from revtools import RecordError
from revtools.readers.documents import read_draft, read_tracked_drafts
from revtools.readers.files import file_at

ESSAY = "We need a park. Teens ride in the road, and drivers miss them.\n\nIt would cost little."
THREADS = [("Source?\nFound one.", "We need a park."), ("Where?\n\nBe exact.", "Teens ride in the road")]


@pytest.fixture
def read(tmp_path):
    return lambda name, content: read_draft(file_at(*write(tmp_path, {name: content})))


def passages(document):
    return [(each["text"], document.text[each.get("start", 0) : each.get("end", 0)]) for each in document.comments]


def run(text, kind="t"):
    return f"<w:r><w:{kind}>{text}</w:{kind}></w:r>"


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def mark(kind, number, sign):
    return f'<sup><a href="#{kind}{number}" id="{kind}_ref{number}">[{sign}]</a></sup>'


def note(kind, number, sign, text):
    return f'<div><p><a href="#{kind}_ref{number}" id="{kind}{number}">[{sign}]</a><span>{text}</span></p></div>'


GOOGLE_TEXT = (
    "We need a park.[a][b][c] Teens ride in the road[d], and drivers miss them.\n\nIt would cost little.[1]\n"
    "________________\n[1] Town budget.\n[a]Source?\n[b]Found one.\n[c]_Marked as resolved_\n[d]Where?\n\nBe exact."
)
GOOGLE_PAGE = (
    f"<p>We need a park.{mark('cmnt', 1, 'a')}{mark('cmnt', 2, 'b')} Teens ride in the road{mark('cmnt', 3, 'c')}, "
    f"and drivers miss them.</p><p>It would cost little.{mark('ftnt', 1, 1)}</p><hr>{note('ftnt', 1, 1, 'Budget.')}"
    f"{note('cmnt', 1, 'a', 'Source?')}{note('cmnt', 2, 'b', 'Found one.')}"
    f"{note('cmnt', 3, 'c', 'Where?<br><br>Be exact.')}"
)
GOOGLE_MARKDOWN = (
    "We need a park.\\[a\\]\\[b\\] Teens ride in the road\\[c\\], and drivers miss them.\n\n"
    "It would cost little.[^1]\n\n\\[a\\]Source?\n\n\\[b\\]Found one.\n\n\\[c\\]Where?\n\nBe exact.\n\n"
    "[^1]: Town budget.\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff" + GOOGLE_TEXT.replace("_\n", "_ \n").replace("\n", "\r\n")),
        ("a.html", GOOGLE_PAGE),
        ("a.md", GOOGLE_MARKDOWN),
    ],
)
def test_google_docs_comments_and_footnotes_are_no_part_of_the_essay(read, name, content):
    document = read(name, content)
    assert (document.text.strip(), passages(document)) == (ESSAY, THREADS)


@pytest.mark.parametrize(
    "text",
    [
        "Pick one:\n[a] buses\n[b] bikes\n",
        "Bees matter [1].\n\nReferences\n[1] Ruiz.\n",
        'He said "[a]ll go\n[a]nd stay."',
    ],
)
def test_other_brackets_are_the_writers_own(read, text):
    assert read("a.txt", text) == (text, [])


def test_a_bracketed_letter_in_a_quotation_is_no_comment_mark(read):
    document = read("a.txt", 'He said "[a]ll go." We stayed.[a]\n[a]Why?')
    assert (document.text, passages(document)) == ('He said "[a]ll go." We stayed.', [("Why?", "We stayed.")])


def test_comments_that_libreoffice_saved_keep_their_words(tmp_path):
    def commented(name, words, text):
        said = f'<office:annotation office:name="{name}"><text:p>{text}</text:p></office:annotation>'
        return f'{said}{words}<office:annotation-end office:name="{name}"/>'

    paragraphs = [
        f"😀 We need {commented('a', 'a park', 'Where?')}.",
        "",
        f"{commented('b', 'It is cheap.', 'Proof?')} Go.",
    ]
    convert(write(tmp_path, {"a.fodt": fodt(paragraphs)}), "docx", tmp_path)
    document = read_draft(file_at(tmp_path / "a.docx"))
    assert document.text == "😀 We need a park.\n\nIt is cheap. Go."
    assert passages(document) == [("Where?", "a park"), ("Proof?", "It is cheap.")]


def test_word_comments_across_paragraphs_at_a_point_and_among_tracked_changes(tmp_path):
    notes = "".join(f'<w:comment w:id="{n}"><w:p>{run(f"Note {n}")}</w:p></w:comment>' for n in range(3))
    body = (
        f'<w:p><w:ins>{run("New. ")}</w:ins><w:commentRangeStart w:id="0"/>{run("One.")}</w:p>'
        f'<w:p><w:del>{run("Old. ", "delText")}</w:del>{run("Two.")}<w:commentRangeEnd w:id="0"/>{run(" Three.")}'
        '<w:r><w:commentReference w:id="1"/></w:r></w:p>'
    )
    parts = {"word/comments.xml": f'<w:comments xmlns:w="{WORD}">{notes}</w:comments>'}
    old, new = read_tracked_drafts(file_at(*write(tmp_path, {"a.docx": docx(body, parts)})))
    assert passages(old) == [("Note 0", "One.\n\nOld. Two."), ("Note 1", "Three."), ("Note 2", "")]
    assert passages(new)[0] == ("Note 0", "One.\n\nTwo.")


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>No.",
        '<div style="color:red; DISPLAY: none"><div>No.</div><p>No.</p></div>',
        '<span style="visibility:hidden">No.</span><span style="font-size:0px">No.<br></span>',
        '<p class="c1 gone">No.</p><p id="x">No.</p>',
        '<input hidden><img style="display:none"><!-- No. -->',
        "<ul><li hidden>No.<li hidden><b>No.</ul>",
        '<aside role="doc-footnote">No.</aside>',
    ],
)
def test_hidden_html_is_left_out(read, hidden):
    style = "<style>.gone, p#x { display: none } @media print { .web { display: none } }</style>"
    page = f'{style}<p class="web" style="font-size:0.9em">One.</p>{hidden}<p aria-hidden="true">Two.</p>'
    assert read("a.html", page).text == "One.\n\nTwo."


def test_markdown_footnotes_are_left_out(read):
    assert (
        read("a.md", "One.[^n] Two.^[Aside.]\n\n[^n]: A note\n\n    that goes on.\n\nThree.").text
        == "One. Two.\n\nThree."
    )


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F06D"/><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "μ≥"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F04A"/></w:r>', "☺"),
        (f'<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>D\uf070</w:t></w:r>{run("D")}', "ΔπD"),
        (
            '<w:r><mc:AlternateContent><mc:Choice><w16se:symEx w16se:font="Segoe UI Emoji" w16se:char="1F60A"/>'
            "</mc:Choice><mc:Fallback><w:t>😊</w:t></mc:Fallback></mc:AlternateContent></w:r>",
            "😊",
        ),
        (f"<m:oMath><m:f><m:num>{math(3)}</m:num><m:den>{math(4)}</m:den></m:f></m:oMath>", "3/4"),
        (
            f"<m:oMath><m:f><m:fPr/><m:num>{math('a+b')}</m:num><m:den><m:rad><m:deg/><m:e><m:sSup><m:e>{math('x')}"
            f"</m:e><m:sup><w:del>{math(3)}</w:del>{math(2)}</m:sup></m:sSup></m:e></m:rad></m:den></m:f></m:oMath>",
            "(a+b)/(√(x^2))",
        ),
        (
            f'<m:oMath><m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub>{math("i")}</m:sub><m:sup/><m:e><m:d>'
            f"<m:e>{math('i+1')}</m:e></m:d></m:e></m:nary></m:oMath>",
            "∑_i (i+1)",
        ),
        (f'<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("O")}</w:p><w:p>{run("ur town")}', "Our town"),
    ],
)
def test_word_symbols_equations_and_drop_caps(read, inside, text, caplog):
    assert read("a.docx", docx(f"<w:p>{inside}</w:p>")).text == text and not caplog.text


@pytest.mark.parametrize("inside", ['<w:sym w:font="Webdings" w:char="F021"/>', "<w:object><o:OLEObject/></w:object>"])
def test_what_cannot_be_read_is_named(read, inside, caplog):
    read("a.docx", docx(f"<w:p>{run('See')}<w:r>{inside}</w:r></w:p>"))
    assert "a.docx: some text cannot be read" in caplog.text


def test_what_was_deleted_is_named_only_where_the_old_draft_is_read(read, tmp_path, caplog):
    read("a.docx", docx(f"<w:p>{run('See')}<w:del><w:r><w:object><o:OLEObject/></w:object></w:r></w:del></w:p>"))
    assert not caplog.text
    read_tracked_drafts(file_at(tmp_path / "a.docx"))
    assert caplog.text.count("an embedded object") == 1


def test_a_picture_is_refused_only_if_neither_draft_has_text(read):
    picture = "<w:r><w:blip/></w:r>"
    assert read("a.docx", docx(f"<w:p>{picture}<w:del>{run('Gone.', 'delText')}</w:del></w:p>")).text == ""
    with pytest.raises(RecordError, match="pictures and no text"):
        read("a.docx", docx(f"<w:p>{picture}</w:p>"))


def embedding(name, content):
    link = f'<Relationships><Relationship Id="c" Target="/word/{name}"/></Relationships>'
    body = f'<w:p>{run("One.")}</w:p><w:altChunk r:id="c"/><w:p>{run("Three.")}</w:p>'
    return docx(body, {"word/_rels/document.xml.rels": link, f"word/{name}": content})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Café two.</p>"),
        ("a.txt", "Café two."),
        ("a.docx", docx(f"<w:p>{run('Café two.')}</w:p>")),
        (
            "a.mht",
            'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html; '
            'charset="utf-8"\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9 two.</p>\n--b--\n',
        ),
    ],
)
def test_a_file_embedded_in_a_word_file_is_read_in_its_place(read, name, content):
    assert read("a.docx", embedding(name, content)).text == "One.\n\nCafé two.\n\nThree."


def test_embedded_text_of_another_kind_is_refused(read):
    with pytest.raises(RecordError, match="Open it in Word and save it"):
        read("a.docx", embedding("a.rtf", "{\\rtf1 Two.}"))
