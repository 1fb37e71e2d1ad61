"""Choosing where a model runs."""

import platform
import sys
from pathlib import Path
from typing import Literal, get_args

from revtools.errors import UsageError, require_choice

Device = Literal["auto", "cpu", "cuda", "mps"]

# What NVIDIA's driver leaves on Linux, under WSL and on Windows, and AMD's on Linux.
_DRIVER_FILES = ("/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dxg", "C:/Windows/System32/nvcuda.dll", "/dev/kfd")


def choose_device(device: Device) -> Device:
    """Settle `auto`. Importing torch takes seconds, so it is asked only where a GPU may be."""
    require_choice("--device", device, get_args(Device))
    if device == "cpu" or (device == "auto" and not _may_have_gpu()):
        return "cpu"
    import torch

    available: dict[Device, bool] = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if device == "auto":
        return next((name for name, present in available.items() if present), "cpu")
    if not available[device]:
        raise UsageError(f"torch finds no {device} device on this machine. Use --device cpu or --device auto.")
    return device


def _may_have_gpu() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    return any(Path(name).exists() for name in _DRIVER_FILES)
