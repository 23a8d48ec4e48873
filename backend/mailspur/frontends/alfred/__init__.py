"""The Alfred workflow's scripts.

Every row names, in its variables, a `route` (show a `screen`, `run` a command, `read` a message, or `copy`
its argument), a `command` and a `target`. The workflow's graph only follows the route.
"""

from __future__ import annotations

from mailspur import lean

# Each screen's module and function. A keystroke imports only its own.
_SCREENS = {
    "mail": ("results", "mail_screen"),
    "person": ("results", "mail_screen"),
    "thread": ("results", "thread_screen"),
    "actions": ("actions", "actions_screen"),
    "flag": ("actions", "choices_screen"),
    "move": ("actions", "choices_screen"),
    "reply-with-file": ("drafts", "reply_screen"),
    "files": ("files", "files_screen"),
    "pass-on": ("drafts", "pass_on_screen"),
    "drafts": ("drafts", "drafts_screen"),
    "recipients": ("drafts", "recipients_screen"),
}


def main(argv: list[str]) -> None:
    mode, command, *arguments = argv
    try:
        output = _screen(command, "".join(arguments)) if mode == "screen" else _run(command, arguments)
    except Exception as error:  # noqa: BLE001 - Alfred would show an empty list, and no trace of why
        output = _failure(mode, error)
    lean.print_and_exit(output)


def _screen(name: str, query: str) -> str:
    module, function = _SCREENS[name]
    draw = getattr(__import__(f"{__name__}.{module}", fromlist=[function]), function)
    return lean.to_json(draw(query))


def _run(command: str, arguments: list[str]) -> str:
    from mailspur.frontends.alfred import commands

    return commands.run(command, lean.getenv("target"), arguments)


def _failure(mode: str, error: Exception) -> str:
    from mailspur.errors import MailspurError
    from mailspur.frontends.alfred import rows

    if not isinstance(error, MailspurError):
        from mailspur.tasks.log import explain

        error = explain(error)
    if mode == "screen":
        return lean.to_json(rows.screen([rows.notice(error)], rerun=error.code == "damaged_index"))
    return f"{error.message} {error.hint}"
