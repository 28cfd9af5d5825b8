"""The `walkon` command. Each job imports what it needs when it runs, so that `--help` is quick."""

import gc
import io
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import typer

from walkon.cli.check import check
from walkon.cli.console import console
from walkon.cli.convert import convert
from walkon.cli.example import example
from walkon.cli.gait import gait
from walkon.cli.inspect import inspect
from walkon.cli.messages import say
from walkon.cli.misdirected import redirection
from walkon.cli.rig import rig
from walkon.cli.run import run
from walkon.cli.serve import serve
from walkon.cli.study import study
from walkon.cli.walk import walk
from walkon.errors import InputError, WalkonError
from walkon.outputs import sparing_inputs

BAD_INPUT, INTERRUPTED = 2, 130

# typer does not export this class, and has moved it between releases.
_UsageError: Any = typer.BadParameter.__base__

app = typer.Typer(
    help="Virtual humans of every ability: BML in, animation and video out.",
    epilog="Start with 'walkon run', which performs a built-in scene. 'walkon --version' prints the version.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (run, walk, study, serve, console, gait, convert, rig, inspect, check, example):
    app.command()(command)


def program() -> None:
    """As a process of its own. Importing and compiling make millions of objects, few of which become garbage."""
    gc.set_threshold(100_000, 20, 100)
    for name in ("SIGTERM", "SIGHUP"):  # They tidy up as Ctrl-C does, unless they are to be ignored.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    status = main()
    gc.freeze()
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if arguments == ["--version"]:  # Not an option of typer's, which imports pydantic to read any option.
        from importlib.metadata import version

        print(f"walkon {version('walkon')}")
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may hold what the terminal cannot show.
    try:
        with nullcontext() if arguments[0] == "serve" else sparing_inputs():  # A host may send a file again.
            status: int = app(arguments, prog_name="walkon", standalone_mode=False) or 0
    except _UsageError as error:
        where = error.ctx.command_path if error.ctx else "walkon"
        say(f"{where}: {error.format_message().rstrip('.')}. See '{where} --help'.".replace("?.", "?"))
        return BAD_INPUT
    except WalkonError as error:
        source = error.source if isinstance(error, InputError) else None
        say(f"walkon: {(source and redirection(arguments, source)) or error}")
        return BAD_INPUT
    except MemoryError:
        say("walkon: there is not enough memory; try fewer people or fewer seconds")
        return BAD_INPUT
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    if status == INTERRUPTED:
        say("walkon: interrupted")
    return status
