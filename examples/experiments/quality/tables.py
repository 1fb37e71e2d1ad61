"""Lay out the experiment's results as Table 1, 4 or 5 of Liu et al. (2023). The Makefile beside this file runs it."""

import argparse
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import revtools
from revtools.atomic import whole_file
from revtools.export.summary import render
from revtools.labels import JUDGED, OPERATIONS, QUALITIES, Scheme
from revtools.records import Record, Row, gold_revisions, label_source, note_of
from revtools.streams import sound

BASELINE = "long"
LEVEL = 0.05
MEASURES = {"precision": "P", "recall": "R", "macro_f1": "F1"}
CONTROLS = {"writer": "the writer's id alone", "dummy": "a dummy sentence"}
PROMPTS = {"": "none", "single": "single", "cot": "CoT"}


def counts_table(gold: Path, scheme: Scheme) -> list[Row]:
    counts: Counter[tuple[str, str, str]] = Counter()
    sources = set()
    for record in sound(revtools.read_records(gold)):
        for revision in gold_revisions(record, scheme):
            if "quality" in revision and revision.get("purpose", JUDGED[0]) in JUDGED:
                sources.add(str(label_source(record, "predict", "gold")))
                for column in {revision.get("purpose", "total"), "total"}:
                    counts.update([(revision["quality"], revision["op"], column), ("total", "", column)])
    title = f"Table 1: revisions by quality. Scheme: {scheme}. Labels: {', '.join(sorted(sources)) or 'none'}."
    return [
        {"table": title, "Quality": quality, "Operation": op}
        | {column.title(): counts[quality, op, column] for column in ("reasoning", "evidence", "total")}
        for quality, op in [*((quality, op) for quality in QUALITIES for op in OPERATIONS), ("total", "")]
    ]


@dataclass(frozen=True)
class RunScores:
    mean: Row
    pooled: Row
    significant: set[str]
    """The measures on which it beats the baseline."""
    record: Record


def read(files: list[Path]) -> list[Record] | None:
    """All the seeds of one run, or None if any had too few examples."""
    if all(file.stat().st_size for file in files):
        return list(chain.from_iterable(map(revtools.read_records, files)))
    return None


def score(records: list[Record], baseline: list[Record] | None) -> RunScores:
    rows = revtools.eval(records, baseline=baseline, brief=True)
    means = [row for row in rows if row.get("figure") == "mean over folds"]
    (mean,) = (row for row in means if row["table"] == "quality")
    tests = (row for row in means if row["table"] == "quality against the baseline")
    wins = {row["measure"] for row in tests if row["difference"] > 0 and row["p"] is not None and row["p"] < LEVEL}
    (pooled,) = (row for row in rows if row["table"] == "quality" and row["figure"] == "pooled")
    return RunScores(mean, pooled, wins, records[0])


def results_table(number: int, files: list[Path]) -> list[Row]:
    """Table 4 has every subset, and Table 5 the reasoning revisions alone."""
    runs: dict[str, dict[str, list[Path]]] = {}
    for file in files:
        subset, kind, _ = file.stem.split(".")
        runs.setdefault(subset, {}).setdefault(kind, []).append(file)
    kinds = list(next(iter(runs.values())))
    subsets = list(runs) if number == 4 else ["reasoning"]
    cells: dict[tuple[str, str], RunScores] = {}
    for subset in set(subsets) & set(runs):
        baseline = read(runs[subset][BASELINE]) if BASELINE in kinds else None
        for kind, seeds in runs[subset].items():
            if records := read(seeds):
                cells[subset, kind] = score(records, baseline)
    title, rows = caption(number, subsets, cells), []
    for kind in kinds:
        part, _, prompt = kind.partition("-")
        row: Row = {"table": title, "Context": CONTROLS.get(part, part), "Prompt": PROMPTS[prompt]}
        for subset in subsets:
            single = cells.get((subset, f"{part}-single")) if prompt == "cot" else None
            prefix, cell = f"{subset.title()} " * (number == 4), cells.get((subset, kind))
            row |= {prefix + letter: figure(cell, measure, single) for measure, letter in MEASURES.items()}
            row[f"{prefix}pooled F1"] = interval(cell)
        rows.append(row)
    return rows


def figure(cell: RunScores | None, measure: str, single: RunScores | None) -> str | None:
    if cell is None:
        return None
    beats_single = single is not None and cell.mean[measure] > single.mean[measure]
    return f"{cell.mean[measure]:.3f}{'*' * beats_single}{'†' * (measure in cell.significant)}"


def interval(cell: RunScores | None) -> str | None:
    if cell is None:
        return None
    return ("{macro_f1:.3f}" + " ({low:.2f} to {high:.2f})" * (cell.pooled["low"] is not None)).format(**cell.pooled)


def caption(number: int, subsets: list[str], cells: dict[tuple[str, str], RunScores]) -> str:
    if not cells:
        return f"Table {number}: n/a, since there are too few examples or the subset was not run."
    first = next(iter(cells.values()))
    mean, train = first.mean, note_of(first.record, "train")
    sizes = {subset: cell.mean["n"] for (subset, _), cell in cells.items()}
    majority = {subset: cell.mean["majority_f1"] for (subset, _), cell in cells.items()}
    llms = {note_of(cell.record, "context").get("llm") for (_, kind), cell in cells.items() if "-" in kind}
    sentences = [
        f"Table {number}: macro precision, recall and F1, each a mean over {mean['folds']} folds by {train['split']} "
        f"and {mean['seeds']} seed{'s' * (mean['seeds'] > 1)}.",
        "Pooled F1 scores each seed's folds together, with a 95% interval over writers.",
        f"Recipe: {train['recipe']}, from scratch. Scheme: {mean['scheme']}. Labels: gold ({mean['gold']}).",
        f"n: {', '.join(f'{subset} {sizes[subset]}' for subset in subsets if subset in sizes)}.",
        f"F1 of the commoner class: {', '.join(f'{name} {majority[name]:.3f}' for name in subsets if name in sizes)}.",
        f"† beats {BASELINE} in a paired t-test with p < {LEVEL}." * any(kind == BASELINE for _, kind in cells),
        *(f"Prompts went to {llm}; * beats the single prompt." for llm in llms),
        "The recipe had already seen some of these drafts." * any(cell.mean["trained_on"] for cell in cells.values()),
        "n/a: too few examples." * (len(sizes) < len(subsets)),
    ]
    return " ".join(filter(None, sentences))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("number", type=int, choices=[1, 4, 5])
    parser.add_argument("output", type=Path, help="a .md or .tex file")
    parser.add_argument("files", type=Path, nargs="+", help="the gold, or runs named SUBSET.CONTEXT.SEED.jsonl")
    parser.add_argument("--scheme", help="for Table 1")
    given = parser.parse_intermixed_args()
    try:
        rows = (
            counts_table(given.files[0], given.scheme)
            if given.number == 1
            else results_table(given.number, given.files)
        )
    except revtools.RevtoolsError as error:
        parser.exit(1, f"{error}\n")
    with whole_file(given.output) as stream:
        stream.write(render(rows, "latex" if given.output.suffix == ".tex" else "markdown").encode())


if __name__ == "__main__":
    main()
