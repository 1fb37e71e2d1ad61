"""Records from a corpus that brings its own alignment and labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args

from revtools.alignment.assemble import assemble
from revtools.errors import UsageError, require_choice
from revtools.formats.annotated import AnnotatedPair
from revtools.formats.argrewrite import read_argrewrite
from revtools.formats.corpus import read_corpus
from revtools.records import Record, group_of, note

CorpusFormat = Literal["argrewrite", "rer-college", "corpus", "sheet"]


def import_(format: CorpusFormat, path: Path | str, *, rer: Path | str | None = None) -> Iterator[Record]:
    """Aligned records with `gold`. `rer` names a table of codes to join to ArgRewrite."""
    require_choice("the format", format, get_args(CorpusFormat))
    path = Path(path)
    if not path.exists():
        raise UsageError(f"{path} does not exist. Check the path.")
    if rer and format != "argrewrite":
        raise UsageError("--rer joins codes to argrewrite only. Leave it out.")
    pairs = read_argrewrite(path, Path(rer) if rer else None) if format == "argrewrite" else read_corpus(path)
    return (_record(pair, format) for pair in pairs)


def _record(pair: AnnotatedPair, format: str) -> Record:
    record = {**pair.fields, "old": pair.old.text, "new": pair.new.text}
    record |= {"old_sentences": pair.old.sentences, "new_sentences": pair.new.sentences}
    given = {group_of(revision): revision for revision in pair.revisions}
    record = assemble(record, pair.unchanged, given)
    record["gold"] = {
        "revisions": [given[group_of(revision)] for revision in record["revisions"]],
        "source": dict(pair.source),
        # The spans tie the labels to the text, should `align --resplit` number the sentences differently.
        "old_spans": [[sentence["start"], sentence["end"]] for sentence in pair.old.sentences],
        "new_spans": [[sentence["start"], sentence["end"]] for sentence in pair.new.sentences],
        **pair.more_gold,
    }
    note(record, "import", format=format)
    return record
