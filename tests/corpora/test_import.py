from collections import Counter

import pytest
from support import rev

import revtools
from revtools.records import resolve, sentences
from revtools.schema import validate

PAIR = """\
@ recess-1 | topic: recess | level: grade 5
= position | Recess should be longer.

~ claim grammar | Kids [-lern-]{+learn+} better after it.
- reasoning reasoning:generic | That is a good reason.
~ reasoning organization | You wake up[- and then-]{+. // Then+} you listen.

+ conclusion claim | So make it longer.
"""


def test_a_corpus_pair_is_written_once(tmp_path):
    (tmp_path / "recess.txt").write_text(PAIR)
    [record] = rev("import", "corpus", tmp_path).records
    assert record["new"] == (
        "Recess should be longer.\n\nKids learn better after it. You wake up. Then you listen.\n\nSo make it longer."
    )
    assert sentences(record, "old")[1:] == [
        "Kids lern better after it.",
        "That is a good reason.",
        "You wake up and then you listen.",
    ]
    found = [(each["op"], each["new_index"], each["position"], each["purpose"]) for each in resolve(record)]
    assert found == [
        ("modify", [1], "mid", "grammar"),
        ("delete", [], "mid", "reasoning"),
        ("modify", [2, 3], "mid", "organization"),
        ("add", [4], "end", "claim"),
    ]
    assert resolve(record)[1]["quality"] == "successful"
    assert resolve(record, scheme="liu-college")[1]["quality"] == "unsuccessful"
    assert not any("purpose" in revision for revision in record["revisions"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("+ claim | No purpose.", "needs a purpose"),
        ("+ evidence evidence:lce | Wrong code.", "not a code of evidence"),
        ("~ claim grammar | Nothing is marked.", "marks its change"),
        ("Just prose.", "CHANGE PART PURPOSE"),
    ],
)
def test_a_bad_corpus_line_is_named(line, message, tmp_path):
    (tmp_path / "recess.txt").write_text(PAIR + line)
    with pytest.raises(revtools.RevtoolsError, match=f"recess.txt, line 9: .*{message}"):
        list(revtools.import_("corpus", tmp_path))


def test_our_corpus_is_whole_and_says_who_labelled_it(corpus):
    assert len({record["id"] for record in corpus}) == len(corpus) >= 300
    assert len({record["topic"] for record in corpus}) >= 60
    for record in corpus:
        validate(record)
        assert set(record["gold"]["source"].values()) == {"model"}


def test_argrewrite_counts(argrewrite):
    gold = [revision for record in argrewrite for revision in record["gold"]["revisions"]]
    assert (len(argrewrite), len({record["writer"] for record in argrewrite}), len(gold)) == (128, 64, 2550)
    assert Counter((each.get("purpose") in ("evidence", "reasoning"), "rer" in each) for each in gold) == {
        (True, True): 656,
        (False, False): 1894,
    }
    assert sum("purpose" not in each for each in gold) == 3
    first = argrewrite[0]
    assert (first["id"], first["old_score"], first["new_score"]) == ("1:1-2", 29, 30)
    assert first["gold"]["source"] == {"alignment": "human", "purpose": "human", "rer": "model"}


def test_argrewrite_goes_through_from_raw_text(data):
    folders = sorted((data / "argrewrite" / "essays").glob("Draft*"))
    aligned = rev("align", *folders).records
    assert len(aligned) == 128
    for record in rev("check", "--jsonl", stdin=aligned[::40]).records:
        validate(record)
        assert ("roles" in record) == bool(record["revisions"])
