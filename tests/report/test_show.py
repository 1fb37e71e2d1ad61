import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports import ROLES, ana, ben, everywhere, flat, pair
from rich.cells import cell_len
from support import jsonl, rev

import revtools
from revtools.labels import CODES, OPERATIONS, SCHEMES, VERDICT_OF_REASON, quality_of
from revtools.report import layout
from revtools.report.comparison import Comparison, View
from revtools.report.marks import mark


def shown(*records, **options):
    return flat(revtools.show(records, **options))


def steps(*records, **options):
    return re.split(r" \d\. ", shown(*records, **options).partition("Next steps")[2])[1:]


def test_a_pair_shows_words_purposes_verdicts_reasons_and_their_basis():
    result = rev("show", stdin=[ana()])
    text = flat(result.out)
    assert "[1] Buses are [-usefull-]{+useful+}." in text
    assert "Buses are cheap. [4] [-A pass costs ten dollars.-] [5] {+That is how it goes.+}" in text
    assert "[1] Edited: grammar" in text
    assert 'Did not help. It repeats what the essay already says. Already said: "One bus holds fifty riders."' in text
    assert (
        'Helped. It explains why your point is true, or what your evidence shows. The point: "Buses cut traffic."'
        in text
    )
    assert 'so the essay is weaker without it. The point: "Buses are cheap."' in text
    assert "Verdicts: 1 helped, 2 did not help." in text
    assert "The purposes and verdicts are a model's estimates" in text
    assert "\x1b" not in result.out and result.err == ""


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_close_call_takes_no_room(scheme):
    text = shown(ana(), scheme=scheme)
    assert "[5] Added: reasoning (explaining why a point is true) Next steps" in text
    assert not re.search("[Uu]nsure|nothing new", text) and text.count("That is how it goes.") == 1


def judged(op, **labels):
    return pair("Pets rest.", ("Cats nap." * (op != "add"), "Cats nap daily." * (op != "delete"), labels))


@pytest.mark.parametrize("op", OPERATIONS)
def test_every_reason_has_words_of_its_own_whatever_the_purpose(op):
    said = set()
    for reason, verdict in VERDICT_OF_REASON.items():
        text = shown(judged(op, purpose="grammar", verdict=verdict, reason=reason))
        lead = {"helped": "Helped.", "did-not-help": "Did not help."}[verdict]
        said.add(re.search(rf"{lead} ([A-Z].{{15,}}?\.)", text)[1])
        assert ("putting it back" in text) == (op == "delete" and verdict == "did-not-help")
        assert "The point:" not in text
    assert len(said) == len(VERDICT_OF_REASON)


def test_the_verdict_outranks_the_quality_and_brings_its_explanation():
    labels = {"purpose": "evidence", "rer": "irrelevant", "serves": 0, "explanation": "Naps show rest."}
    text = shown(judged("add", verdict="helped", reason="supports", **labels))
    assert 'example. Naps show rest. The point: "Pets rest."' in text and "id not help" not in text
    assert not re.search("Naps show|The point|Next steps|Verdicts", shown(judged("add", verdict="unsure", **labels)))


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("op", OPERATIONS)
def test_a_code_alone_gives_the_verdict_of_its_effect_under_any_scheme(op, scheme):
    for code in CODES:
        text = shown(judged(op, purpose="reasoning", rer=code), scheme=scheme)
        good = quality_of(code, op, "effect") == "successful"
        assert re.search(r"Helped\. \w" if good else r"Did not help\. \w", text)
        assert ("better without it" in text) == (good and op == "delete")
        assert ("putting it back" in text) == (op == "delete" and code in ("relevant", "lce"))
        assert (f"scheme it is {quality_of(code, op, scheme)}." in text) == (scheme != "effect")


def test_next_steps_quote_the_writer_and_stop_at_three():
    found = steps(ana())
    assert [step.split('"')[-2] for step in found] == [
        "Fifty people fit on a bus.",
        "A pass costs ten dollars.",
        "So each bus clears a whole block of cars.",
    ]
    assert "already says this" in found[0] and "putting it back" in found[1] and "stronger" in found[2]
    faults = [("", f"Fault {code}.", {"purpose": "reasoning", "rer": code}) for code in CODES]
    assert len(steps(pair("Pets rest.", *faults))) == 3


def test_a_step_says_how_many_changes_share_its_fault():
    faults = [("", f"Filler {n}.", {"verdict": "did-not-help", "reason": "padding"}) for n in range(3)]
    [step] = steps(pair("Pets rest.", *faults))
    assert "The same goes for 2 other changes." in step


def test_a_line_on_its_own_is_neither_left_hanging_nor_the_example_to_follow():
    good = {"purpose": "evidence", "verdict": "helped", "reason": "supports"}
    fact = ("", "Cats sleep for sixteen hours.", {**good, "serves": 0, "probability": {"helped": 0.9}})
    caption = ("", "A cat is asleep on a sofa.", {**good, "probability": {"helped": 0.99}})
    [step] = steps(pair("Pets rest.", fact, "They need it.", "", caption, "", "So let them be."))
    assert step.startswith("This fact or example made your essay stronger.") and "sixteen hours" in step


def test_no_one_is_told_to_put_back_a_sentence_that_only_moved():
    gone = ("A bus pass costs ten dollars a month.", "", {"purpose": "evidence", "rer": "relevant"})
    back = ("", "A bus pass costs just ten dollars a month.", {"purpose": "general"})
    assert "putting it back" in shown(pair(gone, "Buses are cheap."))
    assert "putting it back" not in shown(pair(gone, "Buses are cheap.", back))


def test_a_proofreader_is_sent_to_the_thinnest_paragraph():
    record = pair(
        ("We shuld all walk more.", "We should all walk more.", {"purpose": "grammar"}),
        *("", "Walking is healthy.", "It strengthens the heart and the legs of young and old."),
        *("", "Walking is free.", "It just is."),
        *("", "So we should walk."),
    )
    [step] = steps(record)
    assert "work on your ideas" in step and '"Walking is free."' in step


def test_roles_give_no_credit_and_need_enough_changes():
    assert "persuasive" not in shown(ben(roles=ROLES))
    many = pair(*[(f"Line {n} iz here.", f"Line {n} is here.", {"purpose": "grammar"}) for n in range(20)], roles=ROLES)
    assert "persuasive 60%" in shown(many) and "what was worked on, not how well" in shown(many)


def test_alignment_alone_is_enough():
    aligned = rev("align", stdin=[{"old": "The cat sat down.", "new": "The old cat sat down."}]).out
    text = flat(rev("show", stdin=aligned).out)
    assert "The {+old+} cat sat down." in text and "no labels" in text
    assert not re.search("Editor roles|Next steps|estimate", text)


def test_gold_is_named_as_gold_and_never_mixed_with_predictions():
    gold = {
        "revisions": [{"old_index": [], "new_index": [3], "purpose": "evidence", "rer": "relevant"}],
        "source": {"purpose": "human", "rer": "model"},
    }
    text = flat(rev("show", "--labels", "gold", stdin=[ana(gold=gold)]).out)
    assert "The purposes are gold labels that came with the data, made by people." in text
    assert "The verdicts are gold labels that came with the data, made by a model." in text
    assert "Verdicts: 1 helped." in text
    assert not re.search("estimates|grammar|Already said|unsure", text)


def test_bad_records_are_listed_and_the_rest_is_shown():
    earlier = {"id": "cy", "error": {"stage": "align", "message": "the file is locked."}}
    assert "cy: the file is locked." in rev("show", stdin=[ana(), earlier]).out
    bad = [{"id": "raw", "old": "a", "new": "b"}, ben(revisions=None) | {"revisions": 3}]
    result = rev("show", stdin="not json\n" + jsonl([*bad, ana()]), code=1)
    text = flat(result.out)
    assert "Could not be checked (3)" in text and "raw: the drafts are not aligned. Run `rev align`" in text
    assert "Fifty people fit on a bus." in text
    assert len(result.err.splitlines()) == 3


def test_warnings_excerpts_and_nothing():
    assert "Warning: The drafts share little." in shown(
        ben(provenance={"align": {"warnings": ["the drafts share little."]}})
    )
    assert "passages, not whole drafts" in shown(ana(excerpt=True))
    assert "Ana Ruiz: all pairs" in shown(ana(excerpt=True), ana(excerpt=True, id="other"))
    assert "No changes" in shown(pair("Same.")) and "No changes" in shown(pair())
    assert shown() == "There are no drafts to show."


def test_a_class_starts_with_an_overview(tmp_path):
    rev("show", "-o", tmp_path / "class.txt", stdin=[ana(), ben(), pair("Same.", writer="Cy")])
    text = flat((tmp_path / "class.txt").read_text())
    assert text.startswith("Class overview")
    assert "Ana Ruiz 5 4 1 1 2 62 to 71 +9" in text
    assert (
        "Only proofread (1) Ben Okoye Added evidence (1) Ana Ruiz Made additions that did not help (1) Ana Ruiz" in text
    )
    assert "Changed nothing (1) Cy" in text


def test_three_drafts_give_a_course_and_steps_for_the_last_alone():
    second = pair("I like trains.", "Trains are quiet.", ("", "So true.", {"purpose": "reasoning", "rer": "generic"}))
    text = shown(ben(writer=None), second)
    assert "the course of revising" in text and "Draft 2 to draft 3 1 1 0 0 1" in text
    assert text.count("Next steps") == 1 and "Class overview" not in text
    shuffled = shown(second | {"writer": "Ben Okoye", "drafts": "2-3"}, ben(drafts="1-2"))
    assert shuffled.index("Draft 1 to draft 2") < shuffled.index("Draft 2 to draft 3")


def test_essay_text_stays_text():
    hostile = "[/or] [bold]she[/bold] :smile: \x1b]0;title\x07 \x1b[2J \x9b31m \u202eend {0}."
    record = everywhere(hostile)
    out = rev("show", stdin=[record, ana(), {"id": hostile, "error": hostile}]).out
    assert "[/or] [bold]she[/bold] :smile:" in flat(out)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", out)


def test_colour_adds_nothing_but_colour():
    coloured = revtools.show([ana(), ben()], color=True)
    assert "\x1b[32m{+useful+}\x1b[0m" in coloured
    assert flat(re.sub(r"\x1b\[[\d;]*m", "", coloured)) == shown(ana(), ben())


@pytest.mark.parametrize("width", [40, 80])
def test_real_essays_fit_the_width(argrewrite, width):
    records = [*argrewrite[:8], ana(writer="名前" * 30, roles=ROLES), pair("x" * 300 + ".")]
    assert max(map(cell_len, revtools.show(records, width=width).splitlines())) <= width


SENTENCES = st.lists(st.text("ab ,’'.é", min_size=1).map(flat).filter(bool), max_size=3)


def spelled(runs, without=None):
    return "".join(run.gap + run.text for run in runs if run.kind != without).strip()


@given(SENTENCES, SENTENCES)
def test_marks_lose_no_text(old, new):
    left, right = mark(old, new)
    assert [spelled(runs) for runs in left] == old
    assert [spelled(runs, "removed") for runs in right] == new


def test_marks_take_whole_words_and_ignore_quote_style():
    _, [runs] = mark(["It's 3.5 miles, don't walk."], ["It’s 3.8 miles; don’t walk."])
    assert [(run.kind, run.text) for run in runs if run.kind != "kept"] == [
        ("removed", "3.5"),
        ("added", "3.8"),
        ("removed", ","),
        ("added", ";"),
    ]


def test_a_giant_sentence_is_marked_without_comparing_all_its_words():
    words = [f"w{number}" for number in range(100_000)]
    _, [runs] = mark([" ".join(words)], [" ".join([*words[:50_000], "new", *words[50_000:]])])
    assert [run.text for run in runs if run.kind != "kept"] == ["new"]


def test_rows_hold_both_drafts_in_order_and_number_changes_as_shown(argrewrite):
    for record in argrewrite:
        comparison = Comparison(record, View())
        rows = layout.rows(comparison)
        assert [spelled(each.runs) for row in rows for each in row.old] == comparison.sentences["old"]
        assert [spelled(each.runs, "removed") for row in rows for each in row.new] == comparison.sentences["new"]
        assert [note.number for row in rows for note in row.notes] == list(range(1, len(comparison.notes) + 1))
        noted = [change.index for note in comparison.notes for change in note.changes]
        assert len(noted) == len(set(noted)) and {each.index for each in comparison.changes if each.purpose} <= set(
            noted
        )


@pytest.mark.parametrize("function", [revtools.show, revtools.stats, revtools.to_frame])
def test_another_scheme_leaves_the_callers_records_as_they_were(function):
    function([record := ana()], scheme="liu-college")
    assert record == ana()
