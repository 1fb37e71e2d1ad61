"""Time revtools beside its baselines. Prints Markdown tables, and keeps each section's rows as soon as it ends.

python bench.py gold.jsonl -o out/bench [--only SECTION]... [--resume] [--scale 0.05]
"""

import argparse
import compileall
import sys
import tempfile
import time
from pathlib import Path

import baselines
import feature_times
import growth
from workloads import Workloads

import revtools
from revtools.export.summary import render

SECTIONS = {
    section.__name__: section
    for section in (
        baselines.essay,
        baselines.encoder,
        baselines.aligner,
        baselines.models,
        baselines.sefora,
        baselines.training,
        baselines.gpu,
        growth.commands,
        feature_times.features,
        growth.documents,
        growth.memory,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path, help="aligned records with gold codes")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder for the rows, a file a section")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section; may be repeated")
    parser.add_argument("--resume", action="store_true", help="skip the sections whose rows are in the folder")
    parser.add_argument("--scale", type=float, default=1, help="multiply the inputs' sizes, for a quick try")
    parser.add_argument("--sefora", type=Path, help="the folder of that corpus")
    parser.add_argument("--release", help="the revtools to compare with there: a git revision, or a folder with src/")
    options = parser.parse_args()

    # An installed copy has its bytecode. A checkout under PYTHONDONTWRITEBYTECODE would be compiled at every start.
    compileall.compile_dir(Path(revtools.__file__).parent, quiet=1)
    options.output.mkdir(parents=True, exist_ok=True)
    files = {
        name: options.output / f"{number:02}-{name}.jsonl"
        for number, name in enumerate(SECTIONS, 1)
        if name in (options.only or SECTIONS)
    }
    if not options.resume:
        for file in files.values():
            file.unlink(missing_ok=True)  # So that resuming this run takes nothing from an earlier one.
    with tempfile.TemporaryDirectory() as scratch:
        given = Workloads(options.gold, Path(scratch), options.scale, options.sefora, options.release)
        for name, file in files.items():
            if not file.exists():
                started, rows = time.perf_counter(), []
                for row in SECTIONS[name](given):
                    print(row, file=sys.stderr)
                    rows.append(row)
                if rows:
                    revtools.write_records(rows, file)
                print(f"{name}: {len(rows)} rows in {time.perf_counter() - started:.0f} s", file=sys.stderr)
    kept = [row for file in files.values() if file.exists() for row in revtools.read_records(file)]
    print(render(kept, "markdown"), end="")


if __name__ == "__main__":
    main()
