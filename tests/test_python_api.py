"""Typed records, DataFrames, tables by name, and reports in a notebook."""

import csv
import html
import io
import json
import pickle
import re
import sys
from typing import get_args, get_type_hints

import pandas as pd
import pytest
from histories import pair
from support import ROOT, run

import revtools
from revtools import labels, schema, streams
from revtools.records import REVISION_CHOICES

RECORDS = [pair("a", ["+claim_mid", "grammar_beg"], writer=7, grade=9), pair("b", ["-evidence_end"])]

PROGRAM = (
    """
import revtools

records = list(revtools.roles(revtools.label(revtools.align([{"old": "A.", "new": "B."}], lines=True))))
revtools.write_records(records, "out.jsonl")
revtools.eval(records, baseline=records)["purpose"][0]["macro_f1"]
revtools.export(revtools.import_("predictions", records), "out.csv")
print(revtools.show(records).upper(), revtools.stats(records[0]).names)
for record in revtools.check(revtools.read_drafts(["a.txt", "b.txt"])):
    revision: revtools.Revision = record["revisions"][0]
    print(revision["purpose"].upper(), revision["probability"]["purpose"] + 1)
    record["revisons"]  # wrong
    revision["purpsoe"]  # wrong
    record["gold"]["revisions"][0]["qualty"]  # wrong
    print(revision["op"] == "added")  # wrong
next(revtools.read_records("in.jsonl"))["writter"]  # wrong
revtools.train(records, folds=2)[0]["role"]  # wrong
revtools.align(records, line=True)  # wrong
"""
    + f"from revtools import {', '.join(revtools.__all__)}\n"
)


def test_a_misspelt_field_fails_a_type_check(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    # Other packages are skipped, as reading them takes most of mypy's time.
    settings = "[mypy]\nstrict = True\nno_site_packages = True\nfollow_imports = silent\nignore_missing_imports = True"
    (tmp_path / "mypy.ini").write_text(settings)
    result = run(
        [sys.executable, "-m", "mypy", "program.py"], cwd=tmp_path, env={"MYPYPATH": str(ROOT / "src")}, code=1
    )
    wrong = [number for number, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")]
    assert list(map(int, re.findall(r"program.py:(\d+): error", result.out))) == wrong, result.out


def test_the_types_hold_every_label():
    record, revision = get_type_hints(revtools.Record), get_type_hints(revtools.Revision)
    uptake = get_type_hints(get_args(record["uptake"])[0])
    for field in REVISION_CHOICES.keys() - {"moved", "body"}:
        assert get_args(revision[field]) == REVISION_CHOICES[field], field
    assert (get_args(uptake["status"]), get_args(uptake["addressed"])) == (labels.UPTAKE, labels.ADDRESSED)
    assert get_args(record["revtools_format"]) == (schema.FORMAT,)


@pytest.mark.parametrize("per", ["revision", "pair"])
def test_a_frame_has_the_rows_and_columns_of_an_export(per):
    records, text = [*RECORDS, {"id": "c", "old": "Not aligned.", "new": "No."}], io.StringIO()
    revtools.export(records, text, per=per, format="csv")
    exported, frame = (
        list(csv.DictReader(io.StringIO(text.getvalue().lstrip("\ufeff")))),
        revtools.to_frame(records, per=per),
    )
    assert list(frame.columns) == list(exported[0]) and list(frame["id"]) == [row["id"] for row in exported]
    assert "not aligned" in frame["error"].iloc[-1] and frame["grade"].iloc[0] == 9


def test_a_frame_keeps_text_as_it_is_and_takes_where():
    (record,) = revtools.align({"old": "One. Two.", "new": "One. Two.\n\n=1+1 is a formula."})
    (row,) = revtools.to_frame(record).to_dict("records")
    assert (row["new"], row["old_index"], row["new_index"]) == ("=1+1 is a formula.", [], [2])
    assert list(revtools.to_frame(RECORDS, where="op=add")["purpose"]) == ["claim"]
    assert list(revtools.to_frame([]).columns) == ["id", "op", "old", "new"]


def test_functions_take_a_frame(tmp_path):
    assert revtools.stats(pd.DataFrame(RECORDS), by="writer") == revtools.stats(RECORDS, by="writer")
    columns = {"id": ["a", "b"], "writer": pd.array([7, None], "Int64"), "old": ["One."] * 2, "new": ["Two.", None]}
    frame = pd.DataFrame(columns | {"due": pd.to_datetime(["2020-01-02", None])}).set_index("id")
    revtools.write_records(revtools.align(frame), tmp_path / "out.jsonl")
    good, bad = revtools.read_records(tmp_path / "out.jsonl")
    assert (good["id"], good["writer"], good["due"][:10]) == ("a", 7, "2020-01-02") and good["revisions"]
    assert "`new` is missing" in bad["error"]["message"]
    with pytest.raises(revtools.UsageError, match="two columns `old`"):
        revtools.stats(pd.DataFrame([["a", "b"]], columns=["old", "old"]))


def test_a_frame_of_edits_imports_like_a_table():
    frame = pd.DataFrame({"old": ['Café, "one".', None], "new": ["Two.", "New."], "intent": ["clarity", "claim"]})
    records = list(revtools.import_("table", frame, tags="intent"))
    shown = revtools.to_frame(records)
    assert list(zip(shown["op"], shown["tags_intent"], strict=True)) == [("modify", "clarity"), ("add", "claim")]
    assert records[0]["old"] == frame["old"][0]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"old": ["One.", None], "new": ["Two.", None], "writer": "ana"}, "the DataFrame, row 3: both `old` and `new`"),
        ({"before": ["One."], "new": ["Two."]}, "the DataFrame: no row names the columns"),
        ({"old": [], "new": []}, "the DataFrame has no rows"),
    ],
)
def test_an_error_in_a_frame_of_edits_names_the_frame(columns, message):
    with pytest.raises(revtools.RevtoolsError, match=f"^{message}"):
        list(revtools.import_("table", pd.DataFrame(columns)))


def test_tables_come_by_name_and_are_still_a_list():
    tables = revtools.stats(RECORDS)
    assert tables["purpose"] == [row for row in tables if row["table"] == "purpose"] and "purpose" in tables
    assert tables[0]["table"] == tables.names[0] == "overview" and tables[0] in tables
    assert list(revtools.to_frame(tables["purpose"])["purpose"]) == ["grammar", "claim", "evidence"]
    assert json.loads(json.dumps(tables)) == pickle.loads(pickle.dumps(tables)) == tables
    with pytest.raises(KeyError, match="Choose from: overview"):
        tables["purposes"]


def test_a_report_displays_in_a_notebook_and_its_text_stays_text():
    records = list(revtools.align({"old": "One.", "new": 'One. Then <img src=x> "came".'}))
    for report in (revtools.show(records, color=True), revtools.show(records, html=True)):
        shown = report._repr_html_()
        assert isinstance(report, str) and "<img" not in shown and "\x1b" not in shown and "came" in shown
    assert html.unescape(re.search(r'srcdoc="([^"]*)"', shown)[1]).endswith(report.partition("<head>")[2])


def test_only_to_frame_needs_pandas():
    script = """
import sys
sys.modules["pandas"] = None
import revtools
records = list(revtools.align({"old": "One.", "new": "Two."}))
print(revtools.stats(records).names[0], bool(revtools.show(records)))
try:
    revtools.to_frame(records)
except revtools.RevtoolsError as error:
    print(error)
"""
    assert (
        run([sys.executable, "-c", script]).out == "overview True\n`to_frame` needs pandas. Run `pip install pandas`.\n"
    )


def test_the_reference_is_current_and_its_example_runs():
    page = (ROOT / "docs" / "python.md").read_text()
    assert run([sys.executable, "examples/docs/api.py"]).out == page, "run `make docs`"
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert list(names["revisions"]["op"]) == ["add"] and list(names["purposes"]["n"]) == [1]


@pytest.mark.parametrize("use", [revtools.show, lambda records: revtools.export(records, io.StringIO())])
def test_screened_records_are_validated_again_only_if_changed(use, monkeypatch):
    seen = []
    monkeypatch.setattr(streams, "validate", seen.append)
    first, *others = streams.screened("show", RECORDS)
    use([first | {"writer": "new"}, *others])
    assert others and seen == [*RECORDS, first | {"writer": "new"}]
