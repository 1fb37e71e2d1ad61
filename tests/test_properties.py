"""Seeded property tests: odd drafts and malformed records, through every stage."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import revtools
from revtools.readers import jsonl
from revtools.records import sentences
from revtools.schema import validate

PIECES = [
    "Dogs help people.",
    "For example, 3 of 4 do.",
    "This shows why.",
    "\n",
    "\n\n",
    " ",
    '"',
    "(",
    "Â\xa0",
    "’",
    "=1+1",
]
drafts = st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=14).map("".join)
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 40)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@given(drafts, drafts)
def test_any_drafts_go_through_whole(old, new):
    [record] = revtools.check({"old": old, "new": new})
    assert "error" not in record
    validate(record)
    for side, text in (("old", old), ("new", new)):
        assert "".join("".join(sentences(record, side)).split()) == "".join(text.split())
    for revision in record["revisions"]:
        assert ("context" in revision) == (revision["type"] == "content")
        assert ("quality" in revision) == (revision["purpose"] in ("evidence", "reasoning"))
    assert sum(record.get("roles", {"none": 1}).values()) == pytest.approx(1)
    [(_, again)] = jsonl.numbered(io.BufferedReader(io.BytesIO(jsonl.dumps(record).encode())))
    assert again == record
    assert "\x1b" not in revtools.show([record])
    assert list(revtools.stats([record]))


@pytest.fixture(scope="module")
def complete(corpus, reading_once):
    return json.dumps(next(revtools.check(corpus)))


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node[:3]) if isinstance(node, list) else ():
        yield node, key
        yield from places(child)


@settings(max_examples=400)
@given(st.data())
def test_a_malformed_record_is_refused_or_handled(complete, tmp_path_factory, data):
    record = json.loads(complete)
    options = list(places(record))
    node, key = options[data.draw(st.integers(0, 10**6)) % len(options)]
    if data.draw(st.booleans()):
        del node[key]
    else:
        node[key] = data.draw(values)
    for stage in (revtools.align, revtools.label, revtools.context, revtools.predict, revtools.roles):
        [result] = stage([record])
        assert (result.get("old"), result.get("new")) == (record.get("old"), record.get("new"))
        jsonl.dumps(result)
    assert revtools.show([record])
    for summary in (revtools.stats, revtools.eval):
        try:
            jsonl.dumps(list(summary([record])))
        except revtools.RevtoolsError as error:
            assert str(error)


@given(st.lists(st.binary(max_size=20) | values.map(lambda value: json.dumps(value).encode()), max_size=6))
def test_every_line_of_any_bytes_becomes_one_record(lines):
    data = b"\n".join(lines)
    read = list(jsonl.numbered(io.BufferedReader(io.BytesIO(data))))
    assert [number for number, _ in read] == [n for n, line in enumerate(data.split(b"\n"), 1) if line.strip()]
    for _, parsed in read:
        jsonl.dumps(parsed if isinstance(parsed, dict) else parsed.as_record("here", "read")).encode()
