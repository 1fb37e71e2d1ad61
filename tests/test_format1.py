"""Records and models stored in format 1 open, whole, in every release. Never remake these fixtures."""

import json

import pytest
from support import ROOT, rev

import revtools

FOLDER = ROOT / "tests" / "fixtures" / "format1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
STORED = [json.loads(line) for line in (FOLDER / "records.jsonl").read_text().splitlines()]


def test_records_open_whole():
    assert rev("align", FOLDER / "records.jsonl").records == STORED
    report = rev("show", FOLDER / "records.jsonl").out
    assert all(record["id"] in report for record in STORED)
    scores = revtools.eval(STORED, skip_errors=True)
    assert next(row["n"] for row in scores if row["table"] == "purpose") == sum(
        len(each["revisions"]) for each in STORED[:2]
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_a_model_gives_what_it_gave(name):
    if name == "roles":
        found = [share for each in revtools.roles(STORED[:2], model=FOLDER / name) for share in each["roles"].values()]
    else:
        stage, field = (revtools.label, "purpose") if name == "purpose" else (revtools.predict, "successful")
        records = stage(STORED[:2], model=FOLDER / name, device="cpu")
        found = [revision["probability"].get(field) for each in records for revision in each["revisions"]]
    # Other processors round the encoder's 8-bit activations a little differently.
    assert found == pytest.approx(EXPECTED[name], abs=0.05)
