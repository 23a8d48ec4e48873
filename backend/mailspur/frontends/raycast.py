"""What the Raycast extension asks for, beyond the command line's JSON. It ships with it, so this is not public.

Searches and completions take the same lean path as Alfred's.
"""

from __future__ import annotations

from mailspur import display, lean
from mailspur.errors import MailspurError
from mailspur.tasks import find
from mailspur.tasks.actions import ON_FILES, ON_MESSAGES, Action

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mailspur.index.records import File, Message
    from mailspur.search.answer import Answer

Reply = dict[str, object]

_PEOPLE_SHOWN = 8


def main(argv: list[str]) -> None:
    try:
        reply = _REQUESTS[argv[0]](*argv[1:])
    except MailspurError as error:
        reply = {"error": error.to_json()}
    except Exception as error:  # noqa: BLE001 - the edge of the program
        from mailspur.tasks.log import explain

        reply = {"error": explain(error).to_json()}
    lean.print_and_exit(lean.to_json(reply))


def _search(limit: str, account: str, query: str) -> Reply:
    answer = find.in_account(
        account, query, lambda text: find.find_messages(text, limit=int(limit), live=True, fold_threads=True)
    )
    return _listing(answer, list(map(_message_row, answer.messages)), ON_MESSAGES)


def _thread(id: str, limit: str, account: str, query: str) -> Reply:
    answer = find.in_account(account, query, lambda text: find.find_thread(id, text, limit=int(limit), live=True))
    return _listing(answer, list(map(_message_row, answer.messages)), ON_MESSAGES)


def _search_files(limit: str, account: str, query: str) -> Reply:
    answer = find.in_account(account, query, lambda text: find.find_files(text, limit=int(limit), live=True))
    return _listing(answer, list(map(_file_row, answer.files)), ON_FILES)


def _listing(answer: Answer, results: list[Reply], actions: tuple[Action, ...]) -> Reply:
    return answer.to_json() | {
        "results": results,
        "actions": [action.to_json() for action in actions],
        "accounts": answer.accounts,
        "dates": answer.dates,
        "syncing": answer.syncing,
        "completions_first": answer.completions_first,
    }


def _message_row(message: Message) -> Reply:
    shown = {"title": message.title, "who": message.who, "when": display.when(message.date), "icon": message.icon}
    return message.to_json() | shown | {"thread_size": message.thread_size} | _applying(ON_MESSAGES, message)


def _file_row(file: File) -> Reply:
    shown = {"who": file.message.who, "when": display.when(file.message.date), "weight": file.weight}
    return file.to_json() | shown | _applying(ON_FILES, file)


def _applying(actions: tuple[Action, ...], result: Message | File) -> Reply:
    return {"actions": {action.name: value for action in actions if (value := action.value(result)) is not None}}


def _copy_of(id: str) -> Reply:
    from mailspur.tasks.attachments import copy_of

    return {"path": str(copy_of(id))}


def _read(id: str, query: str) -> Reply:
    from mailspur.tasks.read import marked_text

    return {"pieces": [{"text": text, "marked": marked} for text, marked in marked_text(id, query)]}


def _choices(action: str, id: str, typed: str) -> Reply:
    from mailspur.tasks.choices import choices

    return {"choices": [dict(zip(("value", "title", "detail"), choice)) for choice in choices(action, id, typed)]}


def _perform(name: str, target: str, value: str) -> Reply:
    from mailspur.tasks.perform import perform

    return {"summary": perform(name, target, value)}


def _draft_form(typed: str, *paths: str) -> Reply:
    from mailspur.drafts import sizes
    from mailspur.tasks import prepare

    people = prepare.complete_recipients(typed, _PEOPLE_SHOWN)
    return {
        "completions": [{"title": str(person), "text": f"{text}, "} for person, text in people],
        "senders": prepare.senders(),
        "notices": [notice.to_json() for notice in sizes.warnings(sizes.encoded(sizes.measure(list(paths))))],
    }


def _refresh() -> Reply:
    answer = find.find_messages("", limit=1, live=True)
    return {"status": answer.notices[0].message if answer.notices else f"{answer.coverage['messages']:,} messages"}


_REQUESTS: dict[str, Callable[..., Reply]] = {
    "search": _search,
    "search-files": _search_files,
    "copy-of": _copy_of,
    "thread": _thread,
    "choices": _choices,
    "read": _read,
    "perform": _perform,
    "draft-form": _draft_form,
    "refresh": _refresh,
}
