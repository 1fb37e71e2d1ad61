import json

import pytest
from support import rev

import revtools
from revtools.corpora.sefora import read_sefora, sefora_drafts
from revtools.schema import validate

TOPIC = "Batch_1/Course_1/Class_2/Essay_3"


def save(folder, stage, paragraphs, grades, comment="N/A", writer="ID0029"):
    file = folder / TOPIC / stage / f"Batch_1_{stage}_{writer}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    found = [{"body": body, "annotations": marks} for body, *marks in paragraphs]
    file.write_text(json.dumps({"paragraphs": found, "annotations": [{"grades": grades, "comment": comment}]}))
    return file


def mark(kind, left, text, right, comment):
    return {"type": kind, "context_left": left, "text": text, "context_right": right, "comment": comment}


def test_stages_pair_in_order_with_the_earlier_drafts_comments(tmp_path):
    marks = [
        mark("highlight", "bees. The ", "bees ", "left", "Which?"),
        mark("note", "I kept", "", " bees.", "When?"),
        mark("highlight", "", "I kept", " bees", ""),
        mark("strikeout", "bees ", "left", ".", ""),
    ]
    save(tmp_path, "Initial", [["A title "], ["I kept bees. The bees left.", *marks]], {"A": 30, "B": 40}, "Go on.")
    save(tmp_path, "Revision", [["A title "], ["I kept bees. The wild bees left."]], {"A": 40, "TOTAL": 85})
    save(tmp_path, "Final", [["A title "], ["I once kept bees. The wild bees left."]], {"A": "N/A", "B": 40})
    save(tmp_path, "Initial", [["Alone."]], {}, writer="ID0030")
    first, second = rev("import", "sefora", tmp_path).records
    assert [first["id"], second["id"]] == [f"ID0029:{TOPIC}:Initial-Revision", f"ID0029:{TOPIC}:Revision-Final"]
    assert first["old"] == "A title \n\nI kept bees. The bees left."
    assert first["given"]["comments"] == [
        {"text": "Which?", "start": 27, "end": 31},
        {"text": "When?", "start": 12, "end": 16},
        {"text": "(struck out)", "start": 32, "end": 36},
        {"text": "Go on."},
    ]
    assert (first["old_score"], first["new_score"], first["score_range"]) == (70, 85, [0, 100])
    assert "new_score" not in second and "given" not in second
    assert [revision["op"] for revision in second["revisions"]] == ["modify"]
    assert len(sefora_drafts(tmp_path)) == 4


def test_what_was_typed_onto_the_page_is_no_part_of_a_draft(tmp_path):
    inside = mark("note", "are not a ", "", "and so what? Say", "and so what? Say more.")
    first = [
        ["title?", mark("note", "", "", "title?", "title?")],
        ["Bees are not a and so what? Say pest.", inside],
        ["The hive left.", mark("note", "", "", "The hive left.", "The")],
        ["So did I.", mark("highlight", "", "So", " did", "So did")],
        ["Be speciﬁc here.", mark("note", "", "", "speciﬁc here.", "Be specific here.")],
        ["Commented [1]: add a picture."],
    ]
    save(tmp_path, "Initial", first, {})
    [draft] = sefora_drafts(tmp_path)
    assert draft.text == "Bees are not a pest.\n\nThe hive left.\n\nSo did I."
    assert [(each["text"], draft.text[each.get("start", 0) : each.get("end", 0)]) for each in draft.comments] == [
        ("title?", ""),
        ("and so what? Say more.", "a"),
        ("The", "The"),
        ("So did", "So"),
        ("Be specific here.", ""),
    ]


def test_a_broken_file_is_named(tmp_path):
    save(tmp_path, "Final", [], {}).write_text("{")
    with pytest.raises(revtools.RevtoolsError, match=r"ID0029\.json is not laid out"):
        list(revtools.import_("sefora", tmp_path))


def test_the_corpus_counts(data):
    records = list(read_sefora(data / "sefora"))
    assert (len(sefora_drafts(data / "sefora")), len({record["id"] for record in records})) == (418, 111)
    for record in records:
        validate(record)
