"""The entry points."""

import gc
import os
import sys
from pathlib import Path

COMMANDS = (
    "align",
    "label",
    "context",
    "predict",
    "roles",
    "stats",
    "check",
    "show",
    "export",
    "import",
    "train",
    "eval",
)


def main() -> None:
    # Together these save a tenth of a quick command's start, which goes into collecting during imports and into
    # starting threads that our small matrices never use. Torch, in the other commands, may want those threads.
    gc.set_threshold(50_000)
    if sys.argv[1:2] not in (["train"], ["label"], ["predict"]):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from revtools.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # Python would otherwise search every object for cycles, several times, on its way out.


def rev() -> None:
    """`rev` is also the system's line reverser, so a call that can only be meant for that one goes to it."""
    if _meant_for_reverser(sys.argv[1:]) and (reverser := _system_rev()):
        import signal

        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the new program would inherit that.
        os.execv(reverser, ["rev", *sys.argv[1:]])
    main()


def _meant_for_reverser(arguments: list[str]) -> bool:
    if not arguments:
        # A shell asks for completions with no arguments too, and not always from a terminal.
        return not os.isatty(0) and "_REV_COMPLETE" not in os.environ
    return arguments[0] not in COMMANDS and all(
        os.access(name, os.F_OK) and not Path(name).is_dir() for name in arguments
    )


def _system_rev() -> Path | None:
    for folder in (*os.get_exec_path(), *os.defpath.split(os.pathsep)):
        candidate = Path(folder, "rev")
        if folder and candidate.is_file() and os.access(candidate, os.R_OK | os.X_OK):
            with candidate.open("rb") as stream:
                # A script is this program again, in another environment or behind a version manager's shim.
                if stream.read(2) != b"#!":
                    return candidate
    return None
