import os
import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import revtools
from revtools.cli import messages, pipes
from revtools.cli.options import FILES, LABELS, OUTPUT, SCHEME, flag, option, taking
from revtools.records import Record
from revtools.streams import screened

HTML = option(
    "--html",
    Path,
    metavar="PATH",
    help="Write a web page: NAME.html, with a class's students in NAME-students/; or a folder; or - for stdout.",
)
DOCX = option(
    "--docx", Path, metavar="PATH", help="Write a Word file with tracked changes and notes: NAME.docx, or a folder."
)
EDIT = flag("--edit", "With --html, one page on which a teacher corrects the whole class.")
NO_VERDICTS = flag("--no-verdicts", "Only mark the changes, with nothing from a model.")

_WIDEST = 100


@taking(FILES, HTML, DOCX, EDIT, NO_VERDICTS, LABELS, SCHEME, OUTPUT)
def command(files: list[Path] | None, no_verdicts: bool, **settings: Any) -> None:
    """Show records as a report, in the terminal, as web pages or as Word files.

    It needs only `align`, and adds purposes, verdicts and roles where the records have them.

    \b
    Examples:
      rev align old.txt new.txt | rev show
      rev show class.jsonl --html report.html
      rev show class.jsonl --docx returned/
    """
    with pipes.watched(partial(screened, "show"), pipes.incoming(files, "show")) as records:
        write_report(records, verdicts=not no_verdicts, **settings)


def to_stdout(html: Path) -> bool:
    return str(html) in ("-", "/dev/stdout")


def write_report(
    records: Iterable[Record], html: Path | None, docx: Path | None, output: Path | None, **settings: Any
) -> None:
    """`-o` gets what its suffix says. Beside pages or Word files, the text is written only if `-o` asks for it."""
    suffix = output.suffix.lower() if output else ""
    if suffix in (".html", ".htm") and not html:
        html, output = output, None
    elif suffix == ".docx" and not docx:
        docx, output = output, None
    streamed = bool(html and to_stdout(html))
    if docx or (html and not streamed):
        records = list(records) if output or streamed else records
        revtools.show(records, html=None if streamed else html, docx=docx, **settings)
        if not (output or streamed):
            return
        settings["edit"] = False
    with pipes.destination(output, "html" if streamed else "text") as stream:
        text = revtools.show(
            records,
            html=True if streamed else None,
            width=80 if output else min(shutil.get_terminal_size().columns, _WIDEST),
            color=pipes.to_terminal(output) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
            **settings,
        )
        messages.clear_progress()
        stream.write(text.encode())
