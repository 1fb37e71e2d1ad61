"""What a PDF draws besides the essay, and the paragraphs of a student's paper."""

import pytest
from office import convert, fodt, write

from revtools.readers.documents import read_draft
from revtools.readers.files import file_at

LINES = ["Our town needs a skate park because teens now ride in the car park, where", "drivers cannot see them."]
ESSAY = " ".join(LINES)
# Code 1 is a glyph with a name that says nothing, and those from 200 are what TeX builds accented letters from.
FONT = "/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1/g17 200/acute/dieresis/dotlessi]>>"


def put(text, x, y, size=12, turn="1 0 0 1"):
    return f"BT /F {size} Tf {turn} {x} {y} Tm {text if text[0] == '[' else f'[({text})]'} TJ ET "


BODY = put(LINES[0], 72, 700) + put(LINES[1], 72, 686)


@pytest.fixture
def read(tmp_path):
    def text_of(*pages):
        kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
        objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>", f"<<{FONT}>>"]
        for page in pages:
            objects += [
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
                f"/Contents {len(objects) + 2} 0 R>>",
                f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
            ]
        body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
        return read_draft(file_at(*write(tmp_path, {"a.pdf": f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>"}))).text

    return text_of


@pytest.mark.parametrize(
    "page",
    [
        put("DRAFT COPY", 200, 300, 60, "0.7 0.7 -0.7 0.7") + BODY,
        BODY + put("SAMPLE", 100, 670, 60),
        BODY + "0.8 g " + put("DO NOT COPY", 100, 300, 60),
        BODY + put("1", 50, 700) + put("2", 50, 686),
        put("9", 50, 700) + put(LINES[0], 72, 700) + put("10", 44, 686) + put(LINES[1], 72, 686),
        put(LINES[0], 72, 700) + put("1", 560, 700) + put(LINES[1], 72, 686) + put("2", 560, 686),
        put(LINES[0], 72, 700) + put(LINES[1], 72, 686, turn="1 0 0.3 1"),
    ],
    ids=["diagonal", "level", "pale", "numbers last", "numbers first", "numbers right", "italics stay"],
)
def test_watermarks_and_line_numbers_are_left_out(read, page):
    assert read(page) == ESSAY


def test_numbers_that_start_lines_of_the_essay_stay(read):
    page = BODY + put("1 rider was hurt.", 72, 660) + put("2 were not.", 72, 634)
    assert read(page) == f"{ESSAY}\n\n1 rider was hurt.\n\n2 were not."


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (
            r"The \001rst \001ock of \001sh was di\001erent, and the o\001ce \001lled.",
            "The first flock of fish was different, and the office filled.",
        ),
        (r"[(A caf)-111(\310)444(e in Z)-111(\311)444(urich is na)27(\311)305(\312ve.)]", "A café in Zürich is naïve."),
        (r"It\310s x^2 or ~5.", "It´s x^2 or ~5."),
    ],
)
def test_ligatures_and_accents(read, drawn, text, caplog):
    assert read(put(drawn, 72, 700)) == text and not caplog.text


def test_letters_that_cannot_be_read_are_counted_in_a_warning(read, caplog):
    assert read(put(r"A caf\001 in Z\001rich.", 72, 700)) == "A caf\ufffd in Z\ufffdrich."
    assert "cannot be read (2 of its characters" in caplog.text


def test_a_page_that_is_a_picture_is_named(read, caplog):
    assert read(BODY, "500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI") == ESSAY
    assert "page 2, which is a picture" in caplog.text


def marked(first, second):
    """The second number also stands as a power."""
    rows = [("It covers 3 km", "2", 700, 148), ("Few disagree.", first, 674, 146), ("We counted.", second, 648, 139)]
    return "".join(put(text, 72, y) + put(mark, x, y + 4, 8) for text, mark, y, x in rows)


def listed(*lines, size=12):
    return "".join(put(line, 72, 600 - 26 * place, size) for place, line in enumerate(lines))


@pytest.mark.parametrize(
    ("pages", "after"),
    [
        ([marked("1", "2"), listed("1 Ruiz, page 4,", "and others.", "2 Ibid.", size=10)], ""),
        ([marked("1", "2"), listed("1 Ruiz.", size=10), listed("2 Ibid.", size=10), listed("It ends.")], "It ends."),
        ([marked("i", "ii") + listed("i Ruiz", "in print.", "ii Ibid.", size=10)], ""),
        (
            [marked("1", "2"), listed("Notes", "1. Ruiz.", "2. Ibid", "Bibliography", "Ruiz, A.")],
            "Bibliography Ruiz, A.",
        ),
        ([marked("1", "2"), listed("Endnotes", "1. Ruiz.", "2. Ibid.", "Appendix", "A map.")], "Appendix A map."),
    ],
)
def test_endnotes_and_their_marks_are_left_out(read, pages, after):
    assert read(*pages).split() == f"It covers 3 km2 Few disagree. We counted. {after}".split()


@pytest.mark.parametrize(("heading", "size"), [("Do this:", 12), ("References", 10)])
def test_a_numbered_list_is_no_list_of_endnotes(read, heading, size):
    text = read(marked("1", "2"), listed(heading, "1. Walk.", "2. Cycle.", size=size))
    assert text.split() == f"It covers 3 km2 Few disagree.1 We counted.2 {heading} 1. Walk. 2. Cycle.".split()


def note(number, text, kind="footnote"):
    body = f'<text:note-body><text:p text:style-name="N">{text}</text:p></text:note-body>'
    return f'<text:note text:note-class="{kind}"><text:note-citation>{number}</text:note-citation>{body}</text:note>'


def test_libreoffice_papers(tmp_path):
    long = f"{ESSAY} {ESSAY} The council should vote for it."
    # In a paper, any of these lengths may leave a last line full, or a paragraph's first line at the foot of a page.
    paper = [f"It is {f'{chr(97 + count % 26)}o ' * count}late {chr(97 + count % 26)}ow." for count in range(4, 30)]
    distinct = [long.replace(" ", f" {letter}") for letter in "abcdef"]
    noted = [
        f"It was 2025{note(1, '2019 report.')}. {long}{note(2, 'A long note goes on and on ' * 30)}",
        *distinct[:2],
    ]
    ended = [f"{each}{note(n, 'A report says so. ' * 4 * n, 'endnote')}" for n, each in enumerate(distinct, 1)]
    small = (
        '<style:style style:name="N" style:family="paragraph"><style:text-properties fo:font-size="9pt"/></style:style>'
    )
    numbering = '<text:linenumbering-configuration text:number-lines="true" text:increment="5" text:offset="0.2in"/>'
    sources = {
        "paper.fodt": fodt(paper, 'fo:text-indent="0.5in" fo:line-height="200%"'),
        "hanging.fodt": fodt(paper[12:], 'fo:margin-left="0.5in" fo:text-indent="-0.5in" fo:line-height="200%"'),
        "noted.fodt": fodt(noted, 'fo:text-indent="0.5in"').replace("<office:styles>", f"<office:styles>{small}"),
        "ended.fodt": fodt(ended, 'fo:text-indent="0.5in"').replace("<office:styles>", f"<office:styles>{small}"),
        "numbered.fodt": fodt(distinct, 'fo:text-indent="0.5in"').replace(
            "<office:styles>", f"<office:styles>{numbering}"
        ),
    }
    convert(write(tmp_path, sources), "pdf", tmp_path)
    found = [read_draft(file_at(tmp_path / name.replace("fodt", "pdf"))).text.split("\n\n") for name in sources]
    assert found == [paper, paper[12:], [f"It was 2025. {long}", *distinct[:2]], distinct, distinct]
