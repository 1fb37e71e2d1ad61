"""From a user's options to the judges of a command. Files are read and checked here, before anything is sent."""

from pathlib import Path
from typing import Any

from revtools.errors import RevtoolsError, UsageError, log
from revtools.judges.llm import DEFAULT_SHOTS
from revtools.judges.llm.instructions import Instructions, read_instructions
from revtools.judges.llm.language_model import LlmJudge
from revtools.judges.llm.shots import Shots
from revtools.judges.llm.tasks import PurposeTask, TagTask, Task, VerdictTask
from revtools.judges.recipe import Judge
from revtools.llm.session import Session
from revtools.models.encoder import Encoder
from revtools.readers.jsonl import read_records
from revtools.records import Record, Records, gold_revisions, label_of
from revtools.streams import sound


def open_judges(
    stage: str,
    encoder: Encoder,
    *,
    llm: str,
    examples: Records | Path | str | None = None,
    shots: int | None = None,
    instructions: Path | str | None = None,
    timeout: float = 600,
    **connection: Any,
) -> list[Judge]:
    if shots is not None and (shots < 0 or (shots and examples is None)):
        raise UsageError("--shots takes a number of examples. Name their file with --examples.")
    session, count = Session(llm, timeout=timeout, **connection), DEFAULT_SHOTS if shots is None else shots
    gold = [] if examples is None else _gold(examples)
    tasks = _tasks(stage, read_instructions(Path(instructions)) if instructions else Instructions(), gold)
    found = {task: Shots(gold, task.example, count, encoder) for task in tasks if examples is not None and count}
    lacking = " or ".join(task.wanted for task, each in found.items() if not each.examples)
    found = {task: each for task, each in found.items() if each.examples}
    if lacking and not found:
        raise UsageError(f"--examples has no gold {lacking}. Name records that `rev import` wrote.")
    if lacking:
        log.warning(f"--examples has no gold {lacking}, so those are judged without examples.")
    return [LlmJudge(task, session, found.get(task)) for task in tasks]


def _gold(examples: Records | Path | str) -> list[Record]:
    try:
        records = read_records(examples) if isinstance(examples, Path | str) else examples
        return list(sound(records))
    except OSError as error:
        raise UsageError(f"--examples {examples}: {error.strerror}. Check the path.") from None
    except RevtoolsError as error:
        raise UsageError(f"--examples: {str(error).partition(' To leave bad')[0]}") from None


def _tasks(stage: str, instructions: Instructions, gold: list[Record]) -> list[Task]:
    rubric, tag, labels = instructions
    if not tag:
        return [*[PurposeTask(rubric)] * (stage != "predict"), *[VerdictTask(rubric)] * (stage != "label")]
    if stage != "label":
        raise UsageError(f"the instructions are for the tag {tag}, which `rev label` fills. Pass them to that.")
    seen = {label_of(revision, tag) for record in gold for revision in gold_revisions(record)}
    if labels and (unlisted := sorted(filter(None, seen.difference(labels)))):
        log.warning(f"the `labels` line does not list {', '.join(unlisted[:10])}, so examples of those are left out.")
    if len(classes := labels or sorted(filter(None, seen))) < 2:
        raise UsageError(f"the tag {tag} needs two or more labels. Add a line `labels: one, other`, or --examples.")
    return [TagTask(rubric or "", tag, classes)]
