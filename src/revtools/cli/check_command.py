import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import revtools
from revtools.cli import inputs, pipes
from revtools.cli.llm_options import LLM_JUDGE
from revtools.cli.options import DEVICE, OUTPUT, SCHEME, flag, option, taking
from revtools.cli.show_command import DOCX, EDIT, HTML, NO_VERDICTS, to_stdout, write_report
from revtools.contexts.kinds import DRAFT_KINDS
from revtools.errors import UsageError, log
from revtools.records import Record
from revtools.report.display import without_paths


@taking(
    inputs.PATHS,
    HTML,
    DOCX,
    EDIT,
    option("--review", Path, metavar="FILE", help="Corrections saved from an --edit page."),
    flag("--gold", "With --review and --jsonl, make the corrections gold too."),
    NO_VERDICTS,
    flag("--jsonl", "Write the records, as the whole pipe would."),
    *inputs.GIVEN,
    *inputs.READING,
    inputs.DRY_RUN,
    inputs.LINES,
    SCHEME,
    option("--purpose-model", Path, metavar="DIR", help="A saved model for `label`."),
    option("--quality-model", Path, metavar="DIR", help="A saved model for `predict`."),
    option("--role-model", Path, metavar="DIR", help="A saved model for `roles`."),
    DEVICE.replace(default="cpu"),
    OUTPUT,
    *LLM_JUDGE,
)
def command(
    paths: list[Path] | None,
    html: Path | None,
    docx: Path | None,
    edit: bool,
    review: Path | None,
    gold: bool,
    no_verdicts: bool,
    jsonl: bool,
    dry_run: bool,
    output: Path | None,
    **settings: Any,
) -> None:
    """Compare drafts, and show what changed, why, and whether it helped.

    It runs every stage from `align` to `show` in one go.

    \b
    Examples:
      rev check draft1.docx draft2.docx
      rev check first-drafts/ final-drafts/ --html class.html
      rev check first-drafts/ final-drafts/ --review corrections.json --docx returned/
      rev check draft1.docx draft2.docx --llm gpt-4o-mini
    """
    if jsonl and html and to_stdout(html):
        raise UsageError("with --jsonl, --html needs a path, such as report.html.")
    if gold and not (review and jsonl):
        raise UsageError("--gold writes corrections into the records. Give it --review FILE and --jsonl.")
    if jsonl and not (html or docx) and (edit or no_verdicts):
        raise UsageError("--edit and --no-verdicts change a report, not the records. Add --html PATH, or drop --jsonl.")
    estimate = dry_run and bool(settings["llm"])
    if settings["device"] == "cpu" and not (dry_run or settings["llm"] or settings["purpose_model"]):
        from revtools.models.cross_encoder import bundled_cross_encoder

        bundled_cross_encoder("cpu").network()  # It loads during the other imports.
    with _warnings([*(paths or ()), settings["scores"]]) as remarks:
        source = inputs.source(paths, "check", settings, dry_run and not estimate)
        check = partial(revtools.check, contexts=DRAFT_KINDS if jsonl else (), dry_run=estimate, **settings)
        if estimate:
            return pipes.run_stage(check, inputs.shown(source), None, dry_run)

        def stages(records: Iterable[Record]) -> Iterator[object]:
            with closing(check(records=records)) as checked:
                yield from revtools.import_("review", review, onto=checked, gold=gold) if review else checked

        report = partial(write_report, edit=edit, verdicts=not no_verdicts, remarks=remarks)
        with pipes.watched(stages, source) as records:
            if not jsonl:
                report(records, html, docx, output)
            elif html or docx:
                kept = list(records)
                report(kept, html, docx, None)
                pipes.write_output(kept, output)
            else:
                pipes.write_output(records, output)


@contextmanager
def _warnings(paths: list[Path | None]) -> Iterator[list[str]]:
    """Files, rows and scores left out of a class belong on its overview too, which is read long after stderr."""
    said: list[str] = []

    def keep(entry: logging.LogRecord) -> bool:
        if entry.levelno >= logging.WARNING:
            said.append(without_paths(entry.getMessage(), paths))
        return True

    log.addFilter(keep)
    try:
        yield said
    finally:
        log.removeFilter(keep)
