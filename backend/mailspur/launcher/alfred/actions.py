"""The screens of one result: all its actions, and the options of those that have some."""

from __future__ import annotations

from mailspur.index.reader import Index
from mailspur.index.records import File, Message, Thread
from mailspur.index.threads import thread_of
from mailspur.launcher.actions import ON_FILES, ON_MESSAGES, Kind, named
from mailspur.launcher.alfred import items
from mailspur.launcher.alfred.items import Item, Route, Screen
from mailspur.launcher.request import Request
from mailspur.search.mailbox_names import starts_words
from mailspur.text import display
from mailspur.text.folding import words


def way_to_actions(result: Message | File) -> Item:
    """The screen is told what the row stood for, so that its actions take the same messages."""
    thread = result.thread if isinstance(result, Message) else None
    ids = [thread.to_answer.id, thread.with_files.id, *thread.unread_ids] if thread else []
    return items.leads_to(Route.SCREEN, "actions", result.id, thread=" ".join(ids))


def actions_screen(request: Request, query: str) -> Screen:
    result = _result(request.variables.get("target", ""), request.variables.get("thread", ""))
    listed = []
    for action in ON_FILES if isinstance(result, File) else ON_MESSAGES:
        value = action.value(result)
        if value is None or not starts_words(words(query), words(action.title)):
            continue
        key = f"{items.MODIFIERS[action.alfred]}↩ in the results · " if action.alfred else ""
        target = action.target_in(result)
        effect = items.takes(action, target.id, value)
        listed.append(items.item(action.title, key + _about(target), action.icon, **effect))
    return items.filtered_screen(listed)


def options_screen(request: Request, query: str) -> Screen:
    action = named(request.variables.get("command", ""))
    target = request.variables.get("target", "")
    route = Route.COPY if action.kind is Kind.CHOOSE_TO_COPY else Route.RUN
    listed = [
        items.item(option.title, option.detail, action.icon, autocomplete=option.title)
        | items.leads_to(route, action.name, target, arg=option.value)
        for option in action.options_matching(request, target, query)
    ]
    return items.filtered_screen(listed)


def _result(id: str, thread_ids: str) -> Message | File:
    with Index() as index:
        if File.SEPARATOR in id:
            return index.file(id)
        message = index.message(id)
        if thread_ids:
            to_answer, with_files, *unread = thread_ids.split()
            answered, carrier = index.message(to_answer), index.message(with_files)
            size = len(thread_of(index, message.seq))
            message.thread = Thread(size, answered, answered, carrier, unread)
        return message


def _about(target: Message | File) -> str:
    if isinstance(target, File):
        return f"{target.name} · {target.message.who}"
    return f"{target.who} · {display.when(target.date)} · {target.title} · {target.mailboxes[0]}"
