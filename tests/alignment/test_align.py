import json
import random
import sys
import textwrap
from itertools import combinations, pairwise

import pytest
from awkward import awkward_text
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, jsonl, rev, run
from test_positions import BODY, CLOSE, COST, FOOD, INTRO

import revtools
from revtools.alignment.candidates import candidates
from revtools.alignment.chain import Link, heaviest_chain
from revtools.alignment.search import search
from revtools.alignment.word_index import Drafts, IndexedDraft
from revtools.records import gold_revisions, pair_id, sentences
from revtools.schema import validate

ESSAY = "\n\n".join(BODY)


def aligned(old, new, **options):
    (record,) = revtools.align({"old": old, "new": new}, **options)
    assert "error" not in record
    validate(record)
    return record


def changes(old, new, **options):
    revisions = aligned(old, new, **options)["revisions"]
    return [("move" if each["moved"] else each["op"], each["old_index"], each["new_index"]) for each in revisions]


def test_the_record():
    old = "Dogs bark. Teh cat sleeps all day. Fish swim.\nBirds sing at dawn."
    new = "Dogs bark. The cat sleeps all day.\nBirds sing at dawn. We keep two parrots."
    (record,) = rev("align", stdin=[{"old": old, "new": new, "class": "7b"}]).records
    assert (record["id"], record["class"], record["revtools_format"]) == (pair_id(old, new), "7b", 1)
    assert record["new_sentences"][2] == {"start": 35, "end": 54, "paragraph": 1}
    assert record["unchanged"] == [[0, 0], [3, 2]]
    fields = ("op", "old", "new", "old_index", "new_index", "moved", "body", "position")
    assert record["revisions"] == [
        dict(zip(fields, values, strict=True))
        for values in (
            ("modify", "Teh cat sleeps all day.", "The cat sleeps all day.", [1], [1], False, True, "beg"),
            ("delete", "Fish swim.", "", [2], [], False, True, "beg"),
            ("add", "", "We keep two parrots.", [], [3], False, True, "end"),
        )
    ]
    assert set(record["provenance"]["align"]) == {"version", "model"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        (" \n", "Dogs bark.", [("add", [], [0])]),
        ("Dogs bark.", "", [("delete", [0], [])]),
        (ESSAY, ESSAY, []),
        ("Teh dgo rnas fsat.", "The dog runs fast.", [("modify", [0], [0])]),
        ("It costs alot.", "It costs a lot.", [("modify", [0], [0])]),
        ("Its here.", "It's here.", [("modify", [0], [0])]),
        ("A well known fact.", "A well-known fact.", [("modify", [0], [0])]),
        ("Cats are nice.", "Taxes fund public roads.", [("delete", [0], []), ("add", [], [0])]),
        ("Go. Go. Go. Go.", "Go. Go now. Go. Go.", [("modify", [1], [1])]),
        (ESSAY, ESSAY + " Seeds take weeks to sprout.", [("add", [], [9])]),
        (
            ESSAY,
            ESSAY.replace("Tomatoes lose vitamins in storage.", "The moon controls the tides of the ocean."),
            [("delete", [4], []), ("add", [], [4])],
        ),
    ],
)
def test_changes(old, new, expected):
    assert changes(old, new) == expected


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_split_or_a_merge_is_one_modification(count):
    clauses = ["teens are tired", "they cannot focus in class", "many miss the bus", "their grades drop"][:count]
    one = f"{INTRO} {', '.join(clauses[:-1]).capitalize()}, and {clauses[-1]}. {CLOSE}"
    several = f"{INTRO} {' '.join(f'{clause.capitalize()}.' for clause in clauses)} {CLOSE}"
    parts = list(range(3, 3 + count))
    assert changes(one, several) == [("modify", [3], parts)]
    assert changes(several, one) == [("modify", parts, [3])]


@pytest.mark.parametrize("arrival", ["Seeds take weeks to sprout.", "Seeds often take many weeks to sprout."])
def test_a_moved_sentence(arrival):
    assert changes(ESSAY, ESSAY.replace("Seeds take weeks to sprout. ", "") + f" {arrival}") == [("move", [1], [8])]


def test_a_moved_and_edited_paragraph():
    cost = "Some people say that the tools cost far too much. A state grant would pay for every shovel."
    assert changes(ESSAY, "\n\n".join([cost, INTRO, FOOD, CLOSE])) == [("move", [5], [0]), ("move", [6], [1])]


def test_one_moved_sentence_does_not_make_its_edited_neighbours_move():
    new = "Nobody can hurry them. Gardens teach patience to young children. Seeds take six weeks to sprout."
    assert changes(INTRO, new) == [("move", [2], [0]), ("modify", [0], [1]), ("modify", [1], [2])]


def test_revisions_are_in_reading_order():
    new = "\n\n".join([f"{INTRO} My aunt keeps bees.", "Tomatoes lose vitamins in storage.", COST, CLOSE])
    assert changes(ESSAY, new) == [("add", [], [3]), ("delete", [3], [])]


def misread(text, encoding="latin-1"):
    return text.encode().decode(encoding)


CURLY = f"A Café Garden\n\n{INTRO} “It’s worth it,” said Zoë. it’s a well-known fact… she’s right.\n\n{FOOD}"


@pytest.mark.parametrize(
    "other",
    [
        CURLY.translate(str.maketrans("“”’", '""\'')),
        CURLY.translate(str.maketrans("“”", "‘’")),
        CURLY.replace(" ", "\xa0"),
        CURLY.replace(". ", ".  ").replace(", ", " , "),
        CURLY.replace(". ", "."),
        CURLY.replace("\n\n", " "),
        CURLY.replace("patience", "pa-\ntience"),
        CURLY.replace("é", "e\u0301"),
        "\ufeff" + CURLY.replace(". ", ".\x0b\u200b") + "\n\x1a",
        textwrap.fill(CURLY, 23),
        misread(CURLY),
        misread(misread(CURLY.replace(". ", ".\xa0"))),
        misread(CURLY, "mac_roman"),
    ],
)
def test_white_space_quote_style_and_mojibake_are_no_revision(other):
    assert changes(CURLY, other) == changes(other, CURLY) == []


def test_wrapping_changes_no_revision_or_position(corpus):
    def summary(old, new):
        return [(each["old_index"], each["new_index"], each["position"]) for each in aligned(old, new)["revisions"]]

    def wrapped(text):
        return "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in text.split("\n\n"))

    for pair in corpus[:20]:
        assert summary(wrapped(pair["old"]), pair["new"].replace("\n\n", "\r\n")) == summary(pair["old"], pair["new"])


def test_a_break_that_wrapping_hides_is_taken_from_the_other_draft():
    def paragraphs_found(other):
        # Wrapped at 44, the first paragraph fills its last line.
        record = aligned(other, "\n".join(textwrap.fill(paragraph, 44) for paragraph in BODY))
        return [each["paragraph"] for each in record["new_sentences"]][:5]

    assert paragraphs_found(ESSAY) == [0, 0, 0, 1, 1]
    assert paragraphs_found(ESSAY.replace("\n\n", " ", 1)) == [0, 0, 0, 0, 0]


def test_low_overlap_warns_and_never_refuses():
    result = rev("align", stdin=[{"id": "ana", "old": INTRO, "new": COST}, {"id": "bo", "old": INTRO, "new": ESSAY}])
    rewritten, extended = result.records
    assert [revision["op"] for revision in rewritten["revisions"]] == ["delete"] * 3 + ["add"] * 2
    assert "ana: the drafts have little in common" in result.err and result.err.count("warning") == 1
    assert rewritten["provenance"]["align"]["warnings"] and "warnings" not in extended["provenance"]["align"]


def test_lines():
    record = aligned("One. Two\nthree dogs\n\nFour", "One. Two\nthree big dogs\n\nFour", lines=True)
    assert sentences(record, "new") == ["One. Two", "three big dogs", "Four"]
    assert record["unchanged"] == [[0, 0], [2, 2]]


def by_hand():
    """Both sentences of each draft as one, and called unrelated."""
    old, new = "Dogs bark. Cats sleep.", "Dogs bark. Cats sleep a lot."
    return {
        "id": "x",
        "old": old,
        "new": new,
        "old_sentences": [{"start": 0, "end": len(old), "paragraph": 0}],
        "new_sentences": [{"start": 0, "end": len(new), "paragraph": 0}],
        "unchanged": [],
        "revisions": [
            {"op": "delete", "old": old, "new": "", "old_index": [0], "new_index": [], "purpose": "claim"},
            {"op": "add", "old": "", "new": new, "old_index": [], "new_index": [0], "purpose": "claim"},
        ],
        "roles": {"proofreader": 1.0},
        "gold": {"revisions": [{"old_index": [0], "new_index": [0], "purpose": "precision"}]},
    }


def test_an_aligned_record_passes_through():
    assert rev("align", stdin=[by_hand()]).records == [by_hand()]


def test_redo_keeps_sentences_and_gold_and_clears_the_rest():
    (record,) = rev("align", "--redo", stdin=[by_hand()]).records
    assert [(each["op"], "purpose" in each) for each in record["revisions"]] == [("modify", False)]
    assert record["gold"] == by_hand()["gold"] and record["old_sentences"] == by_hand()["old_sentences"]
    assert "roles" not in record


def test_given_sentences_are_used():
    (record,) = revtools.align({key: value for key, value in by_hand().items() if key != "revisions"})
    assert sentences(record, "old") == ["Dogs bark. Cats sleep."]


def test_resplit_never_moves_gold_to_other_sentences():
    (record,) = revtools.align(by_hand(), resplit=True)
    assert record["unchanged"] == [[0, 0]]
    assert [revision["old_index"] for revision in gold_revisions(record)] == [[-1]]


@pytest.mark.parametrize("damage", [{"new": "Dogs bark."}, {"revisions": "?"}, {"old_sentences": [{"start": -1}]}])
def test_resplit_mends_a_broken_alignment(damage):
    (refused,) = revtools.align(by_hand() | damage)
    (mended,) = revtools.align(by_hand() | damage, resplit=True)
    assert refused["error"]["stage"] == "align" and mended["unchanged"] == [[0, 0]]


drafts_of_known_sentences = st.lists(st.sampled_from(ESSAY.replace(". ", ".|").split("|")) | awkward_text, max_size=8)


@given(drafts_of_known_sentences, drafts_of_known_sentences, st.sampled_from(["", " ", "\n"]), st.booleans())
def test_no_text_is_lost(old, new, between, lines):
    record = aligned(between.join(old), between.join(new), lines=lines)
    for column, side in enumerate(("old", "new")):
        own = sentences(record, side)
        pieces = [(pair[column], own[pair[column]]) for pair in record["unchanged"]]
        pieces += [(each[f"{side}_index"][0], each[side]) for each in record["revisions"] if each[f"{side}_index"]]
        assert "".join("".join(text for _, text in sorted(pieces)).split()) == "".join(record[side].split())


@given(awkward_text)
def test_identical_drafts_have_no_revisions(text):
    assert changes(text, text) == []


@given(st.lists(st.tuples(*[st.integers(0, 5), st.integers(1, 2)] * 2, st.integers(-1, 5)), max_size=7))
def test_the_chain_is_the_heaviest_there_is(rows):
    links = [Link(old, old + height, new, new + width) for old, height, new, width, _ in rows]
    weights = [row[-1] for row in rows]

    def fits(chain):
        return all(links[a].old_end <= links[b].old and links[a].new_end <= links[b].new for a, b in pairwise(chain))

    order = sorted(range(len(links)), key=links.__getitem__)
    every = (chain for size in range(len(links) + 1) for chain in combinations(order, size) if fits(chain))
    found = heaviest_chain(links, weights)
    assert fits(found) and sum(weights[n] for n in found) == max(sum(weights[n] for n in chain) for chain in every)


def long_draft(seed, count=1500):
    chance = random.Random(seed)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(300)]
    return [" ".join(chance.choices(words, k=15)) + "." for _ in range(count)]


def test_moves_are_found_in_a_long_reordered_and_edited_document():
    old = long_draft(0)
    order = random.Random(1).sample(range(len(old)), len(old))
    found = search(old, [f"Also {old[index]}" for index in order])
    assert set(found.changed) == {((index,), (place,)) for place, index in enumerate(order)}
    assert len(found.moved) > 0.9 * len(old)


@pytest.mark.parametrize(
    ("old", "new"),
    [(long_draft(0), long_draft(0)[::-1]), (["Cars are here."] * 1500, ["Cars are near."] * 1500)],
    ids=["reversed", "repeated"],
)
def test_the_links_to_score_grow_with_the_length_alone(old, new):
    drafts = Drafts(IndexedDraft(old, None), IndexedDraft([f"So {text}" for text in new], None))
    assert len(old) <= len(candidates(drafts)) < 10 * len(old)


def test_accuracy_on_argrewrite(argrewrite):
    """A guard against regressions: the bundled scorer has seen these essays, and says so."""
    (row,) = revtools.eval(revtools.align(argrewrite, redo=True))
    assert row["f1"] > 0.925 and row["trained_on"]


def test_the_training_script_beats_its_baselines_on_unseen_topics(corpus, tmp_path):
    (tmp_path / "corpus.jsonl").write_text(jsonl(corpus[:40]))
    script = [sys.executable, ROOT / "examples/training/alignment.py", tmp_path / "corpus.jsonl"]
    rows = run([*script, "--evaluate"], env={"OMP_NUM_THREADS": "1"}).records
    scores = {row["method"]: row["f1"] for row in rows if row["sentences"] == "gold"}
    assert {row["apart"] for row in rows} == {"topics"}
    assert scores["learned"] > scores["shared words, no learning"] > scores["difflib"]
    run([*script, "--save", tmp_path / "model"], env={"OMP_NUM_THREADS": "1"})
    assert json.loads((tmp_path / "model/card.json").read_text())["data"] == {
        "corpus": {"pairs": 40, "labels": "model"}
    }
