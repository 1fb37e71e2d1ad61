"""An entailment model's view of edits, for the encoder to learn from."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers

from revtools.atomic import whole_file
from revtools.models.tuned.stepping import has_bfloat16

TEACHER = "cross-encoder/nli-MiniLM2-L6-H768"
Edit = tuple[str, str]


def autocast() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(torch.device("cpu")))


@torch.inference_mode()
def entailment(edits: Sequence[Edit], cache: Path) -> dict[Edit, list[float]]:
    """For each edit and its reverse: three relations' scores each way, then the lower and the higher of those."""
    known = {(old, new): scores for old, new, scores in json.loads(cache.read_text())} if cache.exists() else {}
    if missing := sorted(set(edits) - set(known), key=lambda edit: (len("".join(edit)), edit)):
        print(f"teacher: {len(missing)} edits to read", file=sys.stderr)
        tokenizer = transformers.AutoTokenizer.from_pretrained(TEACHER)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(TEACHER).eval()
        with autocast():
            for start in range(0, len(missing), 16):
                batch = missing[start : start + 16]
                both = tokenizer([*batch, *(edit[::-1] for edit in batch)], padding=True, return_tensors="pt")
                scores = (model(**both).logits.float() / 2).unflatten(0, (2, -1))
                known |= zip(batch, torch.cat([*scores, *scores.aminmax(dim=0)], 1).tolist(), strict=True)
        cache.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(cache) as stream:
            stream.write(json.dumps([[*edit, scores] for edit, scores in known.items()]).encode())
    return {edit[::-1]: scores[3:6] + scores[:3] + scores[6:] for edit, scores in known.items()} | known
