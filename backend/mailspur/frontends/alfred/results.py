"""The `mail` keyword: messages, and around them whatever else an answer holds."""

from __future__ import annotations

from mailspur import display, lean
from mailspur.frontends.alfred import rows
from mailspur.frontends.alfred.rows import Row
from mailspur.tasks.actions import ON_MESSAGES
from mailspur.tasks.find import find_messages, find_thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mailspur.index.records import Message
    from mailspur.search.answer import Answer

PAGE = 20
_PAGE_MARK = "page:"


def mail_screen(typed: str) -> Row:
    page, query = split_page(typed)
    answer = find_messages(query, offset=(page - 1) * PAGE, limit=PAGE, live=True, fold_threads=True)
    return results_screen(typed, answer, _message_rows(typed, answer))


def thread_screen(typed: str) -> Row:
    page, query = split_page(typed)
    answer = find_thread(lean.getenv("target"), query, offset=(page - 1) * PAGE, limit=PAGE, live=True)
    return results_screen(typed, answer, _message_rows(typed, answer))


def split_page(typed: str) -> tuple[int, str]:
    """Later pages are reached by `page:2` in front, where it leaves the last word still being typed."""
    first, _, query = typed.partition(" ")
    number = first.removeprefix(_PAGE_MARK)
    if first != number and number.isdecimal() and len(number) < 6:
        return max(1, int(number)), query
    return 1, typed


def _message_rows(typed: str, answer: Answer) -> list[Row]:
    if answer.messages and rows.has_paused(typed):
        from pathlib import Path

        from mailspur.tasks.read import add_excerpts

        cache = lean.getenv("alfred_workflow_cache")
        add_excerpts(answer, hurried=True, previews=Path(cache, "previews") if cache else None)
    return [_message_row(message) for message in answer.messages]


def results_screen(typed: str, answer: Answer, results: list[Row]) -> Row:
    page, query = split_page(typed)
    completions = [rows.proposal(completion) for completion in answer.completions]
    suggestions = [rows.proposal(suggestion) for suggestion in answer.suggestions]
    notices = [rows.notice(notice) for notice in answer.notices if notice.code != "only_discarded"]
    if answer.dates and results:
        results[0]["subtitle"] = f"[{', '.join(answer.dates)}] {results[0]['subtitle']}"
    if answer.completions and results:
        results[0]["autocomplete"] = answer.completions[0].query

    # Return is for the best result and Tab for the best completion, so all else comes after the first row.
    if answer.completions_first or not results:
        items = completions + suggestions + notices + results
    else:
        items = results[:1] + completions + notices + results[1:]
    if answer.more:
        items.append(rows.completion("More results", f"Page {page + 1}", "more", f"{_PAGE_MARK}{page + 1} {query}"))
    if not items:
        items.append(rows.completion(f"There is no page {page}", "Back to the first", "more", query))

    screen = rows.screen(items, rerun=answer.syncing)
    screen["variables"] = {"answered": rows.signature(typed)}
    if results and not rows.has_paused(typed):
        screen["rerun"] = rows.SOON
    return screen


def _message_row(message: Message) -> Row:
    place = f"{message.mailboxes[0]}{f' +{len(message.mailboxes) - 1}' * (len(message.mailboxes) > 1)}"
    others = len(message.filenames) - 1
    files = f"📎 {message.matched_file or message.filenames[0]}{f' +{others}' * (others > 0)}" if others >= 0 else ""
    matched, attached = (files, "") if message.matched_file else ("", files)
    # The end of a subtitle is cut off, so why the message matched comes before where it is.
    details = ["● " * message.unread + message.who, display.when(message.date), matched, message.excerpt, place]
    if message.thread_size > 1:
        details.insert(2, f"{message.thread_size} messages")
    details += ["⚑" * (message.flag is not None), attached]
    all_actions = {"subtitle": "All actions", **rows.leads_to("screen", "actions", message.id)}
    return rows.row(
        message.title,
        " · ".join(filter(None, details)),
        message.icon,
        uid=message.id,
        text={"copy": message.link or message.title, "largetype": message.title},
        **rows.with_actions(message, ON_MESSAGES, **{rows.ALL_ACTIONS: all_actions}),
        **({"quicklookurl": message.preview} if message.preview else {}),
    )
