"""A bundled network's folder, and running the network on the CPU."""

import os
import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from tokenizers import Tokenizer

from revtools.models import store
from revtools.models.heads import Array

_Network = TypeVar("_Network")


class NetworkFolder(ABC, Generic[_Network]):
    """Nothing is opened until it is needed."""

    target: str

    def __init__(self, folder: Path | None = None, torch_device: str | None = None) -> None:
        """It runs on the CPU in ONNX Runtime, unless torch is to run it on some device."""
        self.folder = folder or store.BUNDLED / self.target
        self._torch_device, self._lock = torch_device, threading.Lock()
        self._opening: Future[_Network] | None = None

    @abstractmethod
    def _open(self, file: Path) -> _Network: ...

    @cached_property
    def card(self) -> store.Card:
        with store.opened(self.folder, self.target) as card:  # Refuses damaged files.
            return card

    @cached_property
    def name(self) -> str:
        return store.identity(self.folder, self.card)

    @cached_property
    def trained_on(self) -> frozenset[str]:
        return frozenset(self.card["training"]["drafts"])

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self._file("tokenizer.json")))

    @cached_property
    def _readout(self) -> dict[str, Array]:
        with np.load(self._file("readout.npz")) as readout:
            return dict(readout)

    def network(self) -> Future[_Network]:
        """ONNX Runtime loads it without Python's lock, so a caller that asks early can do other work meanwhile."""
        with self._lock:
            if not self._opening:
                self._opening = ThreadPoolExecutor(1).submit(lambda: self._open(self._file("network.onnx")))
        return self._opening

    def _file(self, name: str) -> Path:
        """One that the card has vouched for."""
        return {each: Path(self.folder, each) for each in self.card["files"]}[name]


def cores() -> int:
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def open_session(file: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Batches run side by side instead: ONNX Runtime's own threads spin, which starves the other stages of a pipe.
    options.intra_op_num_threads = 1
    # The graph comes fused as it should be. The optimiser would swap in a SkipLayerNormalization eight times as slow.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
