import shutil
import sys

import pytest
from support import jsonl, run, shell


@pytest.fixture(scope="module")
def plain(corpus, tmp_path_factory):
    pairs = tmp_path_factory.mktemp("scale") / "pairs.jsonl"
    shortest = sorted(corpus, key=lambda record: len(record["new"]))[:4]
    pairs.write_text(jsonl({"old": record["old"], "new": record["new"]} for record in shortest))
    return pairs, shell(f"rev align {pairs} | rev label | rev context | rev predict | rev roles").data


def test_gnu_parallel_gives_the_pipes_output(plain):
    if not shutil.which("parallel"):
        pytest.skip("GNU parallel is not installed")
    pairs, expected = plain
    block = pairs.stat().st_size * 2 // 3  # So that there are two jobs.
    assert run(["bash", "examples/scale/parallel.sh", pairs, "--block", block]).data == expected


def test_dask_gives_the_pipes_output(plain, tmp_path):
    pairs, expected = plain
    run([sys.executable, "examples/scale/on_dask.py", pairs, tmp_path / "out.jsonl", "--batch", "1"])
    assert (tmp_path / "out.jsonl").read_bytes() == expected
