"""The `rev` application: its commands, and how a run ends."""

import errno
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from revtools.cli import messages
from revtools.cli.launch import COMMANDS
from revtools.errors import RevtoolsError, UsageError
from revtools.version import __version__


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"revtools {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show tracebacks. It may stand anywhere in a call.")] = False,
) -> None:
    """Say what changed between two drafts of an essay, why, and whether it helped.

    \b
    Examples:
      rev check draft1.docx draft2.docx
      rev align old.txt new.txt | rev label | rev predict | rev roles | rev stats
    """


class _Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """`roles` takes file names, so it cannot be a group: `roles fit` is one command with a space in its name."""
        two_words = " ".join(args[:2])
        return super().resolve_command(ctx, [two_words, *args[2:]] if two_words in self.commands else args)

    def invoke(self, ctx: Any) -> None:
        from revtools.cli.pipes import closed_pipe_as_broken

        try:
            super().invoke(ctx)
            with closed_pipe_as_broken():
                sys.stdout.flush()
        except BrokenPipeError:
            # The reader has what it wanted. Without this, Python's own last flush would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    """Each command's module has a function `command`. A `SUBCOMMANDS` dict there adds two-word commands."""
    app = typer.Typer(
        cls=_Commands,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in names:
        module = import_module(f"revtools.cli.{name}_command")
        app.command(name)(module.command)
        for word, function in getattr(module, "SUBCOMMANDS", {}).items():
            app.command(f"{name} {word}")(function)
    return app


def run() -> None:
    debug = "--debug" in sys.argv
    # typer expands wildcards on Windows only if it takes the arguments from `sys.argv` itself.
    sys.argv[1:] = arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]
    known = bool(arguments) and arguments[0] in COMMANDS
    messages.listen(f"rev {arguments[0]}" if known else "rev")
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # Closed, as by `2>&-`.
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    # Leaving by an exception lets half-written output be removed. A signal that `nohup` ignores stays ignored.
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        build((arguments[0],) if known else COMMANDS)()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if debug:
            raise
        messages.say(_describe(error))
        # Writers that the fault stopped half-way, such as openpyxl's on a full disk, fail again as they are collected.
        sys.unraisablehook = lambda _: None
        sys.exit(2 if isinstance(error, UsageError | FileNotFoundError | IsADirectoryError) else 1)
    finally:
        messages.clear_progress()


def _describe(error: Exception) -> str:
    if isinstance(error, RevtoolsError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory. Give it less input at a time."
    if isinstance(error, OSError) and error.strerror:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "Free some space and run it again." if full else "Check the path and its permissions."
        return f"{f'{error.filename}: ' if error.filename else ''}{error.strerror}. {fix}"
    return f"internal error ({type(error).__name__}: {error}). Run it again with --debug, and report what that prints."
