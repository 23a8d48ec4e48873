"""The `mailspur` command."""

from __future__ import annotations

import pkgutil
import sys
from collections import UserDict
from typing import Any

import click

from mailspur import __version__
from mailspur.cli.output import fail
from mailspur.errors import MailspurError
from mailspur.system.log import explain

_COMMANDS = {
    "search": "mailspur.cli.messages:search",
    "show": "mailspur.cli.messages:show",
    "thread": "mailspur.cli.messages:thread",
    "conversation": "mailspur.cli.messages:conversation",
    "open": "mailspur.cli.acting:open_",
    "reply": "mailspur.cli.acting:reply",
    "forward": "mailspur.cli.acting:forward",
    "mark": "mailspur.cli.acting:mark",
    "flag": "mailspur.cli.acting:flag",
    "move": "mailspur.cli.acting:move",
    "trash": "mailspur.cli.acting:trash",
    "files": "mailspur.cli.files:files",
    "save": "mailspur.cli.files:save",
    "draft": "mailspur.cli.drafts:draft",
    "sync": "mailspur.cli.index:sync",
    "status": "mailspur.cli.index:status",
    "index-access": "mailspur.cli.index:index_access",
    "check": "mailspur.cli.trials:check",
    "doctor": "mailspur.cli.trials:doctor",
    "demo": "mailspur.cli.trials:demo",
    "mcp": "mailspur.cli:mcp",
}


class _LazyCommands(UserDict[str, Any]):
    """Imports a command when click asks for it, so that each pays only for its own module."""

    def __getitem__(self, name: str) -> Any:
        return pkgutil.resolve_name(self.data[name])


@click.group(
    commands=_LazyCommands(_COMMANDS), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="mailspur")
def mailspur() -> None:
    """Search Apple Mail, act on it, and attach files to drafts."""


@click.command()
def mcp() -> None:
    """Serve an assistant over stdio, by the Model Context Protocol."""
    try:
        from mailspur.mcp import serve  # The launchers and a plain install lack it.

        serve()
    except ModuleNotFoundError:
        hint = 'On Python 3.10 or later, run `pip install ".[mcp]"` in a clone of Mailspur.'
        fail(MailspurError("no_mcp", "The MCP extra is not installed.", hint), as_json=False)
    except MailspurError as error:
        fail(error, as_json=False)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        sys.exit(mailspur.main(arguments or ["--help"], "mailspur", standalone_mode=False))
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "mailspur"
        problem = MailspurError("usage", error.format_message(), f"See `{command} --help`.")
        fail(problem, as_json="--json" in arguments, status=2)
    except ImportError as error:  # A command is loaded before it can report for itself.
        fail(explain(error), as_json="--json" in arguments)
    except click.Abort:
        sys.exit(130)
