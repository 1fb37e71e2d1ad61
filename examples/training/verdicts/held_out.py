"""Pairs by the writers and on the topics that the network never saw, with what we know of their revisions."""

import random
from collections.abc import Iterator
from pathlib import Path

from label_files import revision_labels
from material import Material, Statement, is_held_out

import revtools
from revtools.labels import VERDICT_OF_REASON
from revtools.records import Record

REAL_SOURCES = ("sefora", "argrewrite", "ukp")
HELPING = ("fact", "example", "reason", "rebuttal")
EXPECTED_OF_EFFECT = {"corrects": "helped", "sharpens": "helped", "errors": "did-not-help", "blurs": "did-not-help"}


def real_pairs(data: Path) -> Iterator[Record]:
    """Each revision that we labelled has `expected`, a verdict or "none", and `point` if we named one."""
    argrewrite = revtools.import_("argrewrite", data / "argrewrite", rer=data / "argrewrite-rer.csv")
    for record in (*revtools.import_("sefora", data / "sefora"), *argrewrite):
        if is_held_out(record["writer"]):
            starts = {span["start"]: index for index, span in enumerate(record["new_sentences"])}
            for revision, label in zip(record["revisions"], revision_labels(record), strict=True):
                if label:
                    revision |= {"expected": VERDICT_OF_REASON.get(label.name, "none"), "labelled": label.name}
                    revision |= {"point": starts[label.point]} if label.point in starts else {}
            yield record


def planted_pairs(material: Material, most: int) -> list[Record]:
    """Real essays, each with one model-written change. `expected` is the verdict or the type that it deserves."""
    rng, pairs = random.Random(0), []

    def text(runs: list[list[Statement]]) -> str:
        return "\n\n".join(" ".join(each.text for each in run) for run in runs)

    def add(kind: str, expected: str, writer: str, old: str, new: str) -> None:
        pairs.append(
            {"id": str(len(pairs)), "writer": writer, "kind": kind, "expected": expected, "old": old, "new": new}
        )

    for draft in material.drafts:
        if (
            draft.source.removesuffix(" paragraphs") not in REAL_SOURCES
            or not is_held_out(draft.group)
            or not draft.insertions
        ):
            continue
        own = next(run for run in draft.paragraphs if draft.insertions[0].after in run)
        runs = [
            run for run in draft.paragraphs if run is own or run is draft.paragraphs[0] or run is draft.paragraphs[-1]
        ]
        plain = text(runs)
        for each in draft.insertions:
            longer = plain.replace(each.after.text, f"{each.after.text} {each.sentence.text}", 1)
            helps = each.kind in HELPING
            if each.kind != "reword":
                add(each.kind, "helped" if helps else "did-not-help", draft.group, plain, longer)
            if each.kind != "reword" and rng.random() < 0.25:
                add(
                    f"cut {'support' if helps else 'clutter'}",
                    "did-not-help" if helps else "helped",
                    draft.group,
                    longer,
                    plain,
                )
        for edit in material.edits:
            if (
                edit.group == draft.group
                and edit.source not in REAL_SOURCES
                and any(edit.old == each.text for each in own)
            ):
                expected = {"flip": "content", "reword": "surface"}.get(edit.source) or EXPECTED_OF_EFFECT[
                    edit.effect[0]
                ]
                add(edit.source, expected, draft.group, plain, plain.replace(edit.old, edit.new, 1))
    return rng.sample(pairs, min(most, len(pairs)))
