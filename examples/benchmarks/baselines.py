"""The sections that time revtools beside another way to do the same work."""

import compileall
import platform
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import liu_step
import numpy as np
from measuring import REV, cold, drain, piped, timed
from workloads import Workloads, distinct_pairs

import revtools
from revtools.labels import JUDGED
from revtools.models.devices import choose_device
from revtools.models.encoder import bundled_encoder
from revtools.records import Row, resolve, sentences

MINILM, LABSE = "sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/LaBSE"
ROBERTA = "distilbert/distilroberta-base"
_CPU_INFO = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
WIDE = "avx512" in _CPU_INFO  # It has higher targets.
CPU = "AVX-512" if WIDE else "AVX2" if "avx2" in _CPU_INFO else platform.machine()


def against(work: str, ours: float, baseline: str, theirs: float, target: float, on: str = CPU) -> Row:
    figures = {"ours (s)": ours, "baseline": baseline, "theirs (s)": theirs, "times faster": f"{theirs / ours:.1f}"}
    verdict = {"target": target, "met": theirs / ours >= target}
    return {"table": f"Against baselines, on {on}", "work": work, **figures, **verdict}


def essay(given: Workloads) -> Iterator[Row]:
    typical = sorted(given.sample, key=lambda pair: len(pair["new"]))[len(given.sample) // 2]
    drafts = [given.folder / f"{side}.txt" for side in ("old", "new")]
    for path in drafts:
        path.write_text(typical[path.stem])
    torch = cold([sys.executable, "-c", "import torch"], given.size(7)).seconds
    for command, target in (("check", 2), ("align", 3)):
        ours = cold([REV, command, *drafts], given.size(7)).seconds
        yield against(f"rev {command}, one pair, cold", ours, "import torch", torch, target)


def _sentences(given: Workloads) -> list[str]:
    return [text for pair in revtools.align(given.sample) for side in ("old", "new") for text in sentences(pair, side)]


def encoder(given: Workloads) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    texts = list(dict.fromkeys(_sentences(given)))
    model, bundled = SentenceTransformer(MINILM, device="cpu"), bundled_encoder("cpu")
    model.encode(texts[:32])
    bundled.read(texts[:32])
    bundled.forget()
    ours, theirs = timed(lambda: bundled.read(texts)), timed(lambda: model.encode(texts))
    yield against(f"the encoder, {len(texts):,} sentences", ours, "sentence-transformers", theirs, 6 if WIDE else 3)


def aligner(given: Workloads) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    texts, count = _sentences(given), given.size(2000)
    model = SentenceTransformer(LABSE, device="cpu")
    model.encode(texts[:8])
    theirs = timed(lambda: model.encode(texts[::4])) * 4 / len(given.sample)
    ours = cold([REV, "align", given.file("corpus.jsonl", distinct_pairs(given.gold, count))]).seconds / count
    yield against(f"rev align, a pair of {count:,}", ours, "LaBSE", theirs, 100)


def _pipeline_seconds(given: Workloads, device: str, purposes: bool) -> float:
    """A pair's time in the transformers pipeline, in batches of 32 of like length. Its head is untrained."""
    import transformers

    pipeline = transformers.pipeline("text-classification", ROBERTA, device=device, batch_size=32, truncation=True)
    revisions = [revision for record in given.checked for revision in record["revisions"]]
    passes = [
        [{"text": each["old"], "text_pair": each["new"]} for each in revisions if purposes],
        [
            {"text": each["new"] or each["old"], "text_pair": each["context"]["short"]}
            for each in revisions
            if each["purpose"] in JUDGED
        ],
    ]
    passes = [sorted(inputs, key=lambda each: len(each["text"] + each["text_pair"])) for inputs in passes]
    pipeline(passes[1][:32])
    return timed(lambda: [pipeline(inputs) for inputs in passes if inputs]) / len(given.checked)


def models(given: Workloads) -> Iterator[Row]:
    theirs, aligned = _pipeline_seconds(given, "cpu", purposes=True), list(revtools.align(given.raw))
    bundled_encoder("cpu").forget()
    labelled = revtools.label(aligned, device="cpu")
    ours = timed(lambda: drain(revtools.predict(revtools.context(labelled), device="cpu"))) / len(aligned)
    yield against("label, context and predict in Python, a pair", ours, "DistilRoBERTa", theirs, 15 if WIDE else 7)
    cpu = ["--device", "cpu"]
    pipe = [[REV, "label", given.file("aligned.jsonl", aligned), *cpu], [REV, "context"], [REV, "predict", *cpu]]
    ours = piped(pipe)[0].seconds / len(aligned)
    yield against("the same as a pipe", ours, "DistilRoBERTa", theirs, 10 if WIDE else 5)


def sefora(given: Workloads) -> Iterator[Row]:
    """Long essays, heavily revised, from their raw text."""
    if not (given.sefora and given.release):
        print("sefora: left out, since it needs --sefora and --release", file=sys.stderr)
        return
    records = list(revtools.import_("sefora", given.sefora))
    fields = ("id", "writer", "old", "new", "given")
    pairs = [{name: each[name] for name in fields if name in each} for each in records[: given.size(len(records))]]
    release = ["env", f"PYTHONPATH={_source_of(given.release, given.folder)}", sys.executable, "-m", "revtools"]
    version = subprocess.check_output([*release, "--version"], text=True).strip()
    check = ["check", given.file("sefora.jsonl", pairs), "--jsonl"]
    ours, theirs = (cold([*program, *check]).seconds for program in ([sys.executable, "-m", "revtools"], release))
    yield against(f"rev check, {len(pairs)} pairs of SEFORA", ours, version, theirs, 1)


def _source_of(release: str, scratch: Path) -> Path:
    """It runs with the packages that are installed here."""
    source = Path(release, "src").absolute()
    if not (source / "revtools").is_dir():
        archive = subprocess.run(["git", "archive", release, "src"], capture_output=True, cwd=Path(__file__).parents[2])
        if archive.returncode:
            raise SystemExit(f"--release {release} is no folder with src/revtools, and no revision of this repository.")
        subprocess.run(["tar", "-x", "-C", scratch], input=archive.stdout, check=True)
        source = scratch / "src"
    compileall.compile_dir(source, quiet=1)
    return source


def training(given: Workloads) -> Iterator[Row]:
    """On as many revisions as the paper's college benchmark has."""
    from revtools.models.tuned.liu import LiuNetwork
    from revtools.models.tuned.tokenising import Example

    records, examples, labels = [], [], []
    for record in revtools.context(given.gold, kinds=["short"]):
        records.append(record)
        for each in resolve(record, "gold"):
            if "quality" in each:
                examples.append(Example(each["op"], each["old"], each["new"], each["context"]["short"]))
                labels.append(int(each["quality"] == "successful"))
        if len(labels) >= 207:
            break
    ours = cold([REV, "train", given.file("train.jsonl", records), "--folds", 10]).seconds
    cut, device = len(labels) // 10, choose_device("auto")
    on = CPU if device == "cpu" else device
    groups = [str(number) for number in range(cut, len(labels))]
    taught = examples[cut:], labels[cut:], np.ones(len(groups)), groups
    fold = timed(lambda: LiuNetwork.fitted(*taught, None, None, 0, device)[0].probabilities(examples[:cut]))
    yield against(f"rev train --folds 10, {len(labels)} revisions", ours, "liu, one fold times ten", 10 * fold, 50, on)
    for row in liu_step.measure(examples):
        yield against(row["work"], row["seconds"], "padded to 512", row["baseline_seconds"], row["target"], on)


def gpu(given: Workloads) -> Iterator[Row]:
    if (device := choose_device("auto")) == "cpu":
        print("gpu: left out, since there is none", file=sys.stderr)
        return
    aligned = list(revtools.align(given.raw))
    drain(revtools.predict(revtools.label(aligned[: len(given.sample)])))
    bundled_encoder(device).forget()
    ours = timed(lambda: drain(revtools.predict(revtools.label(aligned)))) / len(aligned)
    theirs = _pipeline_seconds(given, device, purposes=True)
    yield against("label and predict, a pair", ours, "DistilRoBERTa", theirs, 2, device)

    model, taught = given.folder / "tuned", given.gold[: given.size(len(given.gold))]
    revtools.train(taught, recipe="finetune", encoder=ROBERTA, epochs=1, contexts=["short"], save=model)
    # The warm-up is a stream of its own, because a stream reads ahead and would begin the timed work early.
    drain(revtools.predict(given.checked, model=model))
    judged = revtools.predict(given.checked * 10, model=model)
    ours = timed(lambda: drain(judged)) / (10 * len(given.checked))
    theirs = _pipeline_seconds(given, device, purposes=False)
    yield against("predict, fine-tuned, a pair", ours, "DistilRoBERTa", theirs, 2, device)
