"""Gather what the cross-encoder learns from: the public corpora, and the labels in labels/.

python sources.py DATA material.pickle
"""

import csv
import json
import pickle
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from label_files import FOLDER, labelled_paragraphs, revision_labels
from material import Choices, Debate, Essay, Insertion, LabelledEdit, Material, Statement

import revtools
from revtools.corpora.sefora import STAGES, sefora_drafts
from revtools.labels import CONTENT, SURFACE
from revtools.models.cross_tokens import BAD, GOOD
from revtools.records import Record, Revision, fingerprints, paragraphs, resolve, sentences, side_of
from revtools.text.sentences import split

CORPUS = Path(__file__).parents[2] / "corpus"
UNCLEAR = (*GOOD, "neutral")
FUNCTION_OF_PURPOSE = {"claim": "point", "evidence": "supports", "reasoning": "explains", "rebuttal": "answers"}
FUNCTION_OF_PART = {
    "position": ("point",), "claim": ("point",), "evidence": ("supports",), "reasoning": ("explains",),
    "counter": ("answers",), "rebuttal": ("answers",), "lead": ("neutral", "supports"),
    "conclusion": ("neutral", "point"), "other": ("neutral", "padding"),
}  # fmt: skip
FUNCTION_OF_CODE = {
    "irrelevant": ("unrelated",), "commentary": ("unrelated", "padding"), "generic": ("padding",),
    "repeated": ("repetitive",), "paraphrase": ("repetitive",), "not-lce": ("explains", "neutral"), "minimal": (),
}  # fmt: skip
INSERTIONS = {  # function, purposes, codes
    "fact": ("supports", ("evidence",), ("relevant",)),
    "example": ("supports", ("evidence",), ("non-text-based",)),
    "reason": ("explains", ("reasoning",), ("lce",)),
    "rebuttal": ("answers", ("rebuttal",), ()),
    "against": ("contradicts", ("evidence",), ("irrelevant",)),
    "beside": ("unrelated", ("evidence",), ("irrelevant",)),
    "aside": ("unrelated", ("evidence", "general"), ("irrelevant", "commentary")),
    "padding": ("padding", ("general",), ("generic",)),
    "repeat": ("repetitive", (), ("repeated", "paraphrase")),
}
REPLACEMENTS = {  # effect, purposes
    "flip": ("reverses", ("claim", "evidence", "reasoning", "rebuttal")),
    "reword": ("same", ("word-usage",)),
    "worse": ("errors", ("grammar",)),
    "fixed": ("corrects", ("grammar",)),
    "vague": ("blurs", ("claim",)),
    "sharp": ("sharpens", ("claim",)),
}
EFFECT_OF_LABEL = {
    **dict.fromkeys(("supports", "explains", "answers", *BAD), ("extends",)),
    **dict.fromkeys(("weakens", "trims"), ("shortens",)),
    "neutral": ("other", "same"), "replaced": ("other", "shortens"),
}  # fmt: skip
EFFECT_OF_PURPOSE = {"grammar": ("corrects",), "word-usage": ("same",), "organization": ("same",)}
CHANGED = ("sharpens", "blurs", "extends", "shortens", "other")


def draft_of(record: Record, side: str, source: str, group: str) -> tuple[Essay, list[Statement]]:
    texts = [Statement(text) for text in sentences(record, side)]
    runs = [[texts[index] for index in run] for run in paragraphs(record, side)]
    # Name lines and titles, roughly: the product's own rule may change, and the labels must not move with it.
    runs = [run for run in runs if len(run) > 1 or len(run[0].text.split()) > 10] or runs
    question = record.get("given", {}).get("question") or (record.get("topic", "") if source != "sefora" else "")
    draft = Essay(source, group, question, runs, runs[0][-1] if runs else None)
    for sentence, part in zip(texts, record.get("gold", {}).get(f"{side}_parts", ()), strict=False):
        draft.thesis = sentence if part == "position" else draft.thesis
    return draft, texts


def effect_by_length(old: str, new: str) -> Choices:
    growth = len(new.split()) - len(old.split())
    return ("extends", "sharpens") if growth > 4 else ("shortens", "blurs") if growth < -4 else CHANGED


def revised_pair(record: Record, source: str, material: Material) -> None:
    """A pair's revisions, with our labels on real essays and with the gold of the model-written corpus."""
    group = record["topic" if source == "corpus" else "writer"]
    sides = {side: draft_of(record, side, source, group) for side in ("old", "new")}
    starts = {span["start"]: index for index, span in enumerate(record["new_sentences"])}
    material.fingerprints.setdefault(group, set()).update(fingerprints(record))
    annotated = source == "argrewrite"
    for revision, label in zip(resolve(record, "gold"), revision_labels(record), strict=True):
        if label and label.name == "nonbody":
            continue
        draft, texts = sides[side_of(revision)]
        index = revision[f"{side_of(revision)}_index"][0]
        sentence = texts[index]
        purpose = revision.get("purpose") or (label.purpose if label else "")
        purposes, codes = (purpose,) if purpose else (), (revision["rer"],) if "rer" in revision else ()
        if revision["op"] == "modify":
            if label:
                effect = EFFECT_OF_LABEL.get(label.name, (label.name,))
                effect += ("same",) if purpose in SURFACE and (label.unsure or "shortens" in effect) else ()
            else:
                effect = EFFECT_OF_PURPOSE.get(purpose) or effect_by_length(revision["old"], revision["new"])
            sides_text, opening = (revision["old"], revision["new"]), sentence in draft.paragraphs[0]
            if purposes:
                material.edits.append(
                    LabelledEdit(source, group, *sides_text, effect, purposes, codes, opening, annotated)
                )
            if effect[0] != "extends":
                continue
        elif not label or label.name != "same" or annotated:
            sentence.purpose, sentence.code, sentence.annotated = purposes, codes, annotated
        sentence.revised = True
        if label:
            sentence.function = function_of_label(label.name, purpose, revision)
            sentence.function += ("neutral",) if label.unsure and sentence.function else ()
            sentence.points_to = texts[starts[label.point]] if label.point in starts else None
        elif source == "corpus":
            part = record["gold"][f"{side_of(revision)}_parts"][index]
            sentence.function = FUNCTION_OF_CODE.get(revision.get("rer"), FUNCTION_OF_PART.get(part, ()))
    material.drafts += [draft for draft, _ in sides.values() if draft.paragraphs]


def function_of_label(name: str, purpose: str, revision: Revision) -> Choices:
    own = (FUNCTION_OF_PURPOSE[purpose],) if purpose in FUNCTION_OF_PURPOSE else UNCLEAR
    if name in ("same", "replaced"):
        return (*own, "neutral")
    if revision["op"] == "delete":
        return {"weakens": own, "trims": BAD}.get(name, ("neutral",))
    return ("point",) if name == "sharpens" else (name,) if name in (*UNCLEAR, *BAD) else ()


def labelled_essays(source: str, essays: dict[str, Record], material: Material) -> None:
    """Paragraphs whose sentences we labelled, with the insertions and replacements that we wrote for them."""
    for labelled in labelled_paragraphs(source, {name: essay["new"] for name, essay in essays.items()}):
        essay = essays[labelled.essay]
        group = essay["topic" if source in ("corpus", "ukp") else "writer"]
        draft, texts = draft_of({**essay, "new_sentences": labelled.spans_in(essay["new"])}, "new", source, group)
        draft.source = f"{source} paragraphs"
        by_text = {sentence.text: sentence for sentence in texts}
        own = [by_text[text] for text in labelled.sentences]
        if source == "corpus":
            parts = zip(sentences(essay, "new"), essay["gold"]["new_parts"], strict=True)
            draft.thesis = next((by_text[text] for text, part in parts if part == "position" and text in by_text), None)
        for sentence, (function, target) in zip(own, labelled.functions, strict=True):
            sentence.function, sentence.revised = (function,) if function else (), True
            sentence.purpose = tuple(name for name, each in FUNCTION_OF_PURPOSE.items() if each == function)
            sentence.points_to = None if target is None else own[target]
        written = {}
        for kind, place, target, text in labelled.lines:
            if kind in INSERTIONS:
                function, purposes, codes = INSERTIONS[kind]
                sentence = Statement(text, (function,), purposes, codes, None if target is None else own[target])
                draft.insertions.append(Insertion(kind, own[place], sentence))
                continue
            effect, purposes = REPLACEMENTS[kind]
            purposes = ("claim",) if kind == "flip" and "point" in own[place].function else purposes
            written[kind] = text
            sides = own[place].text, text
            material.edits.append(LabelledEdit(kind, group, *sides, (effect,), purposes, (), labelled.is_opening))
            if kind == "reword":
                again = Statement(text, ("repetitive",), (), INSERTIONS["repeat"][2], own[place])
                draft.insertions.append(Insertion("reword", own[place], again))
        if {"vague", "sharp"} <= set(written):
            sides = written["vague"], written["sharp"]
            material.edits.append(LabelledEdit("sharp", group, *sides, ("sharpens",), ("claim",), (), True))
        material.drafts.append(draft)


def sefora_essays(data: Path) -> dict[str, Record]:
    drafts = (draft for draft in sefora_drafts(data / "sefora") if draft.stage in STAGES)
    return {f"{each.writer}:{each.topic}:{each.stage}": {"writer": each.writer, "new": each.text} for each in drafts}


def forum_posts(data: Path) -> dict[str, Record]:
    posts = {}
    for file in sorted((data / "ukpconvarg1").glob("*.csv")):
        for line in file.read_text().splitlines()[1:]:
            name, _, text = line.split("\t", 2)
            topic = file.name.partition("_")[0].replace("-", " ").strip()
            posts[name] = {"topic": topic, "new": re.sub(r"\s*<br/>\s*", " ", text).strip()}
    return posts


def iterater(data: Path) -> Iterator[LabelledEdit]:
    for file in sorted((data / "iterater" / "human_sent_level").glob("*.json")):
        for row in map(json.loads, file.read_text().splitlines()):
            old, new = row["before_sent"].strip(), row["after_sent"].strip()
            labels = {
                "fluency": (("corrects", "same"), ("grammar",)),
                "clarity": (("same", "shortens"), ("word-usage",)),
                "style": (("same", "shortens"), ("word-usage",)),
                "coherence": (("same", "shortens"), ("organization", "word-usage")),
                "meaning-changed": (effect_by_length(old, new), CONTENT),
            }
            if old and new and row["labels"] in labels:
                yield LabelledEdit("iterater", str(row["doc_id"]), old, new, *labels[row["labels"]])


def tetra(data: Path) -> Iterator[LabelledEdit]:
    """Each edit alone, in its sentence."""
    for file in sorted((data / "tetra" / "original").glob("*.xml")):
        with suppress(ElementTree.ParseError):  # One file is malformed.
            for section in ElementTree.parse(file).getroot():
                texts = [" ".join((each.text or "").split()) for each in section]
                for place, edit in enumerate(section):
                    kinds = set(edit.get("type", "").split(";"))
                    if kinds <= {"grammar", "spelling", "capitalization", "agreement", "tense"}:
                        labels = ("corrects",), ("grammar",)
                    elif kinds <= {"punctuation", "hyphenation"}:
                        labels = ("corrects", "same"), ("grammar",)
                    elif kinds <= {"word choice", "clarity", "style", "readability", "conciseness", "word order"}:
                        labels = ("same",), ("word-usage",)
                    else:
                        continue
                    before = re.split(r"(?<=[a-z)]\.) ", " ".join(texts[:place]) + " ")[-1]
                    after = re.split(r"(?<=\.) (?=[A-Z])", " ".join(texts[place + 1 :]))[0]
                    old, new = (
                        re.sub(r" (?=[,.;:)])", "", " ".join(f"{before} {middle} {after}".split()))
                        for middle in (texts[place], edit.get("crr", ""))
                    )
                    if old != new:
                        yield LabelledEdit("tetra", file.stem[:8], old, new, *labels)


def debates(data: Path) -> Iterator[Debate]:
    def rows(name: str, **options: object) -> list[list[str]]:
        with (data / "ibm-debater" / name).open(encoding="utf-8", errors="replace") as stream:
            return list(csv.reader(stream, **options))[1:]

    def sentence(text: str) -> str:
        text = text.replace("[REF]", "").replace("[REF", "").strip(" .")
        return f"{text[:1].upper()}{text[1:]}."

    arguments = sorted(rows("arg_quality_rank_30k.csv"), key=lambda row: row[1])
    for motion, run in groupby(arguments, lambda row: row[1]):
        sound = [row for row in run if float(row[3]) > 0.8 and float(row[6]) > 0.9]
        if "autonomous cars" not in motion:  # ArgRewrite's topic.
            pro, con = ([sentence(row[0]) for row in sound if row[5] == stance][:90] for stance in ("1", "-1"))
            yield Debate(sentence(motion), (pro, con))
    evidence = defaultdict(list)
    for _, claim, text, _ in rows("evidence.txt", delimiter="\t", quoting=csv.QUOTE_NONE):
        if len(text.split()) < 50 and claim.lower() not in text.lower():
            evidence[sentence(claim)].append(sentence(text))
    for motion, run in groupby(rows("claim_stance_dataset.csv"), lambda row: row[2]):
        claims = [(row[6], sentence(row[7])) for row in run]
        pro, con = ([claim for side, claim in claims if side == stance] for stance in ("PRO", "CON"))
        if found := {claim: evidence[claim] for _, claim in claims if claim in evidence}:
            yield Debate(sentence(motion), (pro, con), found)


def learners() -> Iterator[LabelledEdit]:
    for line in (FOLDER / "learners.txt").read_text().splitlines():
        yield LabelledEdit("learners", line, *line.split(" | "), ("corrects",), ("grammar",))


def short_arguments() -> Iterator[Essay]:
    for block in filter(None, (FOLDER / "arguments.txt").read_text().split("\n\n")):
        lines = [re.fullmatch(r"(\w+)>?(\d?) (.*)", line).groups() for line in block.splitlines()]
        run = [Statement(text, (function,), revised=True) for function, _, text in lines]
        for sentence, (_, target, _) in zip(run, lines, strict=True):
            sentence.points_to = run[int(target)] if target else None
        yield Essay("arguments", block, "", [run])


def gather(data: Path) -> Material:
    material = Material(list(short_arguments()), [*iterater(data), *tetra(data), *learners()], list(debates(data)))
    pairs = {
        "sefora": list(revtools.import_("sefora", data / "sefora")),
        "argrewrite": list(revtools.import_("argrewrite", data / "argrewrite", rer=data / "argrewrite-rer.csv")),
        "corpus": list(revtools.import_("corpus", CORPUS)),
    }
    for source, records in pairs.items():
        for record in records:
            revised_pair(record, source, material)
    essays = {source: {record["id"]: record for record in records} for source, records in pairs.items()}
    essays |= {"sefora": sefora_essays(data), "ukp": forum_posts(data)}
    for source, by_name in essays.items():
        labelled_essays(source, by_name, material)
    for essay in essays["sefora"].values():
        split_essay = essay | {"new_sentences": split(essay["new"])}
        material.drafts.append(draft_of(split_essay, "new", "sefora", essay["writer"])[0])
        material.drafts[-1].source = "unlabelled"
        material.fingerprints.setdefault(essay["writer"], set()).update(fingerprints(essay | {"old": ""}))
    return material


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(pickle.dumps(gather(Path(sys.argv[1]))))
