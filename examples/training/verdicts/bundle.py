"""Turn trained weights into the bundled judge: an int8 ONNX graph, its readout, and its card.

python bundle.py material.pickle PRETRAINED_FOLDER TRAINED.npz FOLDER
"""

import json
import pickle
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from material import Material, is_held_out
from onnx import TensorProto, helper
from quantise import GELU_ZERO_POINT, LEAST_PEAK, Graph, serialised
from sampling import Sampler
from tokenizers import Tokenizer

from revtools.models import store
from revtools.models.cross_network import forward
from revtools.models.cross_tokens import ATTENTION_HEADS, marked_tokens

SETTINGS = Path(__file__).with_name("settings.json")
SAMPLES = 160
STRETCH_POWER = 0.6
ANNOTATED_SHARE = 0.5  # Of a purpose's score, from the head that learned from ArgRewrite's annotators alone.
Weights = dict[str, torch.Tensor]


class Layer(NamedTuple):
    weight: torch.Tensor
    bias: torch.Tensor


def layers_of(weights: Weights) -> dict[str, Layer]:
    names = [name.removesuffix(".weight") for name in weights if name.endswith(".weight")]
    return {name: Layer(weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in names}


def input_peaks(weights: Weights, material: Material, tokenizer: Tokenizer) -> dict[Layer, np.ndarray]:
    layers, peaks = layers_of(weights), {}

    def linear(name: str, inputs: torch.Tensor) -> torch.Tensor:
        peaks[layers[name]] = np.maximum(peaks.get(layers[name], LEAST_PEAK), inputs.abs().amax((0, 1)).numpy())
        return torch.nn.functional.linear(inputs, *layers[name])

    for example in Sampler(material, held_out=False).draw(SAMPLES, 0):
        ids, marks = (torch.tensor([each]) for each in marked_tokens(tokenizer, example.shown)[:2])
        forward(weights, linear, weights["words"][ids] * weights["words.scale"][ids], marks, ids > 0)
    return peaks


def to_onnx(weights: Weights, peaks: dict[Layer, np.ndarray]) -> bytes:
    """It reads one input at a time, so nothing is padded."""
    graph, layers, width = Graph(peaks, STRETCH_POWER), layers_of(weights), weights["words"].shape[1]
    op: Callable[..., str] = graph.op

    def weight(name: str) -> str:
        return graph.constant(name, weights[name])

    def linear(name: str, source: str, zero_point: int = 128) -> str:
        return graph.linears(source, {name: layers[name]}, zero_point)[0]

    def norm(name: str, source: str) -> str:
        return op("LayerNormalization", source, weight(f"{name}.gain"), weight(f"{name}.shift"), epsilon=1e-7)

    by_head = graph.constant("by head", [-1, 3 * ATTENTION_HEADS, width // ATTENTION_HEADS])
    words = op("Cast", op("Gather", weight("words"), "ids"), to=TensorProto.FLOAT)
    states = norm("embeddings", op("Mul", words, op("Gather", weight("words.scale"), "ids")))
    states = op("Add", states, op("Gather", weight("marks.table"), "marks"))
    for number in range(len(layers) // 4):
        projected = op("Transpose", op("Reshape", linear(f"{number}.attention", states), by_head), perm=[1, 0, 2])
        query, key, value = (f"{number}.{name}" for name in ("query", "key", "value"))
        graph.nodes.append(helper.make_node("Split", [projected], [query, key, value], num_outputs=3))
        key = op("Transpose", key, perm=[0, 2, 1])
        scores = op("FusedMatMul", query, key, fused=True, alpha=(3 * width / ATTENTION_HEADS) ** -0.5)
        for axis, sides in (
            (2, (query, weight(f"{number}.distance_keys"))),
            (1, (weight(f"{number}.distance_queries"), key)),
        ):
            scores = op("Add", scores, op("GatherElements", op("MatMul", *sides), "buckets", axis=axis))
        attended = op("Transpose", op("MatMul", op("Softmax", scores), value), perm=[1, 0, 2])
        attended = linear(f"{number}.attended", op("Reshape", attended, graph.constant("by token", [-1, width])))
        states = norm(f"{number}.attended", op("Add", states, attended))
        inner = op("Gelu", linear(f"{number}.inner", states), fused=True)
        states = norm(f"{number}.outer", op("Add", states, linear(f"{number}.outer", inner, GELU_ZERO_POINT)))
    shapes = {"ids": ["tokens"], "marks": ["tokens"], "buckets": [ATTENTION_HEADS, "tokens", "tokens"]}
    return serialised(graph, shapes, states, ["tokens", width])


def main(material_file: Path, pretrained: Path, trained: Path, folder: Path) -> None:
    material = pickle.loads(material_file.read_bytes())
    weights = {name: torch.from_numpy(each) for name, each in np.load(trained).items()}
    readout = {name.removeprefix("readout."): each.numpy() for name, each in weights.items() if "readout" in name}
    readout["purpose"] = (1 - ANNOTATED_SHARE) * readout["purpose"] + ANNOTATED_SHARE * readout.pop("annotated")
    peaks = input_peaks(weights, material, Tokenizer.from_file(str(pretrained / "tokenizer.json")))

    def write(partial: Path) -> None:
        (partial / "network.onnx").write_bytes(to_onnx(weights, peaks))
        np.savez(partial / "readout.npz", **readout)
        shutil.copy(pretrained / "tokenizer.json", partial)

    drafts = sorted(
        {each for group, prints in material.fingerprints.items() if not is_held_out(group) for each in prints}
    )
    card = {"target": "judge", **json.loads(SETTINGS.read_text())}
    store.save(folder, card | {"training": card["training"] | {"drafts": drafts}}, write)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
