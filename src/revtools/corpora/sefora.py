"""SEFORA (arXiv 2607.00274): a JSON file a draft, with its instructor's comments and grades."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any
from unicodedata import normalize

from revtools.errors import RevtoolsError, UsageError
from revtools.records import Record

STAGES = ("Initial", "Draft", "Revision", "Final")
"""In order. The corpus's outlines and storytelling statements are other texts, and pair with nothing."""

_TOTALS = ("total", "overall", "grade")
# From the rubrics, some of which the corpus lacks. Course 2 marks a rough draft only as handed in.
_TOP_SCORES = {r"/Course_1/": 100, r"/Course_2/.*/Essay_[12]/Final": 10, r"/Course_2/.*/Essay_3/Final": 15}
# Most assignments run to pages, and only some state their task in one sentence.
_TASK = re.compile(r"(?:You will|Your goal is to) write an? .*?\.(?=\s+[A-Z])")


@dataclass(frozen=True)
class SeforaDraft:
    writer: str
    topic: str
    stage: str
    text: str
    comments: list[dict[str, Any]]
    score: float | None
    score_range: list[int] | None
    question: str | None


def sefora_drafts(folder: Path | str) -> list[SeforaDraft]:
    """Every draft, paired or not, by topic and writer and then in the order of their writing."""
    files = sorted(Path(folder).glob("Batch_*/Course_*/Class_*/Essay_*/*/[!.]*_ID*.json"))
    if not files:
        raise UsageError(f"{folder} is not the SEFORA corpus. Name the folder that holds Batch_1/.")
    questions = {essay: _question(essay) for essay in {file.parent.parent for file in files}}
    drafts = []
    for file in files:
        try:
            drafts.append(_draft(file, questions[file.parent.parent]))
        except (LookupError, ValueError, TypeError, AttributeError) as error:
            raise RevtoolsError(f"{file} is not laid out as SEFORA's drafts are ({error}). Copy it again.") from None
    order = {stage: place for place, stage in enumerate(STAGES)}
    return sorted(drafts, key=lambda draft: (draft.topic, draft.writer, order.get(draft.stage, -1)))


def read_sefora(folder: Path) -> Iterator[Record]:
    """A record, not yet aligned, for each two consecutive stages of an essay."""
    staged = [draft for draft in sefora_drafts(folder) if draft.stage in STAGES]
    for (topic, writer), drafts in groupby(staged, lambda draft: (draft.topic, draft.writer)):
        for number, (old, new) in enumerate(pairwise(drafts), 1):
            record: Record = {"id": f"{writer}:{topic}:{old.stage}-{new.stage}", "writer": writer, "topic": topic}
            record["drafts"] = f"{number}-{number + 1}"
            for side, draft in (("old", old), ("new", new)):
                if draft.score is not None:
                    record |= {f"{side}_score": draft.score, "score_range": draft.score_range}
            given = {"question": old.question, "comments": old.comments}
            if given := {name: part for name, part in given.items() if part}:
                record["given"] = given
            yield record | {"old": old.text, "new": new.text}


def _draft(file: Path, question: str | None) -> SeforaDraft:
    found = json.loads(file.read_bytes())
    topic, stage = "/".join(file.parts[-6:-2]), file.parent.name
    comments, text = [], ""
    for paragraph in found["paragraphs"]:
        body = _writers_own(paragraph)
        text += "\n\n" if text and body else ""
        for mark in paragraph["annotations"]:
            # A bare highlight is left out, since its colour means something else in each class.
            if said := mark["comment"].strip() or ("(struck out)" if mark["type"] == "strikeout" else ""):
                start, end = _anchor(body, mark)
                comments.append({"text": said} | ({"start": len(text) + start, "end": len(text) + end} if end else {}))
        text += body
    [overall] = found.get("annotations") or [{}]
    if (said := overall.get("comment", "").strip()) not in ("", "N/A"):
        comments.append({"text": said})
    top = next((top for place, top in _TOP_SCORES.items() if re.search(place, f"{topic}/{stage}")), None)
    score = _total(overall.get("grades", {})) if top else None
    writer = file.stem.rpartition("_")[2]
    return SeforaDraft(writer, topic, stage, text, comments, score, [0, top] if top else None, question)


def _writers_own(paragraph: dict[str, Any]) -> str:
    """The corpus read its text from marked-up PDFs, and took in what was typed onto the page or printed beside it."""
    body: str = paragraph["body"]
    for mark in paragraph["annotations"]:
        # Such a note is anchored on its own words. The page's font may have joined letters into ligatures.
        comment, typed = mark["comment"].strip(), mark["context_right"].strip()
        if mark["type"] == "note" and typed and normalize("NFKC", typed) in comment:
            if normalize("NFKC", body).strip() in comment:
                return ""
            before = mark["context_left"]
            stray = comment if before + comment in body else typed
            head, found, tail = body.partition(before + stray)
            body = head + before + tail.lstrip() if found else body
    return "" if re.match(r"Commented \[\w+\]: ", body) else body


def _anchor(body: str, mark: dict[str, str]) -> tuple[int, int]:
    """The marked words. A note stands between words, so it takes the one before it, or else the one after."""
    left, words, right = mark["context_left"], mark.get("text", ""), mark["context_right"]
    # The corpus's contexts are sometimes a few characters out.
    for before, after in ((left, right), (left, ""), ("", right), ("", "")):
        if (before + words + after).strip() and (place := body.find(before + words + after)) >= 0:
            start = place + len(before)
            if words.strip():
                return start + len(words) - len(words.lstrip()), start + len(words.rstrip())
            spans = [word.span() for word in re.finditer(r"\S+", body)]
            return next((span for span in reversed(spans) if span[0] < start), spans[0])
    return len(body) - len(body.lstrip()), len(body.rstrip())


def _total(grades: dict[str, Any]) -> float | None:
    marks = [mark for name, mark in grades.items() if name.lower() in _TOTALS][:1] or list(grades.values())
    return sum(marks) if marks and all(isinstance(mark, int | float) for mark in marks) else None


def _question(essay: Path) -> str | None:
    prompts = (file.read_text("utf-8", "replace") for file in sorted(essay.rglob("[!.]*.txt")))
    return next((task[0] for prompt in prompts if (task := _TASK.search(" ".join(prompt.split())))), None)
