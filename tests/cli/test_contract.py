"""The rules for streams, over every filter."""

import json
import os
import pty
import select
import signal
import subprocess
import sys
import time

import pytest
from support import BIN, ENV, ESSAYS, jsonl, rev, run, shell

import revtools
from revtools import limits

FILTERS = {
    "align": ["align"],
    "label": ["label"],
    "context": ["context"],
    "predict": ["predict"],
    "roles": ["roles"],
    "check": ["check", "--jsonl"],
}
SUMMARIES = [["stats"], ["eval"], ["train", "--folds", "2"], ["roles", "validate"]]
HEAVY = {"torch", "transformers", "sklearn", "gensim", "openai", "scipy"}
every_filter = pytest.mark.parametrize("name", FILTERS)


@pytest.fixture(scope="module")
def raw():
    return [
        {
            "id": name,
            "old": (ESSAYS / name / "draft1.txt").read_text(),
            "new": (ESSAYS / name / "draft2.txt").read_text(),
        }
        for name in ("zoos", "gardens-new", "transit")
    ]


@pytest.fixture(scope="module")
def inputs(raw):
    """What each filter takes."""
    labelled = list(revtools.label(revtools.align(raw)))
    return {name: raw if name in ("align", "check") else labelled for name in FILTERS}


def start(name, *arguments, **streams):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([BIN / "rev", *FILTERS[name], *arguments], env=ENV, **pipes | streams)


def answer(process, record):
    process.stdin.write(jsonl([record]).encode())
    process.stdin.flush()
    assert select.select([process.stdout], [], [], 120)[0], "the record was held back"
    return json.loads(process.stdout.readline())


@every_filter
def test_a_bad_line_costs_that_record_only_and_is_named(name, inputs, tmp_path):
    first, second, _ = inputs[name]
    earlier = {"id": "earlier", "error": {"stage": "align", "message": "it failed before"}}
    bad = [
        b"{not json",
        b"[1, 2]",
        b'{"old": "caf\xe9", "new": ""}',
        b'{"old": "a", "new": "b", "old_score": NaN}',
        b'{"old": "\\ud800", "new": ""}',
        b'{"deep": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
        b'{"id": "half\\u001b[2J", "old": "Only one draft."}',
        b'{"old": 3, "new": "b"}',
        b'{"old": "a", "new": "b", "revtools_format": 2}',
        json.dumps({"old": "a" * (limits.DRAFT_CHARACTERS + 1), "new": ""}).encode(),
    ]
    file = tmp_path / "in.jsonl"
    file.write_bytes(b"\n".join([json.dumps(first).encode(), *bad, b"", jsonl([earlier, second]).encode()]))
    result = rev(*FILTERS[name], file, code=1)
    good, *failed, passed_on, last = result.records
    assert (good["id"], last["id"], passed_on) == (first["id"], second["id"], earlier)
    assert "error" not in good and "error" not in last
    assert len(failed) == len(bad)
    for line, record in enumerate(failed, 2):
        assert set(record["error"]) == {"stage", "message"}
        assert f"in.jsonl, line {line}: " in result.err and record["error"]["message"] in result.err
    assert failed[0]["input"] == "{not json"
    assert "Upgrade revtools" in failed[8]["error"]["message"]
    assert "half" in result.err and "\x1b" not in result.err and "it failed before" not in result.err


@every_filter
def test_output_is_the_same_alone_in_company_and_in_python(name, inputs, tmp_path):
    records = json.loads(json.dumps(inputs[name]))
    for record in records:
        record |= {"mine": {"a": [1, None]}, "provenance": {**record.get("provenance", {}), "my-tool": 7}}
        for part in (*record.get("revisions", ()), *record.get("new_sentences", ())):
            part["note"] = "kept"
    file = tmp_path / "records.jsonl"
    file.write_text(jsonl(records))
    assert rev(*FILTERS[name], file, "-o", file).out == ""
    together = list(revtools.read_records(file))
    assert [path.name for path in tmp_path.iterdir()] == ["records.jsonl"]

    before = json.dumps(records)
    assert list(getattr(revtools, name)(records)) == together
    assert json.dumps(records) == before
    assert list(getattr(revtools, name)(together)) == together
    for given, record in zip(records, together, strict=True):
        assert (record["mine"], record["provenance"]["my-tool"]) == ({"a": [1, None]}, 7)
        assert record["provenance"]["roles" if name == "check" else name]["version"] == revtools.__version__
        if "revisions" in given:
            assert all(part["note"] == "kept" for part in record["revisions"] + record["new_sentences"])

    with start(name) as process:
        # Each answer comes while the producer is idle, and the last record is now the first.
        assert [answer(process, record) for record in records[::-1]] == together[::-1]
        process.stdout.close()
        process.stdin.write(jsonl(records[:1]).encode())
        process.stdin.close()
        assert process.wait(120) == 0
        assert [line for line in process.stderr.read().decode().splitlines() if "device" not in line] == []


@every_filter
def test_waiting_on_a_terminal_is_a_wrong_call(name):
    keyboard, terminal = pty.openpty()
    with start(name, stdin=terminal) as process:
        assert process.wait(120) == 2
        assert b"terminal" in process.stderr.read()
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("name", ["label", "context", "predict", "roles"])
def test_a_missing_stage_is_named(name, raw):
    stage = getattr(revtools, name)
    assert "`rev align`" in next(stage(raw))["error"]["message"]
    if name in ("predict", "roles"):
        assert "`rev label`" in next(stage(revtools.align(raw)))["error"]["message"]


@pytest.mark.parametrize("command", SUMMARIES, ids=" ".join)
def test_a_summary_stops_on_a_bad_record(command, inputs):
    result = rev(*command, stdin=jsonl(inputs["label"]) + "{broken\n", code=1)
    assert result.out == "" and "line 4" in result.err and "--skip-errors" in result.err


def test_skip_errors_leaves_bad_records_out(inputs):
    text = jsonl(inputs["label"])
    result = rev("stats", "--skip-errors", stdin=text + "{broken\n")
    assert result.records == rev("stats", stdin=text).records and "left out 1" in result.err


@pytest.mark.parametrize(
    "call", [["label", "absent.jsonl"], ["predict", "--scheme", "best"], ["context", "--kind", "claim-cot"], ["lable"]]
)
def test_a_wrong_call_exits_2(call):
    result = rev(*call, code=2)
    assert result.out == "" and call[-1] in result.err


def test_a_stage_clears_what_was_derived_from_it(raw):
    [done] = revtools.check(raw[:1])
    assert any("quality" in revision for revision in done["revisions"])
    [relabelled], [recontexted], [realigned] = (
        revtools.label(done),
        revtools.context(done, kinds=["short"]),
        revtools.align(done, redo=True),
    )
    assert set(relabelled["provenance"]) == {"align", "label", "context"} and "roles" not in relabelled
    assert set(recontexted["provenance"]) == {"align", "label", "context", "roles"}
    for revision in relabelled["revisions"] + recontexted["revisions"]:
        assert not {"quality", "rer", "serves"} & set(revision) and set(revision["probability"]) == {"purpose"}
    assert {kind for revision in recontexted["revisions"] for kind in revision.get("context", ())} == {"short"}
    assert realigned == next(revtools.align(raw))


def test_a_line_past_the_limit_is_refused_under_a_memory_cap(raw):
    huge = f"head -c {8 * limits.LINE_BYTES} /dev/zero"
    result = shell(f"ulimit -d 400000; ({huge}; echo; cat) | OMP_NUM_THREADS=1 rev align", stdin=raw[:1], code=1)
    refused, aligned = result.records
    assert "64 MiB" in refused["error"]["message"] and aligned["revisions"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_run_leaves_the_earlier_file(number, raw, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier\n")
    # Under `nohup`, the command would inherit an ignored SIGHUP.
    with start("align", "-o", output, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as process:
        process.stdin.write(jsonl(raw).encode())
        process.stdin.flush()
        deadline = time.monotonic() + 120
        while not any(path.stat().st_size for path in tmp_path.glob(".*.partial")):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(120) != 0 and b"Traceback" not in process.stderr.read()
    assert output.read_text() == "earlier\n"
    assert len(list(tmp_path.iterdir())) == (2 if number == signal.SIGKILL else 1)


@pytest.mark.parametrize("rest", ["rev align | rev align -o out.jsonl", "rev stats --skip-errors -o out.jsonl"])
def test_a_pipe_that_fails_part_way_leaves_the_earlier_file(rest, raw, tmp_path):
    (tmp_path / "out.jsonl").write_text(earlier := jsonl(revtools.align(raw)))
    (tmp_path / "later.jsonl").touch()
    # The second file is gone by the time that the first command comes to it.
    first = "{ head -2 out.jsonl; printf '%200000s\\n'; rm later.jsonl; } | rev align - later.jsonl"
    result = shell(f"set +o pipefail; {first} | {rest}", cwd=tmp_path, code=1)
    assert "stopped part-way" in result.err and (tmp_path / "out.jsonl").read_text() == earlier


def test_a_pipe_that_breaks_off_within_a_line_leaves_the_earlier_file(raw, tmp_path):
    (output := tmp_path / "out.jsonl").write_text(earlier := jsonl(revtools.align(raw)))
    assert "left as it was" in rev("align", "-o", output, stdin=earlier[:-100], code=1).err
    assert output.read_text() == earlier


def test_a_full_disk_leaves_the_earlier_file(raw, tmp_path):
    (tmp_path / "out.jsonl").write_text("earlier\n")
    assert "Free some space" in shell("ulimit -f 2; rev align -o out.jsonl", stdin=raw, cwd=tmp_path, code=1).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier\n"]
    assert "Free some space" in shell("rev align > /dev/full", stdin=raw, code=1).err


@pytest.mark.parametrize("command", ["--help", "align", "check"])
def test_quick_commands_load_nothing_heavy(command):
    drafts = sorted((ESSAYS / "zoos").iterdir()) * (command != "--help")
    imports = run([sys.executable, "-X", "importtime", "-m", "revtools", command, *drafts]).err
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in loaded and not loaded & HEAVY


def test_rev_hands_lines_over_to_the_system_reverser(tmp_path):
    if not os.access("/usr/bin/rev", os.X_OK):
        pytest.skip("the system has no rev")
    (tmp_path / "lines").write_text("drawer\n")
    assert shell("echo a/b/cd | rev | cut -d/ -f1 | rev; rev lines", cwd=tmp_path).out == "cd\nreward\n"
    (tmp_path / "align").write_text("a file that shares a command's name\n")
    assert rev("align", "lines", "lines", cwd=tmp_path).records[0]["unchanged"] == [[0, 0]]


@pytest.mark.parametrize(("typed", "offered"), [("al", "align"), ("roles fit --sa", "--save")])
def test_the_shell_gets_completions_without_a_terminal(typed, offered):
    asking = {"_REV_COMPLETE": "complete_bash", "COMP_WORDS": f"rev {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert rev(env=asking).out.split() == [offered]


def test_a_closed_stream_costs_no_data(inputs, tmp_path):
    script = "cat > in; rev label in 2>&-; rev label in -o out >&-; cat out"
    assert shell(script, stdin=inputs["label"][1:2], cwd=tmp_path).records == inputs["label"][1:2] * 2


def test_a_bad_record_is_named_by_an_id_of_zero():
    assert "line 1: 0: `old` is missing" in rev("align", stdin=[{"id": 0}], code=1).err
    assert "record 1 (0): `old` is missing" in rev("stats", stdin=[{"id": 0}], code=1).err


@pytest.mark.parametrize("path", ["pairs.jsonl", ESSAYS])
@pytest.mark.parametrize("name", ["align", "label", "stats"])
def test_a_function_that_is_given_a_path_names_the_reader(name, path):
    with pytest.raises(revtools.UsageError, match="read_records"):
        list(getattr(revtools, name)(path))


@pytest.mark.parametrize("name", ["predict", "roles"])
def test_gold_of_another_kind_does_not_stand_in_for_purposes(name, raw):
    [record], stage = revtools.align(raw[:1]), getattr(revtools, name)
    source = {"alignment": "human", "annotators": ["ana", "ben"]}
    assert "`rev label`" in next(stage(record | {"gold": {"source": source}}))["error"]["message"]
    [unlabelled] = stage(record | {"gold": {"source": source | {"purpose": "human"}}})
    assert unlabelled["revisions"] == record["revisions"] and "error" not in unlabelled


def test_a_numeric_column_with_a_blank_is_taken_as_pandas_gives_it():
    pairs = [{"writer": writer, "old_score": writer, "old": "A.", "new": "B."} for writer in (7.0, float("nan"))]
    first, second = revtools.align(pairs)
    assert (repr(first["writer"]), second["writer"], second["old_score"]) == ("7", None, None)
    assert first["revisions"] and second["revisions"]
