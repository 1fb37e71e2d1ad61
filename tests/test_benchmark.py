"""The benchmark's inputs, and how it resumes."""

import sys

import pytest
from support import ROOT, jsonl, run

import revtools
from revtools.records import sentences
from revtools.schema import validate

BENCHMARKS = ROOT / "examples" / "benchmarks"


@pytest.fixture
def workloads(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return __import__("workloads")


def test_short_pairs_all_differ_and_have_a_revision_or_two(workloads, corpus):
    records = list(revtools.align(workloads.short_pairs(corpus, 50)))
    assert len({record["new"] for record in records}) == 50
    assert all(1 <= len(record["revisions"]) <= 2 for record in records)


def test_varied_records_differ_and_still_fit_their_offsets(workloads, corpus):
    records = list(workloads.varied(corpus[:2], 6))
    assert len({record["new"] for record in records}) == 6
    for record in records:
        validate(record)
        texts = sentences(record, "new")
        assert all(each["new"] == " ".join(texts[n] for n in each["new_index"]) for each in record["revisions"])


def test_resuming_runs_only_the_sections_that_have_no_rows(corpus, tmp_path):
    (gold := tmp_path / "gold.jsonl").write_text(jsonl(corpus[:9]))
    (tmp_path / "01-essay.jsonl").write_text(jsonl([{"table": "Against baselines", "work": "from before"}]))
    options = ["-o", tmp_path, "--only", "essay", "--only", "sefora", "--resume"]
    result = run([sys.executable, BENCHMARKS / "bench.py", gold, *options])
    assert "from before" in result.out and "essay:" not in result.err and "sefora: left out" in result.err
