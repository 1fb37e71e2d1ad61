"""The report as pages that hold all they need and may fetch nothing."""

import base64
import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from revtools import labels
from revtools.errors import counted
from revtools.report import facts, layout, overview, phrases
from revtools.report.changes import Change
from revtools.report.comments import comments
from revtools.report.display import several_lines
from revtools.report.editing import Editing
from revtools.report.roster import Roster, Student
from revtools.report.saving import SEAL


def front_page(roster: Roster, links: Sequence[str] = ()) -> bytes:
    """One writer's report, or a class's overview with a link for each student. The page for editing holds them all."""
    if roster.view.edit:
        links = [f"#s{number}" for number in range(1, len(roster.students) + 1)]
    link_of = dict(zip(roster.students, links, strict=False))
    template = "edit.html" if roster.view.edit else "class.html" if roster.is_class else "student.html"
    student = roster.students[0] if roster.students else None
    return _render(template, roster.view.edit, roster=roster, links=link_of, student=student, kind="report")


def student_page(student: Student) -> bytes:
    """It is made to be handed out, so it has no way back to the overview."""
    return _render("student.html", False, student=student, roster=None, kind="student page")


def _render(template: str, edit: bool, **values: Any) -> bytes:
    return environment().get_template(template).render(values | _assets(edit)).encode()


@cache
def environment() -> Environment:
    found = Environment(
        loader=PackageLoader("revtools.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.globals.update(facts=facts, labels=labels, layout=layout, overview=overview, phrases=phrases, seal=SEAL)
    found.globals.update(comments=comments, counted=counted, several_lines=several_lines, Editing=Editing)
    found.filters.update(kinds=_kinds, json=json.dumps)
    return found


def _kinds(changes: Iterable[Change], once: bool = False) -> str:
    """What the filters know some changes by. To count them, take twins `once`."""
    return " ".join(f"{each.purpose or ''}:{each.verdict or ''}" for each in changes if each.is_counted or not once)


@cache
def _assets(edit: bool) -> dict[str, str]:
    folder, names = files("revtools.report") / "templates", ["page", *["edit"] * edit]
    style, script = (
        "".join((folder / f"{name}.{kind}").read_text("utf-8") for name in names) for kind in ("css", "js")
    )
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; base-uri 'none'; form-action 'none'"
    )
    return {"style": style, "script": script, "policy": policy}


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
