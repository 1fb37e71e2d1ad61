"""Running the real command line."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("DATA", ROOT.parent / "shared" / "data"))
ESSAYS = ROOT / "examples" / "essays"
BIN = Path(sys.executable).parent
# The tests fill the cores. Idle threads of torch and BLAS spin, and would take the time of the test beside them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
ENV = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


@dataclass
class Result:
    code: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()

    @property
    def records(self):
        return [json.loads(line) for line in self.data.splitlines()]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def run(command, stdin="", code=0, cwd=ROOT, env=None, timeout=300):
    """`stdin` is bytes, text or a list of records. `code` is the exit status to expect, or None for any."""
    if isinstance(stdin, list):
        stdin = jsonl(stdin)
    done = subprocess.run(
        [str(part) for part in command],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env=ENV | (env or {}),
        timeout=timeout,
    )
    result = Result(done.returncode, done.stdout, done.stderr.decode())
    assert "Traceback" not in result.err and "internal error" not in result.err, result.err
    assert code is None or result.code == code, result.err
    return result


def without_sockets(log):
    """A prefix for a command that refuses every socket and lists the attempts in `log`; empty if strace cannot run."""
    tracer = [
        "strace",
        "-fqq",
        "--seccomp-bpf",
        "-o",
        log,
        "-e",
        "signal=none",
        "-e",
        "trace=socket",
        "-e",
        "fault=socket",
    ]
    return tracer if shutil.which("strace") and run([*tracer, "true"], code=None).code == 0 else []


def rev(*arguments, **options):
    return run([BIN / "rev", *arguments], **options)


def shell(script, **options):
    return run(["bash", "-euo", "pipefail", "-c", script], **options)
