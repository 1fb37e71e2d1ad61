"""The whole pipe on Dask, with the output of the plain pipe. Every worker needs revtools installed.

python on_dask.py pairs.jsonl checked.jsonl
python on_dask.py pairs.jsonl checked.jsonl --scheduler tcp://scheduler:8786
"""

import argparse
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from dask.distributed import Client

import revtools
from revtools.records import Record


def check(batch: list[Record]) -> list[Record]:
    return list(revtools.check(batch))


def checked(client: Client, records: Iterable[Record], size: int) -> Iterator[Record]:
    """In input order, and with only a few batches in memory: workers need no shared disk."""
    remaining, pending = iter(records), deque()
    while batch := list(islice(remaining, size)):
        pending.append(client.submit(check, batch, pure=False))
        if len(pending) > 2 * sum(client.nthreads().values()):
            yield from pending.popleft().result()
    for future in pending:
        yield from future.result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs")
    parser.add_argument("output")
    parser.add_argument("--scheduler", help="a cluster's address; without one, a cluster on this machine")
    parser.add_argument("--batch", type=int, default=100, help="pairs a task")
    options = parser.parse_args()
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with Client(options.scheduler, **({} if options.scheduler else local)) as client:
        revtools.write_records(checked(client, revtools.read_records(options.pairs), options.batch), options.output)
    if failures := sum("error" in record for record in revtools.read_records(options.output)):
        raise SystemExit(f"{failures} records in {options.output} have an error. `rev show` lists them.")
