"""The report as text. Colour only repeats what the marks and words say."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from revtools.errors import counted
from revtools.report import facts, layout, overview, phrases
from revtools.report.comments import CommentOutcome, comments
from revtools.report.comparison import Comparison
from revtools.report.display import one_line, several_lines, shortened
from revtools.report.marks import MarkedRun
from revtools.report.notes import Note
from revtools.report.roster import Roster, Round, Student

_MARKS = {"kept": ("{}", ""), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}
_STYLES = {"helped": "bold green", "did-not-help": "bold red", "stand": "bold yellow", "teacher": "bold blue"}
_BAR = 20
_NARROWEST_NAMES = 16


class _Writer:
    def __init__(self, width: int, color: bool) -> None:
        self.width = width
        self.text = io.StringIO()
        self.console = Console(
            file=self.text, width=width, color_system="standard" if color else None, force_jupyter=False
        )

    def say(self, text: str | Text = "", style: str = "", lead: str = "") -> None:
        """A wrapped paragraph, whose later lines stand clear of `lead`."""
        plain, color = str(text), self.console.color_system
        # Most lines are short, and laying them out would take most of the time.
        if not color and plain.isprintable() and len(lead) + cell_len(plain) <= self.width:
            self.text.write(f"{lead}{plain}\n")
            return
        text = Text(text, style) if isinstance(text, str) else text
        lines = text.wrap(self.console, self.width - len(lead))
        self.console.print(Text(lead).append(Text("\n" + " " * len(lead)).join(lines)), soft_wrap=True)

    def heading(self, title: str, rule: str = "-") -> None:
        self.say()
        self.say(title, "bold")
        self.say(rule * min(cell_len(title), self.width))

    def bars(self, values: Mapping[str, float], spelling: str, full: float) -> None:
        table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        for justify in ("left", "right", "left"):
            table.add_column(justify=justify, overflow="fold")
        longest = min(_BAR, self.width // 4)
        for name, value in values.items():
            table.add_row(Text(name), format(value, spelling), "█" * round(longest * value / full))
        self.console.print(table)

    def table(self, table: overview.WorkTable) -> None:
        """Columns that do not fit go on in a second table, so that no name or figure is cut short."""
        widths = {
            title: max(map(cell_len, [*title.rsplit(" ", 1), *(cell.text for cell in cells)]))
            for title, cells in table.columns.items()
            if title not in overview.DETAILS
        }
        first, *rest = widths
        widths[first] = min(widths[first], max(self.width // 3, _NARROWEST_NAMES))
        while rest:
            titles = [first, rest.pop(0)]
            while rest and sum(widths[title] + 2 for title in titles) + widths[rest[0]] <= self.width:
                titles.append(rest.pop(0))
            part = Table(box=None, pad_edge=False)
            for title in titles:
                justify = "right" if title in table.figures else "left"
                part.add_column(title, justify=justify, width=widths[title], overflow="fold")  # type: ignore[arg-type]
            for cells in zip(*(table.columns[title] for title in titles), strict=True):
                part.add_row(*(Text(cell.text) for cell in cells))
            self.console.print(part)
            self.say()
        for footnote in table.footnotes:
            self.say(footnote)


def text_report(roster: Roster, width: int, color: bool) -> str:
    out = _Writer(width, color)
    if len(roster.students) > 1:
        _overview(out, roster)
    if roster.failures:
        out.heading(f"Could not be checked ({len(roster.failures):,})", "=")
        for failure in roster.failures:
            out.say(f"{failure.name}: {failure.message}", lead="- ")
    elif not roster.students:
        out.say("There are no drafts to show.")
    for student in roster.students:
        _student(out, student)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, out.text.getvalue().split("\n")))).strip("\n") + "\n"


def _overview(out: _Writer, roster: Roster) -> None:
    out.heading("Class overview", "=")
    out.say(f"{roster.summary} {roster.notice}")
    if first := overview.read_first(roster):
        out.heading("Read these first")
    for number, (student, why) in enumerate(first, 1):
        out.say(f"{student.name}: {why}", lead=f"{number}. ")
    out.say()
    out.table(overview.work_table("Student", roster.students))
    for title, students in overview.groups(roster).items():
        out.say()
        out.say(f"{title} ({len(students):,})", "bold")
        out.say("; ".join(student.name for student in students) or "No one.", lead="  ")
    if roster.counts.purposes:
        out.heading("Changes by purpose")
        out.bars(roster.counts.purposes, ",", max(roster.counts.purposes.values()))
    if troubles := overview.troubles(roster):
        out.heading("Why changes did not help")
    for reason, students_with_it in troubles.items():
        out.say(f"{reason} ({counted(students_with_it, 'student')})", lead="- ")
    if roster.mix:
        out.heading("Editor roles, on average")
        out.bars(roster.mix.shares, ".0%", 1)


def _student(out: _Writer, student: Student) -> None:
    if len(student.rounds) > 1:
        out.heading(f"{student.title}: {'the course of revising' if student.is_course else 'all pairs'}", "=")
        out.table(overview.work_table("Drafts", student.rounds))
    for each in student.rounds:
        out.heading(f"{student.title}: {each.name}", "=")
        _opening(out, each.comparison)
        _drafts(out, each.comparison)
        _closing(out, each)


def _opening(out: _Writer, comparison: Comparison) -> None:
    for change in comparison.changes:
        if change.reverses:
            out.say(f"A change of stand [{change.tag}]. {phrases.STAND}", _STYLES["stand"])
            for side, lead in (("old", "  Before: "), ("new", "  Now:    ")):
                if text := change.text(side):
                    out.say(f'"{text}"', lead=lead)
            out.say()
    for warning in comparison.warnings:
        out.say(warning, "yellow", lead="Warning: ")
    if note := several_lines(comparison.review.get("note", "")):
        out.say(note, _STYLES["teacher"], lead="Your teacher: ")
        out.say()
    for fact in facts.facts(comparison):
        out.say(str(fact))
    # The id lets a researcher find the record again, where no file's name would.
    record = comparison.record
    named = not comparison.files and all(record.get(field) not in (None, "") for field in ("writer", "id"))
    origin = f"Record {shortened(one_line(record['id']))}." if named else comparison.origin
    for line in filter(None, [*facts.summary(comparison), origin, comparison.notice]):
        out.say(line)
    if given := list(comments(comparison)):
        out.heading("Comments on the old draft")
    for comment in given:
        _comment(out, comment)


def _comment(out: _Writer, comment: CommentOutcome) -> None:
    out.say(comment.text or "(marked, with no words)", "bold", lead="- ")
    out.say(f"{comment.outcome}.", lead="  ")
    if any(comment.before):
        out.say("{}«{}»{}".format(*comment.before), lead="  Before: ")
    if comment.after and comment.status != "untouched":
        out.say(_marked(Text(), (run for runs in comment.after for run in runs)), lead="  After:  ")
    out.say()


def _drafts(out: _Writer, comparison: Comparison) -> None:
    if comparison.sentences["new"]:
        out.heading("The new draft")
    if not (comparison.is_unchanged or comparison.empty_side):
        numbers = " A number like [1] points to a note." * bool(comparison.notes)
        out.say(f"Marks: [-taken out-] {{+put in+}}.{numbers}", "dim")
    for row in layout.rows(comparison):
        out.say()
        out.say(_paragraph(row.merged))
        out.say()
        for note in row.notes:
            _note(out, note)


def _closing(out: _Writer, round: Round) -> None:
    if round.mix and not round.mix.few:
        out.heading("Editor roles")
        out.bars(round.mix.shares, ".0%", 1)
        out.say()
        out.say(round.mix.description)
    if round.steps:
        out.heading("Next steps")
    for number, step in enumerate(round.steps, 1):
        out.say("Your teacher: " * step.is_teachers + step.words, lead=f"{number}. ")
        if step.quote:
            tag = f" [{step.change.tag}]" if step.change and step.change.tag else ""
            out.say(f'"{step.quote}"{tag}', "italic", lead="   ")
        out.say()


def _paragraph(sentences: Sequence[layout.MarkedSentence]) -> Text:
    text = Text()
    for sentence in sentences:
        if sentence.paragraph_break:
            _marked(text, [MarkedRun(sentence.paragraph_break, " ", "¶")])
        if sentence.tag and sentence.change:
            text.append(f"{' ' * bool(text)}[{sentence.tag}{', moved' * sentence.change.is_moved}]", "bold cyan")
        _marked(text, sentence.runs)
    return text


def _marked(text: Text, runs: Iterable[MarkedRun]) -> Text:
    replacing = False
    for run in runs:
        pattern, style = _MARKS[run.kind]
        if text and not (replacing and run.kind == "added"):
            text.append(run.gap)
        text.append(pattern.format(run.text), style)
        replacing = run.kind == "removed" and bool(run.gap)
    return text


def _note(out: _Writer, note: Note) -> None:
    lead = f"  [{note.number}] "
    out.say(note.heading, lead=lead)
    for part in note.parts:
        own = " " * len(lead) + (f"[{part.tag}] " if part.tag else "")
        for remark in part.remarks:
            line = Text(str(remark))
            line.stylize(_STYLES.get(remark.kind, "bold"), 0, len(remark.lead))
            out.say(line, lead=own)
            own = " " * len(own)
