import textwrap

import pytest
from awkward import awkward_text
from hypothesis import given
from hypothesis import strategies as st

from revtools import RecordError, limits
from revtools.text.sentences import split

PARAGRAPHS = [
    "School gardens teach patience to children who are used to getting everything at once. Seeds take weeks to sprout, "
    "and nobody can hurry them along. That lesson is hard to find on a screen.",
    "Fresh food is also healthier than food from a can. Dr. Ruiz of the U.S. Department of Agriculture says that "
    "tomatoes lose vitamins in storage. Our cafeteria could use the harvest every week.",
    "For these reasons a garden is worth its small cost, and we should plant one behind the gym this spring. I would "
    "be the first to dig.",
]


def texts(text, **options):
    return [text[each["start"] : each["end"]] for each in split(text, **options)]


def outline(text, **options):
    return [(each["paragraph"], text[each["start"] : each["end"]].split()) for each in split(text, **options)]


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Smith met J. K. Rowling at 3 p.m. on Monday. |It cost $3.50, e.g. a lot.",
        "The U.S. Army came. |See www.Example.Com/a.Html for more.",
        "I said no. |They agree with me. |We can't. |It was in May. |Bring pens, paper, etc. |Then go.",
        "It rained.|We left.|I was sad!|Were you?",
        "it rained. |we left. |i was sad",
        'She said "it is open. |Then we left. |It was late (very late. |We slept.',
        'He said "Stop. Now." and left. |We stayed.',
        "He said ‘Stop. Now.’ and left. |We stayed.",
        '"Why?" he asked. |It is "bad." (Smith 4). |Smith et al. (2010) agree (par. 18).',
        "Bees matter.[1] |They are dying.2 |We can help.",
        "1. Plant flowers.",
        "Wait... what? |Really?! |Yes.",
        "It rained.\xa0|We left.\x07 |I was sad.",
        "He said â€œstop.â€\x9d |We left.Â\xa0|I was sad.",
        'The coach says "tired players get hurt." (Marsh 14) |This shows that rest matters.',
        "Sleep matters. (Walker, 2017, p. 4) |Few get it. [3] |We can help. (Ruiz)",
        "It rained. |(We had no coats.) |We left. |(1) Buses are cheap. |(2) Buses are clean.",
        'In "Who Needs Homework?" Marsh argues that it widens gaps. |I agree.',
        "According to Carr's essay “Is Google Making Us Stupid?” Reading has changed.",
        '"Why wait?" Marsh asks. |In class Tom asked, "Why?" |Nobody knew. |"Stop!" |We stopped.',
        "Teens need approx. nine hrs. of sleep. |The govt. should act, esp. for those under 5 ft. tall.",
        "Gov. Smith and Sen. Rubio met on Jan. 5 at Acme Inc. in Ohio. |It took 20 min. |Then they left.",
        "See Fig. 2 and No. 4 on p. 12 of vol. 3. |Brown v. Board changed that.",
        "Work changed in World War I. |Women took over. |Obesity is rising in the U.S. |Schools can help.",
        "Oranges have vitamin C. |Apples have less. |I got a B. |Mom was glad. |We need plan B. |It is late.",
        "John F. Kennedy and the U.S. Supreme Court wrote to J. Smith of the U.S. Navy.",
        "We start at 7 a.m. |Buses come at 6 a.m. Monday to Friday.",
        "The canal opened.¹ |Trade doubled.²³ |It was 1825.⁴ |“We grew.”5 |So it goes.1,2 |Look.† |Yes.[a] |No.",
        "Lockers were common in the '90s. |Now the students' bags are heavy. |Get 'em. |The kids' turn is next.",
        "dogs are good pets.|they keep you safe.|i have two!|cats are fine.",
        "Dogs are good pets.|they obey signs,lights.and people.",
        "Go to amazon.com or khanacademy.org/math for notes.docx and node.js, e.g.at noon.",
        "I have two reasons. |1. Buses are cheap. |2. Buses are clean.",
        "I have two reasons: 1. Buses are cheap. |2. Buses are clean. |I am 12. |So is she.",
        "学生很累。|学校应该晚点上课。",
    ],
)
def test_boundaries(marked):
    assert texts(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


def test_offsets_count_code_points():
    assert split("  😀 Hi there. Bye now.\n") == [
        {"start": 2, "end": 13, "paragraph": 0},
        {"start": 14, "end": 22, "paragraph": 0},
    ]


def wrapped(width, between="\n\n", **options):
    return between.join(textwrap.fill(paragraph, width, **options) for paragraph in PARAGRAPHS)


LAYOUTS = {
    "single breaks": "\n".join(PARAGRAPHS),
    "a mix": f"{PARAGRAPHS[0]}\n{PARAGRAPHS[1]}\n \n\n{PARAGRAPHS[2]}\n",
    "CRLF and tabs": "\t" + "\r\n\t".join(PARAGRAPHS),
    "old Mac": "\r\r".join(PARAGRAPHS),
    **{f"wrapped at {width}": wrapped(width) for width in (20, 33, 50, 72, 80, 120)},
    "wrapped with CRLF": wrapped(72).replace("\n", "\r\n"),
    "wrapped with no blank lines": wrapped(72, "\n"),
    "wrapped with indents": wrapped(48, "\n", initial_indent="    "),
    "double spaced": wrapped(60).replace("\n", "\n\n"),
    "a page break": wrapped(72, "\n").replace("\n", "\n\f\n", 1),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_changes_no_sentence_or_paragraph(layout):
    expected = outline("\n\n".join(PARAGRAPHS))
    assert [paragraph for paragraph, _ in expected] == [0, 0, 0, 1, 1, 1, 2, 2]
    assert outline(LAYOUTS[layout]) == expected


def test_a_wrapped_draft_that_was_edited_afterwards_keeps_its_paragraphs():
    text = wrapped(60).replace("patience to", "a great deal of much needed patience and care to").replace("from a ", "")
    assert [each["paragraph"] for each in split(text)] == [0, 0, 0, 1, 1, 1, 2, 2]


def test_a_line_that_ends_a_little_early_ends_no_paragraph_where_blank_lines_do():
    text = (
        "Our school should plant a garden behind the gym, where nothing\n"
        "grows now but weeds. It would cost less than a single bus.\n"
        "A garden would also give the science classes a place to go and\n"
        "look at things.\n\nWe should start this spring."
    )
    assert [each["paragraph"] for each in split(text)] == [0, 0, 0, 1]


def test_short_lines_stand_alone_in_a_wrapped_letter():
    text = "Ann Lee\nA Garden for Us\nDear Principal,\n" + wrapped(72, "\n") + "\nSincerely,\nAnn"
    assert [each["paragraph"] for each in split(text)] == [0, 1, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7]


def test_a_missing_full_stop_and_capital_do_not_make_a_wrap():
    text = "\n".join(paragraph.lower().rstrip(".") for paragraph in [PARAGRAPHS[0] * 2, PARAGRAPHS[1] * 3, "the end"])
    assert split(text)[-1]["paragraph"] == 2


def test_lines():
    assert outline("\nOne. Two\nthree\r\n \r\nFour\n", lines=True) == [
        (0, ["One.", "Two"]),
        (0, ["three"]),
        (1, ["Four"]),
    ]


@given(awkward_text, st.booleans())
def test_sentences_cover_every_non_space_character_once(text, lines):
    found = texts(text, lines=lines)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in found)


def test_too_many_sentences_are_refused():
    with pytest.raises(RecordError, match="a chapter at a time"):
        split("Go on. " * (limits.DRAFT_SENTENCES + 1))


def test_boundaries_agree_with_argrewrite(argrewrite):
    ours = {(pair["id"], each["start"]) for pair in argrewrite for each in split(pair["new"])}
    gold = {(pair["id"], each["start"]) for pair in argrewrite for each in pair["new_sentences"]}
    assert 2 * len(ours & gold) / (len(ours) + len(gold)) > 0.985
