"""The section that times what is done around the stages, on stored records, so that the judge's time hides none."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from measuring import REV, Command, cold, drain, timed
from workloads import Workloads, long_document, varied

import revtools
from revtools.corpora.review_file import pair_identity
from revtools.models.encoder import bundled_encoder
from revtools.records import Record, Row, resolve, sentences
from revtools.reviews import addresses


class Job(NamedTuple):
    work: str
    size: str
    arguments: Command
    call: Callable[[], object]
    """The same work in Python, on records that are in memory."""


def features(given: Workloads) -> Iterator[Row]:
    stored = list(revtools.check(given.gold[: given.size(20)]))

    def jobs(times: int, run: int) -> Iterator[Job]:
        (folder := given.folder / f"features-{run}").mkdir()
        pupils = list(varied(stored, times * len(stored), seed=run))
        source = long_document(given.gold[::-1], 2000, "reordered")["old"]
        yield from _reports(pupils, source, f"{len(pupils)} pairs", folder / "class")
        words = times * given.size(3000)
        thesis = list(revtools.align([long_document(given.gold, words, "a fifth changed") | {"writer": "ana"}]))
        source = long_document(given.gold[::-1], words, "reordered")["old"]
        yield from _reports(thesis, source, f"{words:,} words", folder / "thesis")
        yield from _mistakes(pupils, folder)
        corpus = list(varied(given.gold, times * max(20, given.size(60)), seed=run))
        yield from _tags(corpus, times * 100, folder)
        yield from _permutations(corpus, folder)

    def in_python(job: Job) -> float:
        bundled_encoder("cpu").forget()
        return timed(job.call)

    for warm_up, usual, large in zip(jobs(1, 0), jobs(1, 1), jobs(10, 2), strict=True):
        warm_up.call()
        commands = [cold([REV, *job.arguments]) for job in (usual, large)]
        calls = [in_python(job) for job in (usual, large)]
        yield {
            "table": "Features",
            "work": usual.work,
            "usual size": usual.size,
            "command (s)": commands[0].seconds,
            "command, ten times (s)": commands[1].seconds,
            "peak MB": commands[1].peak_mb,
            "Python (s)": calls[0],
            "Python, ten times (s)": calls[1],
            "growth": f"{calls[1] / calls[0]:.1f}",
        }


def _reports(records: list[Record], source: str, size: str, folder: Path) -> Iterator[Job]:
    folder.mkdir()
    plain = _jsonl(folder / "plain.jsonl", records)

    comments = _csv(
        folder / "comments.csv",
        ("writer", "drafts", "quote", "comment"),
        (
            (record["writer"], record.get("drafts", ""), text, f"What does sentence {4 * number + 1} show?")
            for record in records
            for number, text in enumerate(sentences(record, "old")[::4])
        ),
    )
    yield Job(
        "comments: align --comments",
        size,
        ["align", plain, "--comments", comments],
        lambda: drain(revtools.align(records, comments=comments)),
    )
    commented = list(revtools.align(records, comments=comments))
    file = _jsonl(folder / "commented.jsonl", commented)
    yield Job("comments: show", size, ["show", file], lambda: revtools.show(commented))

    sourced = list(revtools.align(records, sources=[source]))
    file = _jsonl(folder / "sourced.jsonl", sourced)
    yield Job("sources: show", size, ["show", file], lambda: revtools.show(sourced))
    yield Job(
        "sources: context --kind source",
        size,
        ["context", file, "--kind", "source"],
        lambda: drain(revtools.context(sourced, kinds=["source"])),
    )

    yield Job(
        "Word: show --docx",
        size,
        ["show", plain, "--docx", folder / "word"],
        lambda: revtools.show(records, docx=folder / "word-too"),
    )
    yield Job(
        "editing: show --html --edit",
        size,
        ["show", plain, "--html", folder / "edit.html", "--edit"],
        lambda: revtools.show(records, html=folder / "edit-too.html", edit=True),
    )
    correction = {"review": {"verdict": "helped", "note": "Good."}}
    pairs = [
        {
            "pair": pair_identity(record),
            "revisions": [each | correction for each in addresses(record["revisions"])[::4]],
        }
        for record in records
    ]
    (review := folder / "corrections.json").write_text(json.dumps({"revtools_review": 1, "pairs": pairs}))
    yield Job(
        "editing: import review",
        size,
        ["import", "review", review, "--onto", plain],
        lambda: drain(revtools.import_("review", review, onto=records)),
    )


def _mistakes(records: list[Record], folder: Path) -> Iterator[Job]:
    arguments = ["eval", _jsonl(folder / "run.jsonl", records), "--errors"]
    yield Job("eval --errors", f"{len(records)} pairs", arguments, lambda: revtools.eval(records, errors=True))


def _tags(corpus: list[Record], count: int, folder: Path) -> Iterator[Job]:
    rows = [
        (record["writer"], each["old"], each["new"], each["type"])
        for record in corpus
        for each in resolve(record, "gold")
        if "type" in each
    ][:count]
    table, size = _csv(folder / "edits.csv", ("writer", "old", "new", "depth"), rows), f"{len(rows):,} edits"
    yield Job(
        "tags: import table",
        size,
        ["import", "table", table, "--tag", "depth"],
        lambda: drain(revtools.import_("table", table, tags=["depth"])),
    )
    edits, model = list(revtools.import_("table", table, tags=["depth"])), folder / "depth"
    file = _jsonl(folder / "edits.jsonl", edits)
    yield Job(
        "tags: train",
        size,
        ["train", file, "--target", "depth", "--save", folder / "depth-too"],
        lambda: revtools.train(edits, target="depth", save=model),
    )
    yield Job(
        "tags: label --model",
        size,
        ["label", file, "--model", model],
        lambda: drain(revtools.label(edits, model=model)),
    )


def _permutations(corpus: list[Record], folder: Path) -> Iterator[Job]:
    file, size = _jsonl(folder / "corpus.jsonl", corpus), f"{len(corpus)} pairs"
    yield Job("permutations: roles fit", size, ["roles", "fit", file], lambda: revtools.roles_fit(corpus))
    yield Job(
        "permutations: roles validate --order",
        size,
        ["roles", "validate", file, "--order"],
        lambda: revtools.roles_validate(corpus, order=True),
    )


def _jsonl(path: Path, records: Iterable[Record]) -> Path:
    revtools.write_records(records, path)
    return path


def _csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path
