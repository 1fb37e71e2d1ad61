"""The sections that show how the stages' time and memory grow with their input."""

from collections.abc import Iterator

from measuring import REV, cold, piped, timed
from workloads import Workloads, long_document, short_pairs

import revtools
from revtools.models.encoder import bundled_encoder
from revtools.records import Row

FILTERS = ("align", "label", "context", "predict", "roles")


def commands(given: Workloads) -> Iterator[Row]:
    """Each command alone, the pipe and the Python functions, on one essay and on a class."""
    table: dict[str, Row] = {}
    revtools.show(revtools.check(given.raw[-1:]))  # Opens the models, for the rows that are called warm.
    for size, count, repeats in (("1 pair", 1, 3), (f"{given.size(30)} pairs", given.size(30), 1)):
        folder, pairs = given.folder / size, given.raw[:count]
        for side in ("old", "new"):
            (folder / side).mkdir(parents=True)
            for pair in pairs:
                (folder / side / f"{pair['writer']}.txt").write_text(pair[side])
        raw = source = given.file("raw.jsonl", pairs)
        usages = {}
        for name in FILTERS:
            usages[f"rev {name}"] = cold([REV, name, source], repeats, folder / name)
            source = folder / name
        for name, *more in (["stats"], ["show"], ["export", "-o", folder / "table.xlsx"]):
            usages[f"rev {name}"] = cold([REV, name, source, *more], repeats)
        check = [REV, "check", folder / "old", folder / "new", "--html", folder / "out"]
        usages["rev check --html, from folders"] = cold(check)
        pipe = piped([[REV, "align", raw], *([REV, name] for name in (*FILTERS[1:], "stats"))])
        usages["the pipe"] = max(pipe, key=lambda each: each.peak_mb)
        for name, usage in usages.items():
            table.setdefault(name, {}).update({f"{size} (s)": usage.seconds, "peak MB": usage.peak_mb})
        records = pairs
        for name in (*FILTERS, "check"):
            bundled_encoder("cpu").forget()
            taken, records = (pairs if name == "check" else records), []
            seconds = timed(lambda: records.extend(getattr(revtools, name)(taken)))  # noqa: B023
            table.setdefault(f"revtools.{name}, warm", {})[f"{size} (s)"] = seconds
    return ({"table": "One essay and a class", "work": name, **row} for name, row in table.items())


def documents(given: Workloads) -> Iterator[Row]:
    lengths = (given.size(10_000), 10 * given.size(10_000))
    for change in ("a fifth changed", "rewritten", "reordered", "one sentence"):
        files = [given.file(f"{words}.jsonl", [long_document(given.gold, words, change)]) for words in lengths]
        for name in ("align", "check"):
            small, large = (cold([REV, name, file]) for file in files)
            yield {
                "table": "A long document",
                "work": f"rev {name}, {change}",
                f"{lengths[0]:,} words (s)": small.seconds,
                f"{lengths[1]:,} words (s)": large.seconds,
                "peak MB": large.peak_mb,
                "growth": f"{large.seconds / small.seconds:.1f}",
            }


def memory(given: Workloads) -> Iterator[Row]:
    """The pairs are short, since what a filter might keep grows with their number, and full ones would take hours."""
    counts, runs = (given.size(1000), 10 * given.size(1000)), []
    for count in counts:
        raw, done = given.file("many.jsonl", short_pairs(given.gold, count)), given.folder / "done.jsonl"
        pipe = piped([[REV, "align", raw], *([REV, name] for name in FILTERS[1:])], done)
        runs.append([*pipe, cold([REV, "stats", done]), cold([REV, "export", done])])
    for name, small, large in zip((*FILTERS, "stats", "export"), *runs, strict=True):
        yield {
            "table": "A corpus",
            "work": f"rev {name}",
            "CPU ms a pair": f"{1000 * large.cpu_seconds / counts[1]:.1f}",
            f"peak MB at {counts[0]:,}": small.peak_mb,
            f"peak MB at {counts[1]:,}": large.peak_mb,
        }
