"""A teacher's corrections, from the saved file to reports, tables and gold."""

import csv
import io
import json

import pytest
from reports import ROLES, ana, ben, flat, pair
from support import ESSAYS, ROOT, rev

import revtools
from revtools.corpora.review_file import pair_identity
from revtools.records import resolve
from revtools.reviews import addresses

ZOOS = [ESSAYS / "zoos" / f"draft{number}.txt" for number in (1, 2)]
STORED = ROOT / "tests" / "fixtures" / "review1" / "corrections.json"
PRAISE = {"verdict": "helped", "reason": "supports", "note": "Good."}


@pytest.fixture
def imported(tmp_path):
    """Corrections, by the number of their revision in one record, imported onto others. Also what was listed."""

    def run(made_on, corrections, onto=None, whole=None, **options):
        revisions = [addresses(made_on["revisions"])[n] | {"review": review} for n, review in corrections.items()]
        entry = {"pair": pair_identity(made_on), "review": whole or {}, "revisions": revisions}
        (path := tmp_path / "c.json").write_text(json.dumps({"revtools_review": 1, "pairs": [entry]}))
        listed = []
        return list(revtools.import_("review", path, onto=onto or [made_on], unused=listed.append, **options)), listed

    return run


def reviews(record):
    return {each["new"] or each["old"]: each["review"] for each in record["revisions"] if "review" in each}


def test_corrections_override_the_model_field_by_field_and_are_marked(imported):
    whole = {"hidden": ["roles"], "next_steps": [{"side": "old", "quote": "A pass costs ten dollars.", "hidden": True}]}
    model = ana(roles=ROLES)
    [record], _ = imported(model, {0: {"hidden": True}, 1: PRAISE, 2: {"purpose": "claim"}}, whole=whole)
    assert [{k: v for k, v in each.items() if k != "review"} for each in record["revisions"]] == model["revisions"]
    text = flat(revtools.show([record]))
    assert "Helped, says your teacher." in text and "Verdicts: 2 helped, 1 did not help." in text
    assert "claim (a point that the essay makes, says your teacher) Helped. It explains" in text
    assert not any(gone in text for gone in ("grammar", "Already said", "already says", "putting it back", "roles"))
    revtools.export([record], table := io.StringIO())
    rows = [
        [row[name] for name in ("purpose", "verdict", "quality", "corrected")]
        for row in csv.DictReader(io.StringIO(table.getvalue()))
    ]
    assert rows[:3] == [
        ["", "", "", "hidden"],
        ["evidence", "helped", "", "verdict, reason"],
        ["claim", "helped", "successful", "purpose"],
    ]


def essay(*added, writer="Cy"):
    return pair("Cats nap.", *[("", each, {"purpose": "evidence"}) for each in added], writer=writer, drafts="1-2")


def test_a_correction_follows_its_sentence_and_is_listed_when_that_has_changed(imported):
    before, after = essay("One fact.", "Two facts."), essay("A new start.", "One fact.", "Two fine facts.")
    [record], [listed] = imported(before, {0: PRAISE, 1: {"note": "Which?"}}, [after])
    assert reviews(record) == {"One fact.": PRAISE} and "Two facts." in listed and "Which?" in listed


def test_a_correction_goes_to_no_other_writer_and_to_no_other_copy_of_its_sentence(imported):
    [record], listed = imported(essay("One fact."), {0: PRAISE}, [essay("One fact.", writer="Di")], {"note": "Hi Cy"})
    assert "review" not in record and not reviews(record) and len(listed) == 2
    [record], _ = imported(essay("Same.", "Same."), {1: PRAISE})
    assert ["review" in each for each in record["revisions"]] == [False, True]
    [record], listed = imported(essay("Same.", "Same."), {1: PRAISE}, [essay("Same.")])
    assert not reviews(record) and len(listed) == 1


def test_a_note_on_one_assignment_does_not_pass_to_the_next(imported):
    [record], [listed] = imported(ana(), {}, [ben(writer="Ana Ruiz", id="ana:1-2")], {"note": "Fine buses."})
    assert "review" not in record and "Fine buses." in listed


def test_corrections_survive_every_stage(imported):
    first = next(revtools.check([{"old": "Cats nap.", "new": "Cats nap. They sleep all day. So\ndo dogs."}]))
    [record], _ = imported(first, {0: PRAISE, 1: {"note": "Do they?"}}, whole={"note": "Well done."})
    again = next(revtools.check(revtools.align([record], resplit=True)))
    assert reviews(again) == reviews(record) and again["review"] == {"note": "Well done."}
    by_line = next(revtools.align([again], resplit=True, lines=True))
    assert not reviews(by_line) and len(by_line["review"]["unplaced"]) == 2
    assert reviews(next(revtools.align([by_line], resplit=True))) == reviews(record)


def test_only_the_teachers_own_labels_become_gold(imported):
    corrections = {0: {"note": "Yes."}, 1: PRAISE, 2: {"purpose": "claim"}}
    assert "gold" not in imported(ana(), corrections)[0][0]
    [record], _ = imported(ana(), corrections, gold=True)
    gold = [{k: each[k] for k in ("purpose", "verdict", "quality") if k in each} for each in resolve(record, "gold")]
    assert gold == [{}, {"verdict": "helped", "quality": "successful"}, {"purpose": "claim"}, {}, {}]
    assert set(record["gold"]["source"].values()) == {"human"}


def test_a_stored_file_applies_in_one_go():
    text = flat(rev("check", *ZOOS, "--review", STORED).out)
    assert "Did not help, says your teacher. It brings in something" in text and "Your teacher: Much stronger." in text


@pytest.mark.parametrize("content", [b"", b"\xff\xfe{", b"[]", b'{"revtools_review": 1, "pairs": [{"pair": 3}]}'])
def test_another_file_is_refused(tmp_path, content):
    (tmp_path / "c.json").write_bytes(content)
    with pytest.raises(revtools.RevtoolsError, match="is not a file of corrections"):
        revtools.import_("review", tmp_path / "c.json", onto=[ana()])
