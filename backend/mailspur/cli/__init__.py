"""The `mailspur` command."""

from __future__ import annotations

import sys

import click

from mailspur import __version__
from mailspur.cli import acting, drafts, files, messages, upkeep
from mailspur.cli.output import fail
from mailspur.errors import MailspurError


@click.group(
    commands=[
        *messages.COMMANDS,
        *acting.COMMANDS,
        *files.COMMANDS,
        *drafts.COMMANDS,
        *upkeep.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="mailspur")
def mailspur() -> None:
    """Search Apple Mail, act on it, and attach files to drafts."""


@mailspur.command()
def mcp() -> None:
    """Serve an assistant over stdio, by the Model Context Protocol."""
    try:
        from mailspur.mcp import serve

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
    except click.Abort:
        sys.exit(130)
