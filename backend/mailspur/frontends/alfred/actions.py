"""The screens of one message: all its actions, and the options of those that have some."""

from __future__ import annotations

from mailspur import lean
from mailspur.errors import Notice
from mailspur.folding import words
from mailspur.frontends.alfred import rows
from mailspur.frontends.alfred.rows import Row
from mailspur.search.meaning import starts_words
from mailspur.tasks.actions import ON_MESSAGES
from mailspur.tasks.choices import choices
from mailspur.tasks.find import find_message


def actions_screen(query: str) -> Row:
    message = find_message(lean.getenv("target"))
    items = []
    for action in ON_MESSAGES:
        value = action.value(message)
        if value is not None and starts_words(words(query), words(action.title)):
            key = f"{rows.MODIFIERS[action.alfred]}↩ in the results · " if action.alfred else ""
            subtitle = f"{key}{message.title} · {message.mailboxes[0]}"
            items.append(rows.row(action.title, subtitle, action.icon, **rows.takes(action, message.id, value)))
    return _screen(items)


def choices_screen(query: str) -> Row:
    (action,) = [action for action in ON_MESSAGES if action.name == lean.getenv("command")]
    id = lean.getenv("target")
    return _screen(
        [
            rows.row(title, detail, action.icon, autocomplete=title, **rows.leads_to("run", action.name, id, arg=value))
            for value, title, detail in choices(action.name, id, query)
        ]
    )


def _screen(items: list[Row]) -> Row:
    return rows.screen(items or [rows.notice(Notice("no_match", "Nothing has that name", "Type less."))])
