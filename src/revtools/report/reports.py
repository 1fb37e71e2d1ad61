"""The `show` command's work."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from revtools.errors import RevtoolsError, UsageError, counted, log, progress
from revtools.labels import Labels, Scheme, require_options
from revtools.records import Record
from revtools.report.comparison import View
from revtools.report.roster import Roster, gather
from revtools.report.saving import Destination, remove_untouched, sealed
from revtools.results import PageReport, TextReport

NARROWEST = 40


def show(
    records: Iterable[Record],
    *,
    html: Path | str | Literal[True] | None = None,
    docx: Path | str | None = None,
    edit: bool = False,
    verdicts: bool = True,
    labels: Labels | None = None,
    scheme: Scheme | None = None,
    remarks: Iterable[str] = (),
    width: int = 80,
    color: bool = False,
) -> str:
    """The report on aligned records, as text of the given width or, with `html`, as a page. Bad records are listed.

    `html=True` only returns the page. A path also writes it there and, for a class, a page for each student beside it.
    With `edit` it is one page, on which a teacher corrects the whole class. `docx` writes a Word file for each student
    in place of the text. `verdicts=False` leaves out all that a model says. `remarks`, such as files that were left
    out, go on the page of a class's overview. A notebook displays the text, or the page.
    """
    require_options(labels, scheme)
    if "" in (html, docx):
        raise UsageError("--html and --docx need a path, such as report.html or essay.docx.")
    if edit and (not html or docx or not verdicts or labels == "gold"):
        raise UsageError("--edit needs --html PATH, and does not go with --docx, --no-verdicts or --labels gold.")
    # Before any record is read, so that a wrong path costs no work.
    pages = Destination(html, ".html") if isinstance(html, str | Path) else None
    word_files = Destination(docx, ".docx") if docx else None
    roster = gather(records, View(labels, scheme, verdicts, edit), remarks)
    if not roster.students and (word_files or (pages and (not roster.failures or pages.front.is_file()))):
        raise RevtoolsError("there are no drafts to show, so nothing was written. Check the command or file before.")
    if word_files:
        _write_word_files(roster, word_files)
    if html:
        return PageReport(_pages(roster, pages))
    if word_files:
        return ""
    from revtools.report.terminal import text_report

    return TextReport(text_report(roster, max(width, NARROWEST), color))


def _pages(roster: Roster, place: Destination | None) -> str:
    from revtools.report.pages import front_page, student_page

    if not place:
        return sealed(front_page(roster)).decode()
    essays = [(student.identity, student.first_draft) for student in roster.students]
    earlier = place.pages_of_last_run(essays) if roster.is_class else None
    students = roster.students if roster.is_class and not (place.is_stream or roster.view.edit) else []
    paths = place.student_paths([(student.name, student.identity) for student in students])
    for number, (student, path) in enumerate(zip(students, paths, strict=True), 1):
        progress.info(f"page {number:,} of {len(students):,}")
        place.write_student(path, student_page(student), student.identity, student.first_draft)
    front = sealed(front_page(roster, list(map(place.link, paths))))
    if earlier is None:
        place.keep_overview()
    written = place.write_front(front)
    # A student whose drafts could not be read this time has not left the class.
    if earlier and paths and not roster.failures:
        remove_untouched(path for path in earlier if path not in paths)
    log.info(f"wrote {written}" + (f", and {counted(len(paths), 'student page')} in {place.students}" if paths else ""))
    return front.decode()


def _write_word_files(roster: Roster, place: Destination) -> None:
    from revtools.report.word_file import word_file

    essays = []
    for student in roster.students:
        rounds = student.rounds[-1:] if student.is_course else student.rounds
        for number, each in enumerate(rounds, 1):
            suffix = f" {number}" * (len(rounds) > 1)
            essays.append((student.name + suffix, student.identity + suffix, each, student.first_draft))
    if len(essays) == 1 and not (place.is_folder or roster.is_class):
        log.info(f"wrote {place.write_front(sealed(word_file(essays[0][2])))}")
        return
    paths = place.student_paths([(name, identity) for name, identity, *_ in essays])
    for number, (path, (_, identity, each, first_draft)) in enumerate(zip(paths, essays, strict=True), 1):
        progress.info(f"Word file {number:,} of {len(paths):,}")
        place.write_student(path, word_file(each), identity, first_draft)
    log.info(f"wrote {counted(len(paths), 'Word file')} in {place.students}")
