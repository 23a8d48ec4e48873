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

# For each command, its module and function in this package, and its line in `mailspur --help`.
_COMMANDS = {
    "search": ("searching:search", "Search all mail. The query ? lists the syntax."),
    "show": ("reading:show", "Read a message, or the text of an attachment."),
    "thread": ("searching:thread", "List a message's whole conversation."),
    "conversation": ("reading:conversation", "Read a message's whole conversation."),
    "count": ("counting:count", "Count matches, by sender, month and more."),
    "mailboxes": ("counting:mailboxes", "List mailboxes, with their total and unread counts."),
    "people": ("counting:people", "Look people up by name or address."),
    "open": ("acting:open_", "Open a message in Mail."),
    "reply": ("acting:reply", "Start a reply in Mail."),
    "forward": ("acting:forward", "Start forwarding a message in Mail."),
    "mark": ("acting:mark", "Mark messages as read or unread."),
    "flag": ("acting:flag", "Flag messages, or clear their flags."),
    "archive": ("acting:archive", "Move messages to their account's archive."),
    "move": ("acting:move", "Move messages, and verify it."),
    "trash": ("acting:trash", "Move messages to the Trash."),
    "files": ("searching:files", "Search attachments."),
    "save": ("reading:save", "Save attachments."),
    "draft": ("drafts:draft", "Write, correct and send drafts, which are .eml files."),
    "login": ("logins:login", "Keep what is needed to send from an address."),
    "logout": ("logins:logout", "Forget what was kept to send from an address."),
    "sync": ("index:sync", "Bring the index up to date with Mail."),
    "status": ("index:status", "Show what the index covers, by account."),
    "index-access": ("index:index_access", "Say who can read the index, or move it."),
    "check": ("trials:check", "Test what Mailspur assumes of Mail's store."),
    "doctor": ("trials:doctor", "Check Python, SQLite, permissions, the store and the scripts."),
    "demo": ("trials:demo", "Index and search a made-up archive."),
    "mcp": ("index:mcp", "Serve an assistant over stdio."),
}


class _LazyCommands(UserDict[str, Any]):
    """Imports a command when click asks for it, so that each pays only for its own module."""

    def __getitem__(self, name: str) -> Any:
        function, _ = self.data[name]
        return pkgutil.resolve_name(f"{__name__}.{function}")


class _LazyGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """From the table, since click would import every command to list them."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, line) in sorted(_COMMANDS.items())])


@click.group(
    cls=_LazyGroup,
    commands=_LazyCommands(_COMMANDS),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="mailspur")
def mailspur() -> None:
    """Search Apple Mail, act on it, and attach files to drafts."""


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
