"""The essay as a whole, comments, sources, and the class overview."""

import re

import pytest
from reports import ROLES, Page, ana, ben, flat, pair

import revtools
from revtools.report import overview
from revtools.report.comparison import View
from revtools.report.roster import gather

OPENING = "Our town should build more bike lanes. They are worth the money."
SAFETY = "Lanes make riding safer. Crashes fell by half in Delft. Parents let children ride there."
HEALTH = "Cycling keeps people fit. A daily ride strengthens the heart. Doctors recommend it to everyone."
SHOPS = "Shops gain customers too. Riders stop more often than drivers. They spend more over a month."
CLOSING = "So the council should vote yes. We have waited long enough. The time to start is now."


def shown(*records, **options):
    return flat(revtools.show(records, **options))


def aligned(old, new, **fields):
    return next(revtools.align([{"old": "\n\n".join(old), "new": "\n\n".join(new), **fields}]))


def labelled(record, **labels):
    return record | {"revisions": [revision | labels for revision in record["revisions"]]}


def notes(record):
    return re.findall(r"(?m)^  \[\d+\] (.*)", revtools.show([record], width=200))


def test_a_report_opens_with_facts():
    old, new = [OPENING, SAFETY, HEALTH, CLOSING], [OPENING.replace("more", "ten new"), SHOPS, SAFETY, CLOSING]
    text = shown(labelled(aligned(old, new), purpose="evidence") | {"thesis": {"old": 0, "new": 0}})
    assert text.partition("= ")[2].startswith(
        'Likely thesis before: "Our town should build more bike lanes." Likely thesis now: "Our town should build ten '
        "new bike lanes.\" Words: 59 to 61 (+2). Rewritten: 30% of the new draft's words are new. "
        "Paragraphs: 4, as before (1 added, 1 cut). Evidence: 3 sentences added, 3 sentences cut."
    )


@pytest.mark.parametrize(
    ("new", "titles"),
    [
        ([OPENING, HEALTH, SHOPS, SAFETY, CLOSING], ["Moved a paragraph"]),
        ([OPENING, SAFETY, SHOPS, CLOSING], ["Cut a paragraph"]),
        (
            [
                OPENING,
                SAFETY,
                "Anyone who pedals stays in shape. One trip a day is good for the heart. Ask doctors.",
                SHOPS,
                CLOSING,
            ],
            ["Rewrote a paragraph"],
        ),
    ],
)
def test_a_paragraph_is_one_note(new, titles):
    record = labelled(aligned([OPENING, SAFETY, HEALTH, SHOPS, CLOSING], new), purpose="general")
    assert len(record["revisions"]) >= 3 and [note.partition(":")[0] for note in notes(record)] == titles


@pytest.mark.parametrize(
    ("thesis", "said"),
    [
        ({"old": 0, "new": 0}, ["unchanged"]),
        ({"old": 1, "new": 1}, ["before", "now"]),
        ({"old": 2, "new": 2}, ["before", "now"]),
        ({"new": 2}, ["now"]),
        ({"new": 0}, []),
        ({"new": 1}, []),
        ({"old": 0, "new": 2}, []),
    ],
)
def test_no_thesis_is_named_where_the_drafts_belie_it(thesis, said):
    fixed = ("Zoos iz old.", "Zoos are old.", {"purpose": "grammar", "type": "surface"})
    claim = {"purpose": "claim", "type": "content"}
    record = pair("I like zoos.", fixed, ("Keep them.", "", claim), ("", "Pay for more.", claim), thesis=thesis)
    assert re.findall(r"Likely thesis,? (\w+)", shown(record)) == said


def test_a_run_of_added_or_deleted_sentences_is_one_note():
    added = [("", f"New {purpose}.", {"purpose": purpose}) for purpose in ("evidence", "evidence", "reasoning")]
    cut = [(f"Old line {number}.", "", {"purpose": "general"}) for number in range(4)]
    record = pair("Pets rest.", *added, "Cats nap.", ("", "Dogs too.", {"purpose": "claim"}), "Fish do not.", *cut)
    assert notes(record) == [
        "Added 3 sentences: evidence and explanation",
        "Added: claim (a point that the essay makes)",
        "Deleted 4 sentences: general (background or other content)",
    ]


def test_twins_count_once_and_a_stray_one_quotes_the_other():
    same = {"purpose": "word-usage", "type": "surface"}
    gone, back = ("Cats nap.", "", {"twin": 1, **same}), ("", "Felines doze.", {"twin": 0, **same})
    record = pair("Pets rest.", gone, "", back, ("", "Dogs run about.", {"purpose": "evidence", "type": "content"}))
    text = shown(record)
    assert "2 changes: 1 reworded, 1 added. Content (the ideas): 1. Surface (the wording): 1." in text
    assert '[1] Reworded: word-usage (the same idea in other words) Now: "Felines doze."' in text
    assert 'data-all="word-usage: evidence:"' in revtools.show([record], html=True)


def test_a_verdict_inside_a_paragraphs_note_points_at_its_sentence():
    record = aligned([OPENING, CLOSING], [OPENING, SAFETY, CLOSING])
    record["revisions"][1] |= {"verdict": "helped", "reason": "supports"}
    text = shown(record)
    assert "[1a] {+Crashes fell" in text and "[1] Added a paragraph [1a] Helped." in text


@pytest.mark.parametrize(("swap", "said"), [(False, "2 to 3 (1 break added)"), (True, "3 to 2 (1 break removed)")])
def test_a_paragraph_break_is_a_change(swap, said):
    drafts = [[OPENING, f"{SAFETY} {HEALTH}"], [OPENING, SAFETY, HEALTH]][:: -1 if swap else 1]
    text = shown(aligned(*drafts, writer="Cy"), ben())
    assert said in text and "¶" in text and not re.search("Changed nothing|No changes", text)


@pytest.mark.parametrize("side", ["old", "new"])
def test_an_empty_draft_is_no_set_of_changes(side):
    drafts = {"old": [SAFETY], "new": [SAFETY], side: []}
    text = shown(labelled(aligned(**drafts, writer="Cy", roles=ROLES), purpose="claim", verdict="helped"), ben())
    assert f"1. Cy: The {side} draft is empty." in text
    assert not re.search(r"claim|Helped|\{\+Lanes|\[-Lanes|Changed nothing|persuasive", text)


def test_a_change_of_stand_is_said_first():
    flip = ("Zoos should stay.", "Zoos should close.", {"purpose": "claim", "reverses": True})
    twins = [("Zoos should stay.", "", {"twin": 1}), ("", "Shut them all.", {"twin": 0, **flip[2]})]
    for changes in ([flip], twins):
        record = pair("Some say one thing.", *changes, writer="Cy")
        assert re.match(r'Cy: [\w ]+ =+ A change of stand \[1\]\. .* Before: "Zoos should stay\." Now:', shown(record))
        assert "1. You changed your stand" in shown(record) and len(notes(record)) == 1
        assert "1. Cy: Now says the opposite" in shown(ben(), record)


def test_a_deletion_and_an_addition_that_say_the_same_are_one_rewording():
    halves = [("Cats nap.", "", {"purpose": "word-usage"}), ("", "Felines doze.", {"purpose": "word-usage"})]
    assert notes(pair("Pets rest.", *halves)) == ["Reworded: word-usage (the same idea in other words)"]


def test_what_is_outside_the_body_is_set_aside():
    stray = {"body": False, "purpose": "evidence", "verdict": "did-not-help", "reason": "unrelated"}
    record = pair("Pets rest.", "", ("", "Works Cited", stray), "", ("", "Lee, A. Cats. 2020.", stray))
    assert len(notes(record)) == 1 and "not judged" in notes(record)[0]
    assert not re.search("evidence|id not help|Next steps|Added a paragraph", shown(record))


def test_another_language_has_its_changes_marked_and_no_more():
    warned = {"label": {"warnings": ["the text is not English."]}}
    text = shown(pair(("我喜欢猫。", "我很喜欢猫。", {}), provenance=warned))
    assert "Words: 4 to 5" in text
    assert "我{+很+}喜欢猫。" in text and "Warning: The text is not English." in text
    assert not re.search(r"rev check|Next steps|\[1\]", text)


def commented():
    old = [OPENING, SAFETY, HEALTH, SHOPS, CLOSING]
    new = [OPENING, SAFETY.replace("Delft", "Utrecht"), HEALTH, f"{SHOPS} That keeps small stores open.", CLOSING]
    text = "\n\n".join(old)
    said = {"over a month": "So what?", "Delft": "Right city?", "daily ride": "How long?"}
    comments = [{"text": c, "start": text.index(w), "end": text.index(w) + len(w)} for w, c in said.items()]
    return aligned(old, new, writer="Cy", given={"comments": [*comments, {"text": "A good start."}]})


def test_each_comment_stands_beside_its_passage_before_and_after():
    text = shown(commented(), ben())
    assert "2 of 3" in text.partition("Cy: Draft")[0] and "2 of 3 passages with a comment" in text
    assert (
        "- A good start. On the whole essay. - Right city? These words were changed. Before: Crashes fell by half in "
        "«Delft». After: Crashes fell by half in [-Delft-]{+Utrecht+}. - How long? Not changed. Before: A «daily ride» "
        "strengthens the heart. - So what? Changed next to these words. Before: They spend more «over a month». After: "
        "They spend more over a month. {+That keeps small stores open.+}"
    ) in text
    assert "Read the comment again: “How long?”" in text
    assert (
        "Right city? These words were changed Crashes fell by half in Delft."
        in Page(revtools.show([commented()], html=True)).text
    )


def test_new_evidence_is_held_against_the_sources():
    source = "The city counted forty thousand riders on the bridge last spring. Tolls paid for the new ramps."
    added = [
        'It says "tolls paid for the new ramps".',
        "The city counted forty thousand riders on the bridge.",
        "Paris has more.",
    ]
    record = pair(
        "Bikes matter.", *[("", each, {"purpose": "evidence"}) for each in added], given={"sources": [source]}
    )
    text = shown(record)
    assert 'Quoted from the source. The source: "Tolls paid for the new ramps."' in text
    assert re.search(r'Copied without quotation marks\. [\w ]+\. The source: "The city counted', text)
    assert "[1c] Not found in the source." in text
    assert "1. These words are copied" in text


def test_no_verdicts_leaves_the_marked_changes_alone():
    record = ana(roles=ROLES, thesis={"new": 1})
    for text in (shown(record, verdicts=False), Page(revtools.show([record], html=True, verdicts=False)).text):
        assert "Fifty people fit on a bus." in text
        assert not re.search("(?i)help|evidence|grammar|next steps|roles|thesis|score|model", text)


def test_scores_are_compared_within_their_ranges():
    fell = ben(old_score=10, new_score=12, old_score_range=[0, 10], new_score_range=[0, 20])
    rose = ana(old_score=3, new_score=4, score_range=[0, 5])
    columns = overview.work_table("Student", gather([fell, rose], View(), ()).students).columns
    assert columns["Score"] == [("10/10 to 12/20", 60), ("3/5 to 4/5", 80)]
    assert columns["Gain"] == [("-40%", -40), ("+20%", 20)]
    assert "Score: B to A-." in shown(ben(old_grade="B", new_grade="A-"))


def test_a_student_who_lacks_the_last_draft_is_listed():
    text = shown(ana(drafts="1-2"), ana(drafts="2-3"), ben(drafts="1-2"))
    assert "Has no draft 3 (1) Ben Okoye" in text and "1. Ben Okoye: Has no draft 3." in text
